// Slots and rotations become immediates at -O2 as well.
// RUN: uclang -O2 %x86 -S %s -o - | FileCheck %s --implicit-check-not=%cl --implicit-check-not=slot
// CHECK-COUNT-24: ro{{[lr]}}q
#include <stdint.h>
static const int slot[24] = {7,19,3,22,11,5,16,1,24,9,14,20,2,17,8,23,12,4,21,6,15,10,18,13};
static const int amt[24] = {5,9,13,2,31,47,18,55,7,26,39,61,3,44,12,58,21,35,50,8,29,42,16,63};
void shuffle_lanes(uint64_t *s) {
  uint64_t carry = s[0];
  for (int i = 0; i < 24; i++) {
    uint64_t next = s[slot[i]];
    s[slot[i]] = carry << amt[i] | carry >> (64 - amt[i]);
    carry = next;
  }
}
