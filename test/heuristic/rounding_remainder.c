// clang needs no overlap check against a static table, so it folds the one iteration that its vector
// loop leaves. The probe must see the same.
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 -S %s -o %t.s && clang -O2 %a64 -S %s -o - | diff - %t.s

static const double gains[65] = {1, 1, [9] = -1.279, [64] = -0.846};
static const double levels[65] = {-1.327, -1.476, [9] = 0.3, [64] = 1.207};

void accumulate(double *y, int n) {
  for (int i = 0; i < n; i++, y += 7)
    // CHECK: :[[@LINE+1]]:5: remark: {{.*}}vectorized
    for (int j = 0; j < 65; j++)
      y[j] = gains[j] * levels[j] + y[j];
}
