// A promise that two arrays do not overlap holds for one call, or for one run of a nest.
// DEFINE: %{cc} = uclang -O2 -S -emit-llvm %x86 %s -Rpass=uclang -Rpass-missed=uclang -o %t.ll
// RUN: %{cc} 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ll
#pragma uclang file heuristic(false)

static inline void add(float *restrict to, const float *restrict from) { *to += *from; }

// The rows of `a` overlap from one call to the next.
void overlapping(float a[64][64]) {
#pragma uclang loop interchange(true)
  // REMARK-DAG: [[@LINE+1]]:3: remark: not interchanged: a dependence
  for (int i = 1; i < 64; i++)
    for (int j = 0; j < 63; j++)
      add(&a[i][j], &a[i - 1][j + 1]);
}
// A nest that stays as written keeps its promises.
// CHECK-LABEL: @overlapping
// CHECK: store {{.*}} !alias.scope

void inlined(float a[64][64], float b[64][64]) {
#pragma uclang loop interchange(true)
  // REMARK-DAG: [[@LINE+1]]:3: remark: interchanged; run-time checks
  for (int j = 0; j < 64; j++)
    for (int i = 0; i < 64; i++)
      add(&a[i][j], &b[i][j]);
}

// What is `a` in one step is `b` in the next, so each step needs scopes of its own.
// CHECK-LABEL: @swapped
// CHECK: call void @llvm.experimental.noalias.scope.decl
void swapped(int steps, float (*a)[64], float (*b)[64]) {
  while (steps--) {
#pragma uclang loop interchange(true)
    // REMARK-DAG: [[@LINE+1]]:5: remark: interchanged; run-time checks
    for (int j = 0; j < 64; j++)
      for (int i = 0; i < 64; i++)
        b[i][j] = a[i][j] * 3;
    float (*old)[64] = a;
    a = b;
    b = old;
  }
}
// REQUIRES: polly
