// The policy is obeyed, and results are still those of clang, which ignores these pragmas.
// RUN: uclang -O2 %a64 -Rpass=uclang -c -o %t.o %s 2>&1 | FileCheck %s
// RUN: %same_results -O2 %s
#include "Inputs/driver.h"

#define TEN(a) a, a * 1.7f, a / 3, a + 0.1f, a * a, a / 7, a - 0.3f, a * 9.1f, a / 11, a + 5.3f
static const float table[100] = {TEN(0.1f), TEN(0.7f), TEN(1.3f), TEN(2.9f), TEN(0.03f),
                                 TEN(5.1f), TEN(3.3f), TEN(0.9f), TEN(7.7f), TEN(0.2f)};

KERNEL void full(float *restrict y, const float *restrict x) {
#pragma uclang loop unroll(full)
  // CHECK-DAG: :[[@LINE+1]]:3: remark: unrolled completely (100 iterations)
  for (int i = 0; i < 100; i++)
    y[i] = table[i] * __builtin_tanf(table[99 - i]) + x[i];
}

KERNEL void threshold(float *restrict y, const float *restrict x) {
  float value = x[0];
#pragma uclang loop threshold(5000) heuristic(false)
  // CHECK-DAG: :[[@LINE+1]]:3: remark: unrolled completely (100 iterations)
  for (int i = 0; i < 100; i++)
    y[i] = value = table[i] * table[99 - i] - value;
}

// On AArch64 clang rounds the products of the first sum, but not of the second.
KERNEL void scalar(float *restrict y, const float *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    float first = 0, second = 0;
#pragma uclang loop vectorize(false) interleave(1) heuristic(false)
    for (int i = 0; i < 100; i++)
      first += x[i] * x[t + i];
#pragma uclang loop unroll(off)
    for (int i = 0; i < 16; i++)
      second += x[i] * x[t + i];
    y[2 * t] = first;
    y[2 * t + 1] = second;
  }
}

// The nest stage comes after pinning too.
KERNEL void jammed(float *restrict y, const float *restrict x) {
#pragma uclang loop unroll_and_jam(4)
  // CHECK-DAG: :[[@LINE+1]]:3: remark: {{.*}}jammed
  for (int i = 0; i < 64; i++) {
    float sum = 0;
    for (int j = 0; j < 128; j++)
      sum += x[i + j] * x[j];
    y[i] = sum;
  }
}

int main(void) {
  static float x[400], y[464];
  fill_input();
  for (int i = 0; i < 400; i++)
    x[i] = in[i] / 7.0f;
  volatile int n = 100;
  full(y, x);
  threshold(y + 100, x);
  scalar(y + 200, x, n);
  jammed(y + 400, x);
  __builtin_memcpy(out, y, sizeof y);
  show("policy", 0);
}
