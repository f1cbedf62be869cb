// `polly` and `tile` reach the selected function in its callers, and no other function.
// RUN: echo 'rules = ({ function = "multiply"; polly = true; });' > %t.cfg
// RUN: echo 'rules = ({ function = "multiply"; tile = [24, 40, 56]; unroll_and_jam = 1; });' > %t.tile
// DEFINE: %{cc} = uclang -O2 -S -Werror %s -Rpass=uclang -Rpass-missed=uclang -fno-caret-diagnostics
// RUN: %{cc} %x86 --unroll-policy=%t.cfg -o %t.s 2>&1 | FileCheck %s --implicit-check-not=removed
// RUN: %{cc} %a64 --unroll-policy=%t.cfg -o %t.a64.s 2>&1 | FileCheck %s
// RUN: %{cc} %x86 --unroll-policy=%t.cfg -o %t.ll -flto=thin 2>&1 | FileCheck %s
// RUN: not grep uclang.hint %t.ll

// RUN: uclang -O2 -S %s %x86 --unroll-policy=none -o %t.none.s
// RUN: sed -n '/^other:/,/^.Lfunc_end/p' %t.s > %t.other
// RUN: test -s %t.other
// RUN: sed -n '/^other:/,/^.Lfunc_end/p' %t.none.s | diff - %t.other

// Asking for remarks changes no code.
// RUN: uclang -O2 -S %s %x86 --unroll-policy=%t.cfg -o - | diff - %t.s

// The heuristic leaves the scheduled product alone.
// RUN: echo 'rules = ({ function = "multiply"; polly = true; heuristic = false; });' > %t.plain
// RUN: uclang -O2 -S %s %x86 --unroll-policy=%t.plain -o - | diff - %t.s

// Sizes go to the loops as written, though the order is now i, k, j.
// RUN: uclang -O2 -S %s %x86 --unroll-policy=%t.tile -emit-llvm -o - | FileCheck %s --check-prefix=TILE
// TILE: define {{.*}} @caller
// TILE: mul {{.*}}, 24
// TILE: mul {{.*}}, 56
// TILE: mul {{.*}}, 40

void other(int n, float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[j * n + i] += b[i * n + j];
}

static void multiply(int n, const float *a, const float *b, float *c) {
  // CHECK: [[@LINE+1]]:3: remark: scheduled by Polly, reordered, tiled, jammed; run-time checks fall back to the original loop [polly = true at {{.*}}.cfg:1]
  for (int i = 0; i < n; i++)
    // CHECK: [[@LINE+1]]:5: remark: vectorized
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void caller(int n, const float *a, const float *b, float *c) { multiply(n, a, b, c); }
// REQUIRES: polly
