// `vectorize(enable)` lets LLVM reorder the sums of its own loop, not of a loop merged into it.
// RUN: uclang -O2 %s -o %t -Werror -Rpass=uclang 2>&1 | FileCheck %s
// RUN: %t > %t.out
// RUN: clang -O0 -w %s -o %t.clang && %t.clang | diff - %t.out
#include <stdio.h>

enum { N = 1000 };
float a[N], b[N];

#pragma uclang function fuse(true)
__attribute__((noinline)) float sum(int n) {
  float total = 0;
#pragma clang loop vectorize(enable)
  // CHECK: [[@LINE+1]]:3: remark: fused
  for (int i = 0; i < n; i++)
    a[i] = b[i] * 3;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

int main(void) {
  for (int i = 0; i < N; i++)
    b[i] = 1.0f / (float)(i + 1);
  printf("%a\n", sum(N));
}
// REQUIRES: polly
