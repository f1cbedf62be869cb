// A value that the loop reloads through another, lest its stores have changed either, is read once
// behind a test for overlap.
// RUN: uclang -O2 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: %packed --shapes loaded_rows --count 12 --per-file 12 | FileCheck %s --check-prefix=SAME
// SAME: aarch64: 12 passed, 0 failed
struct canceller {
  int *taps[4], set;
  const short *history;
};

void adapt(struct canceller *state, int factor) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized
  for (int i = 0; i < 16; i++)
    state->taps[state->set][i] += state->history[i] * factor;
}
