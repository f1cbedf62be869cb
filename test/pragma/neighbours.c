// Beside clang's hints and OpenMP's pragmas, in either order.
// RUN: uclang -O2 -std=c23 -fopenmp-simd -Wall -Werror %stamps %s | %sites | FileCheck %s
// RUN: uclang -O2 -std=c23 -fopenmp -Wall -Werror %stamps %s | %sites | FileCheck %s
enum { TWO = 2 };
#pragma uclang file threshold(7) max_copies(64) vectorize(false) interleave(4)
void f(int *a, int n) {
  // CHECK: f:1 {{.*}} [max_copies=64@{{[0-9]+}} remainder=0@[[@LINE+1]] vectorize=0@{{[0-9]+}}] {unroll.count=4 vectorize.width=1}
#pragma uclang loop remainder(TWO - 2)
#pragma unroll 4
  for (int i = 0; i < n; i++)
    a[i]++;
  // CHECK-NEXT: f:2 {{.*}} [count=2@[[@LINE+2]] threshold=7@{{[0-9]+}} max_copies=64@{{[0-9]+}}] {vectorize.width=8 {{.*}}interleave.count=2 vectorize.enable=true}
#pragma clang loop vectorize_width(8) interleave_count(2)
#pragma uclang loop count(TWO)
  for (int i = 0; i < n; i++)
    a[i]++;
  // CHECK-NEXT: f:3 {{.*}} [count=2@[[@LINE+1]] {{.*}} vectorize.enable=true interleave.count=4}
#pragma uclang loop count(TWO)
#pragma omp simd
  for (int i = 0; i < n; i++)
    a[i]++;
  // CHECK-NEXT: f:4 {{.*}} [unroll=2@[[@LINE+2]] {{.*}} vectorize.enable=true unroll.disable}
#pragma omp simd
#pragma uclang loop unroll(off)
  for (int i = 0; i < n; i++)
    a[i]++;
  // CHECK-NEXT: f:5 {{.*}} {align=32 vectorize.width=1 interleave.count=4}
  [[clang::code_align(32)]] for (int i = 0; i < n; i++)
    a[i]++;
}

// CHECK-NEXT: jammed:1.1 {{.*}} [count=3@
// CHECK-NEXT: jammed:1 {{.*}}unroll_and_jam.count=2
void jammed(int *a, int n) {
#pragma unroll_and_jam(2)
  for (int i = 0; i < n; i++)
#pragma uclang loop count(3)
    for (int j = 0; j < n; j++)
      a[i] += j;
}

// CHECK-NEXT: parallel:1.1 {{.*}} [count=3@
// CHECK-NEXT: parallel:1 {{.*}} peel=0@
#pragma uclang function peel(false)
void parallel(int *a, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
#pragma uclang loop count(3)
    for (int j = 0; j < n; j++)
      a[i] += j;
}
