// A request that cannot be met gets its reason, and no warning.
// RUN: uclang -O2 -c -o %t.o -Werror %s -Rpass=uclang -Rpass-missed=uclang -fno-caret-diagnostics \
// RUN:   2>&1 | FileCheck %s
#pragma uclang file heuristic(false)

void report(int);

#pragma uclang function interchange(true) unroll_and_jam(2)
void diagonal(int a[restrict 64][64]) {
  // CHECK-DAG: [[@LINE+2]]:3: remark: not interchanged: a dependence between iterations forbids it
  // CHECK-DAG: [[@LINE+1]]:3: remark: not unrolled and jammed: a dependence
  for (int i = 1; i < 64; i++)
    for (int j = 0; j < 63; j++)
      a[i][j] = a[i - 1][j + 1] * 3;
}

// LLVM's own test would let this through.
#pragma uclang function unroll_and_jam(2)
void overwrite(int *restrict a, int b[restrict 64][64]) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not unrolled and jammed: a dependence
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++)
      a[i + j] = b[i][j] + 1;
}

// And its fusion this.
#pragma uclang function fuse(true)
void backwards(int *restrict a, int *restrict b) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not fused: a dependence
  for (int i = 0; i < 100; i++)
    a[200 - i] = i;
  for (int i = 0; i < 100; i++)
    b[i] = a[101 + i] + 1;
}

#pragma uclang function distribute(true)
void cycle(int n, int *restrict a, int *restrict b) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not distributed: {{a dependence|the body cannot}}
  for (int i = 2; i < n; i++) {
    a[i] = b[i - 2] + 1;
    b[i] = a[i - 2] * 3;
  }
}

#pragma uclang push polly(true)
void call(int n, float a[n][n]) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not scheduled by Polly: the nest holds a call (line [[@LINE+2]])
  for (int step = 0; step < 100; step++) {
    report(step);
    // CHECK-DAG: [[@LINE+1]]:5: remark: scheduled by Polly, reordered
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        a[i][j] *= 2;
  }
}

void bound(int n, float a[restrict][64], const int *restrict ends) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not scheduled by Polly: a loop's bound is not affine
  for (int i = 0; i < n; i++)
    for (int j = 0; j < ends[i]; j++)
      a[j][i] += 1;
}

void subscript(int n, float *a) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not scheduled by Polly: a subscript is not affine
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i ^ j] += 1;
}

void exempt(int n, float a[n][n]) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not scheduled by Polly: a loop inside has polly = false
  for (int j = 0; j < n; j++)
#pragma uclang loop polly(false)
    for (int i = 0; i < n; i++)
      a[i][j] *= 2;
}
#pragma uclang pop

// The early unrolling that waited for the request still happens.
#pragma uclang function fuse(true)
void alone(int *a) {
  // CHECK-DAG: [[@LINE+2]]:3: remark: not fused: no neighbouring loop
  // CHECK-DAG: [[@LINE+1]]:3: remark: unrolled completely
  for (int i = 0; i < 8; i++)
    a[i] *= 3;
}

// Reordering this sum would change its rounding.
#pragma uclang function interchange(true)
float sum(float a[64][64]) {
  float total = 0;
  // CHECK-DAG: [[@LINE+1]]:3: remark: not interchanged: a dependence
  for (int j = 0; j < 64; j++)
    for (int i = 0; i < 64; i++)
      total += a[i][j];
  return total;
}

#pragma uclang function tile(13, 17, 19) unroll_and_jam(4)
void costly(int n, int m, int p, float a[restrict 99][99][99], float b[restrict 99][99][99]) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: not scheduled by Polly: Polly's operation budget ran out
  for (int t = 0; t < p; t++)
    for (int i = 1; i < n; i++)
      for (int j = 1; j < m; j++)
        for (int k = 1; k < p; k++) {
          a[i][j][k] = b[i - 1][j][k] + b[i][j + 1][k] + a[j][k][i];
          b[i][j][k] = a[i + 1][j][k] + a[i][j][k - 1] + b[k][i][j];
        }
}
// REQUIRES: polly
