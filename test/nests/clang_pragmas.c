// clang's own pragmas follow a loop into the new code, and its helper loops cause no warning.
// DEFINE: %{cc} = uclang -O2 -c -o %t.o -Werror %s -Rpass=uclang -fno-caret-diagnostics
// RUN: %{cc} %x86 2>&1 | FileCheck %s
// RUN: %{cc} %a64 2>&1 | FileCheck %s

#pragma uclang function tile(32)
void jammed(int n, float a[n][n], float b[n][n], float c[n][n]) {
  // CHECK-DAG: [[@LINE+1]]:3: remark: scheduled by Polly, {{.*}}tiled, jammed
  for (int i = 0; i < n; i++)
#pragma unroll_and_jam 2
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
}

#pragma uclang function polly(true)
void vectorized(int n, float a[n][n], float b[n][n], float c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
#pragma clang loop vectorize_width(16) interleave_count(1)
      // CHECK-DAG: [[@LINE+1]]:7: remark: vectorized (16 iterations at a time)
      for (int j = 0; j < n; j++)
        c[i][j] += a[i][k] * b[k][j];
}
// REQUIRES: polly
