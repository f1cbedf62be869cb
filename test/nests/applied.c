// Each transformation works from a pragma, on both targets, without a warning.
// DEFINE: %{cc} = uclang -c -o %t.o -Werror %s --unroll-policy=%t.cfg -Rpass=uclang -Rpass-missed=uclang -fno-caret-diagnostics
// RUN: echo 'defaults = { heuristic = false; polly = false; fuse = false; };' > %t.cfg
// RUN: %{cc} -O2 %x86 2>&1 | FileCheck %s --implicit-check-not=removed
// RUN: %{cc} -O3 %a64 -g 2>&1 | FileCheck %s

void columns(int n, float a[][64], float b[][64]) {
#pragma uclang loop interchange(true)
  // CHECK-DAG: [[@LINE+2]]:3: remark: interchanged; run-time checks fall back
  // CHECK-DAG: [[@LINE+1]]:3: remark: vectorized
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] += b[i][j];
}

// The request holds though it does harm, and though LLVM would have unrolled the inner loop away.
void rows(float a[restrict 8][8]) {
  for (int i = 0; i < 8; i++)
#pragma uclang loop interchange(true)
    // CHECK-DAG: [[@LINE+1]]:5: remark: interchanged [interchange = true at {{.*}}applied.c:[[@LINE-1]]]
    for (int j = 0; j < 8; j++)
      a[i][j] *= 3;
}

void jam(int n, float a[n][n], const float *x, float *y) {
#pragma uclang loop unroll_and_jam(4)
  // CHECK-DAG: [[@LINE+1]]:3: remark: unrolled and jammed; run-time checks
  for (int i = 0; i < n; i++)
    // CHECK-DAG: [[@LINE+1]]:5: remark: jammed with the loop around it
    for (int j = 0; j < n; j++)
      y[j] += a[i][j] * x[i];
}

// Each copy needs a sum of its own, and the table's subscript is not affine.
void jam_sums(int n, const unsigned char (*restrict a)[100], const float *table, float *restrict y) {
#pragma uclang loop unroll_and_jam(2)
  // CHECK-DAG: [[@LINE+1]]:3: remark: unrolled and jammed [
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < 100; j++)
      sum += table[a[i][j]];
    y[i] += sum;
  }
}

void distribute(int n, int *a, const int *b, int *c) {
#pragma uclang loop distribute(true)
  // CHECK-DAG: [[@LINE+2]]:3: remark: distributed; run-time checks
  // CHECK-DAG: [[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < n; i++) {
    a[i + 1] = a[i] * b[i];
    c[i] = b[i] + 7;
  }
}

void fuse(int n, float *a, const float *b, float *c) {
#pragma uclang loop fuse(true)
  // CHECK-DAG: [[@LINE+1]]:3: remark: fused; run-time checks
  for (int i = 0; i < n; i++)
    a[i] = b[i] * 2;
  // CHECK-DAG: [[@LINE+1]]:3: remark: not unrolled: it was merged into another loop of its nest
  for (int i = 0; i < n; i++)
    c[i] = a[i] + 1;
}

enum { EDGE = 8 };
void tile(int n, float a[n][n], float b[n][n]) {
#pragma uclang loop tile(EDGE, EDGE * 2)
  // CHECK-DAG: [[@LINE+1]]:3: remark: scheduled by Polly, {{.*}}tiled; {{.*}} [tile = [8, 16] at
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = b[j][i];
}

// Rows of bytes, with a length that is known to be positive.
void bytes(int n, const signed char *a, int *sums) {
#pragma uclang loop interchange(true)
  // CHECK-DAG: [[@LINE+1]]:3: remark: interchanged; run-time checks
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sums[j] += a[i * n + j];
}
// REQUIRES: polly
