// The vectorizer bets that n is 1, for which the loop does not run. Its scalar loop is all that is left.
// RUN: uclang %x86 -O3 -fno-caret-diagnostics -Rpass=uclang -Rpass-missed=uclang -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=removed
void columns(int n, double in[n][n], double out[n][n]) {
#pragma uclang loop unroll_and_jam(1)
  for (int j = 1; j < n - 1; j++)
    // CHECK: :[[@LINE+1]]:5: remark: {{not unrolled|unrolled by}}
    for (int i = 1; i < n - 1; i++)
      out[i][j] = 0.25 * (in[i - 1][j] + in[i + 1][j]) + 0.5 * in[i][j];
}
