// With no policy, a short inner loop gets copies where the source or a profile points to its count.
// DEFINE: %{cc} = uclang -O2 %s -Rpass=uclang -Rpass-missed=uclang -fno-caret-diagnostics
// RUN: %{cc} -c -o %t.o 2>&1 | FileCheck %s --implicit-check-not=copied
// RUN: echo 'defaults = { specialize = false; };' > %t.off
// RUN: %{cc} -c -o %t.o --unroll-policy=%t.off 2>&1 | not grep copied

// RUN: uclang -O2 %s -fprofile-generate -o %t.training
// RUN: env LLVM_PROFILE_FILE=%t.raw %t.training > %t.expected
// RUN: llvm-profdata merge %t.raw -o %t.profile
// RUN: %{cc} -fprofile-use=%t.profile -o %t 2>&1 | FileCheck %s --check-prefix=PROFILE --implicit-check-not=copied
// RUN: %t | diff - %t.expected

#include <assert.h>
#include <stdio.h>

#define KERNEL(name) __attribute__((noinline)) void name(int *restrict y, const int *x, int n, int m)
#define NEST(weights)                                                                              \
  for (int i = 0; i < n; i++)                                                                      \
    for (int j = 0; j < m; j++)                                                                    \
  y[i] += (weights)[j] * x[i + j]

KERNEL(chosen) {
  m = m ? 3 : 5;
  // CHECK: guesses.c:[[@LINE+1]]:3: {{.*}}; copied for {{3, 5|5, 3}} iterations, as the source allows
  NEST(x);
}

KERNEL(from_table) {
  static const struct {
    int rate, order;
  } modes[] = {{8000, 2}, {16000, 4}, {32000, 4}, {48000, 6}, {96000, 6}};
  m = modes[m].order;
  // CHECK: guesses.c:[[@LINE+1]]:3: {{.*}}; copied for 2, 4, 6 iterations, as the source allows
  NEST(x);
}

KERNEL(asserted) {
  assert(m == 2 || m == 7 || m == 8);
  // CHECK: guesses.c:[[@LINE+1]]:3: {{.*}}; copied for {{., ., .}} iterations, as the source allows
  NEST(x);
}

int gains[4];
KERNEL(bounded) {
  // CHECK: guesses.c:[[@LINE+1]]:3: {{.*}}; copied for 4 iterations, its bound in the source
  NEST(gains);
}

KERNEL(remainder_only) {
  m &= 3;
  NEST(x);
}

KERNEL(steady) {
  // PROFILE: guesses.c:[[@LINE+1]]:3: {{.*}}; copied for 6 iterations, the mean in its profile
  NEST(x);
}

KERNEL(mixed) { NEST(x); }

int main(int count, char **arguments) {
  (void)arguments;
  static int x[1100], y[1000];
  for (int i = 0; i < 1100; i++)
    x[i] = i % 11;
  for (int round = 0; round < 200; round++) {
    steady(y, x, 1000, 5 + count);
    mixed(y, x, 1000, 3 + count + round % 2 * 3);
  }
  return printf("%d %d\n", y[0], y[999]) < 0;
}
