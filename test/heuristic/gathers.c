// LLVM's model of this processor takes a gather for one plain load. The trial must not.
// RUN: uclang -O3 %x86 -march=znver4 -S %s -o - | FileCheck %s --implicit-check-not=vpgather
// RUN: clang -O3 %x86 -march=znver4 -S %s -o - | FileCheck %s --check-prefix=CLANG
// CHECK: rows:
// CLANG: vpgather
void rows(unsigned char *restrict y, const int *restrict x, int n, int limit) {
  for (int t = 0; t < n; t++, x += 24) {
    int count = 0;
    for (int i = 0; i < 24; i++)
      count += x[i] > limit;
    y[t] = count;
  }
}
