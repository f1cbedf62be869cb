// Which nests get register tiles, and how to bound them or turn them off.
// RUN: uclang -O2 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 -ffp-contract=off %explain %s 2>&1 | FileCheck %s --check-prefix=A64
// RUN: for off in 'unroll_and_jam = 1' 'vectorize = false' 'interchange = false' 'max_count = 4'; do \
// RUN:   echo "defaults = { $off; };" > %t.cfg; \
// RUN:   uclang -O2 %x86 -march=x86-64-v3 --unroll-policy=%t.cfg %explain %s 2> %t.log && \
// RUN:   not grep 'register tiles' %t.log || exit 1; done

void multiply(int n, int m, int p, const float *a, const float *b, float *c) {
  // A64:   :[[@LINE+2]]:3: remark: unrolled by {{[248]}} and jammed, in register tiles
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 4 and jammed, in register tiles of 4 by 16: estimated
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+1]]:5: remark: jammed with the loop around it
    for (int j = 0; j < m; j++)
      // CHECK: :[[@LINE+1]]:7: remark: jammed with the loop around it
      for (int k = 0; k < p; k++)
        c[i * m + j] += a[i * p + k] * b[k * m + j];
}

void rows_refuse(int n, const float *a, const float *b, float *c) {
#pragma uclang loop unroll_and_jam(1)
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+1]]:5: remark: unrolled by {{[0-9]+}} and jammed, in vector lanes
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// The rows have nothing to share.
void filter_rows(int n, int taps, const float *w, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+1]]:5: remark: unrolled by {{[0-9]+}} and jammed, in vector lanes
    for (int j = 0; j < n; j++)
      for (int k = 0; k < taps; k++)
        y[i * n + j] += w[i * taps + k] * x[i * n + j + k];
}

// A column needs the one before, which only the jam of the columns alone keeps in order.
void running(int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+1]]:5: remark: unrolled by {{[0-9]+}} and jammed, in vector lanes
    for (int j = 1; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum + c[i * n + j - 1];
    }
}
