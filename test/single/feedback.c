// The newest taps of a recursive filter stay out of vectors, where a trial shows that to pay.
// RUN: uclang -O2 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: %as_clang 'recurrences = false;' -O2 %x86 -march=x86-64-v3 %s
// RUN: %packed --shapes feedback --count 12 --per-file 12 | FileCheck %s --check-prefix=SAME
// SAME: aarch64: 12 passed, 0 failed
#define TAP(k) + q[k - 1] * from[i - k]

// The trial has to see that the hoisted coefficients can be loaded as a vector.
void synthesize(int *restrict from, const int *restrict residual, const int *restrict q, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: regrouped with its 4 newest taps in scalar registers
  for (int i = 0; i < n; i++)
    from[i] = residual[i] + ((TAP(8) TAP(7) TAP(6) TAP(5) TAP(4) TAP(3) TAP(2) TAP(1)) >> 9);
}

void analyse(int *restrict residual, const int *restrict from, const int *restrict q, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized
  for (int i = 0; i < n; i++)
    residual[i] = from[i] - ((TAP(8) TAP(7) TAP(6) TAP(5) TAP(4) TAP(3) TAP(2) TAP(1)) >> 9);
}
