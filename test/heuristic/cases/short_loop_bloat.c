// Loops of at most 8 and 3 iterations get no vector code.
// RUN: uclang -O2 %x86 -march=x86-64-v3 -c %s -o %t.o && %sizes %t.o put_be=40 add_tail=40
#include <stdint.h>
void put_be(uint8_t *out, uint64_t v, unsigned bytes) {
  if (bytes > 8) __builtin_unreachable();
  for (unsigned i = 0; i < bytes; i++) out[i] = (uint8_t)(v >> (8 * (bytes - 1 - i)));
}
void add_tail(int *a, const int *b, unsigned n) {
  for (unsigned i = n & ~3u; i < n; i++) a[i] += b[i];
}
