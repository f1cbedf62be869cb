// Nests that look worth trying are pointed out, and asking changes no code.
// RUN: uclang -O2 -S %s -o %t.asked.s -Rpass-analysis=uclang -fno-caret-diagnostics 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='worth trying'
// RUN: uclang -O2 -S %s -o - | diff - %t.asked.s
// RUN: uclang -O2 -c %s -o %t.o -foptimization-record-file=%t.yaml
// RUN: grep -c 'Name: *NestHint' %t.yaml | grep -x 2
#pragma uclang file heuristic(false)

void report(float);

void transpose(int n, float *a, const float *b) {
  // CHECK: [[@LINE+1]]:3: remark: nest worth trying with polly = true: its innermost loop strides across rows
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[j * n + i] = b[i * n + j];
}

void product(int n, float a[n][n], float b[n][n], float c[n][n]) {
  // CHECK: [[@LINE+1]]:3: remark: nest worth trying with polly = true: its outer loops go over the same data
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
}

void in_order(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] *= 2;
}

void calls(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      report(a[j][i]);
}

void rows_of_pointers(int n, float *a, float **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[j * 64 + i] = b[j][i];
}

#pragma uclang function polly(true)
void asked(int n, float a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[j][i] *= 2;
}
// REQUIRES: polly
