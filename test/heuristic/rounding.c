// Constants that reach a multiply-add must not change how often it is rounded.
// RUN: uclang -O2 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s --check-prefix=A64
// RUN: %same_results -O2 %s
#include "Inputs/driver.h"

#define TEN(a) a, a * 1.7f, a / 3, a + 0.1f, a * a, a / 7, a - 0.3f, a * 9.1f, a / 11, a + 5.3f
static const float left[60] = {TEN(0.1f), TEN(0.7f), TEN(1.3f), TEN(2.9f), TEN(0.03f), TEN(5.1f)};
static const float right[60] = {TEN(3.3f), TEN(0.9f), TEN(7.7f), TEN(0.2f), TEN(1.01f), TEN(0.6f)};

KERNEL void constant_products(float *restrict y, const float *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    float value = x[t];
    // CHECK: :[[@LINE+1]]:5: remark: unrolled completely (60 iterations)
    for (int i = 0; i < 60; i++)
      value = left[i] * right[i] - value;
    y[t] = value;
  }
}

// Folding would fuse these, where baseline x86-64 does not.
KERNEL float all_constant(void) {
  float value = 0.3f;
  for (int i = 0; i < 60; i++)
    value = value * 0.77f + left[i] * right[59 - i];
  return value;
}

// On AArch64 clang vectorizes this sum in order, which rounds the products.
KERNEL void ordered_sum(float *restrict y, const float *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    float sum = 0;
    for (int i = 0; i < 60; i++)
      sum += left[i] * x[t + i];
    y[t] = sum;
  }
}

// With no iteration left to scalar code, the unrolled sum can be rounded in the same way.
KERNEL void whole_vectors(float *restrict y, const float *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    float sum = 0;
    // A64: :[[@LINE+1]]:5: remark: unrolled completely (128 iterations)
    for (int i = 0; i < 128; i++)
      sum += x[i] * x[t + i];
    y[t] = sum;
  }
}

int main(void) {
  static float x[400], y[801];
  fill_input();
  for (int i = 0; i < 400; i++)
    x[i] = in[i] / 7.0f;
  volatile int n = 300;
  constant_products(y, x, n);
  ordered_sum(y + 300, x, n);
  whole_vectors(y + 601, x, n - 100);
  y[600] = all_constant();
  __builtin_memcpy(out, y, sizeof y);
  show("rounding", 0);
}
