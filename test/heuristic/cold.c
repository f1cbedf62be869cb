// No size is spent on cold loops.
// RUN: rm -rf %t.data && uclang -O2 -fprofile-generate=%t.data %s -o %t && %t
// RUN: llvm-profdata merge %t.data -o %t.profile
// RUN: uclang -O2 -fprofile-use=%t.profile %explain %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PROFILE
// RUN: uclang -O2 %explain %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: uclang -Os %explain %s 2>&1 | FileCheck %s --check-prefix=SMALL
// SMALL-NOT: unrolled completely
#include "Inputs/driver.h"

static const unsigned char slots[40] = {7, 19, 3,  22, 11, 5, 16, 1,  24, 9,  14, 20, 2,  17,
                                        8, 23, 12, 4,  21, 6, 15, 10, 18, 13, 30, 27, 25, 31};
#define SHUFFLE(x)                                                                                 \
  for (int i = 0; i < 40; i++)                                                                     \
  x[i] ^= x[slots[i]] >> slots[39 - i]

// CHECK: :[[@LINE+1]]:{{.*}} remark: unrolled completely (40 iterations)
KERNEL void hot(int *x) { SHUFFLE(x); }
// CHECK: :[[@LINE+1]]:{{.*}} remark: not unrolled: {{.*}}cold
KERNEL __attribute__((cold)) void marked(int *x) { SHUFFLE(x); }

KERNEL void branches(int *x, int rarely) {
  if (!rarely)
    return;
  // PLAIN:   :[[@LINE+2]]:{{.*}} remark: unrolled completely (40 iterations)
  // PROFILE: :[[@LINE+1]]:{{.*}} remark: not unrolled: {{.*}}cold
  SHUFFLE(x);
  // PLAIN:   :[[@LINE+2]]:{{.*}} remark: unrolled completely (12 iterations)
  // PROFILE: :[[@LINE+1]]:{{.*}} remark: not unrolled
  for (int i = 0; i < 12; i++)
    x[0] = x[0] * 33 ^ x[i + 1];
}

int main(int argc, char **argv) {
  fill_input();
  for (int i = 0; i < 100000; i++)
    hot(in), branches(in, argc > 5);
  if (argc > 5)
    marked(in);
}
