// Floating-point results are clang's to the bit, whatever constants come to reach an operation.
// RUN: echo 'defaults = { unroll_and_jam = 1; };' > %t.cfg
// RUN: env UCLANG_POLICY=%t.cfg uclang -O2 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: env UCLANG_POLICY=%t.cfg uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s --check-prefix=A64
// RUN: env UCLANG_POLICY=%t.cfg %same_results -O2 %s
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

// On AArch64 clang vectorizes this sum in order, which rounds the products of all but the last
// four iterations.
KERNEL void ordered_sum(float *restrict y, const float *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    float sum = 0;
    // A64: :[[@LINE+1]]:5: remark: unrolled completely (60 iterations)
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

#define EIGHT 1.1f, 0.7f, 1.3f, 0.3f, 1.7f, 0.1f, 0.9f, 2.3f
static const float weight[64] = {EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT, EIGHT};

// `total` reaches the code after the loop as a constant.
KERNEL float after_loop(const float *x) {
  float sum = 0, total = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (64 iterations)
  for (int j = 0; j < 64; j++) {
    sum += weight[j] * x[j];
    total += weight[j];
  }
  return total * 0.3f + sum;
}

static const int gain[24] = {1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0, 1};

// Without its inner loop, the outer one could be vectorized in order.
KERNEL float outer_sum(const float *x, int n) {
  float total = 0;
  for (int i = 0; i < n; i++) {
    int factor = 0;
    // A64: :[[@LINE+1]]:5: remark: unrolled completely (24 iterations)
    for (int j = 0; j < 24; j++)
      factor += gain[j] * (i >> (j & 7));
    total += factor * x[i];
  }
  return total;
}

static const double sparse[24] = {[6] = 0.3, [9] = 0.3, [12] = 0.3, [15] = 0.3, [17] = 0.3};
static const double sparser[24] = {[1] = 0.3, [5] = 0.3, [9] = 0.3, [12] = 0.3, [19] = 0.3};

// clang itself folds these products, once it has vectorized the loop and unrolled it.
KERNEL void folded_by_clang(double *restrict y, const double *restrict x) {
  for (int j = 0; j < 24; j++)
    y[j] = sparse[j] * sparser[j] + x[0];
}

// LLVM would fold tanf with the host's tan.
KERNEL void library_call(float *restrict y, const float *restrict x) {
  for (int i = 0; i < 60; i++)
    y[i] = x[i] * __builtin_tanf(left[i]);
}

// LLVM unrolls this loop early and folds the products, so it may not be kept for the vectorizer.
KERNEL void short_loop(float *y, const float *x) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (16 iterations), as LLVM chose
  for (int j = 0; j < 16; j++)
    y[j] = j * 0.7f + x[j];
}

// On AArch64 LLVM gives up on this pragma, and leaves the products to run time.
KERNEL float bounded(const float *x, int n) {
  float value = x[0];
#pragma clang loop unroll(full)
  // A64: :[[@LINE+1]]:3: {{.*}}might no longer equal clang's
  for (int j = 0; j < (n & 31); j++)
    value = left[j] * right[j] - value;
  return value;
}

int main(void) {
  static float x[400], y[900], level[64];
  static double minus = -0.09, wide[24];
  fill_input();
  for (int i = 0; i < 400; i++)
    x[i] = in[i] / 7.0f;
  volatile int n = 300;
  constant_products(y, x, n);
  ordered_sum(y + 300, x, n);
  whole_vectors(y + 601, x, n - 100);
  y[600] = all_constant();
  for (int i = 0; i < 64; i++)
    level[i] = -0.3f;
  y[801] = after_loop(level);
  y[802] = outer_sum(x, n);
  library_call(y + 803, x);
  short_loop(y + 863, x);
  y[880] = bounded(x, n - 1);
  folded_by_clang(wide, &minus);
  __builtin_memcpy(out, y, sizeof y);
  __builtin_memcpy(out + 1000, wide, sizeof wide);
  show("rounding", 0);
}
