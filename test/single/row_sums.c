// A block's sums stay in vector lanes until its last row.
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O3 %x86 -march=x86-64-v3 -S -emit-llvm -o - %s | FileCheck %s --check-prefix=IR
// RUN: %as_clang 'short_rows = false;' -O3 %x86 -march=x86-64-v3 %s
// RUN: %packed --shapes row_sums --count 12 --per-file 12 | FileCheck %s --check-prefix=SAME
// SAME: aarch64: 12 passed, 0 failed
typedef unsigned char u8;

// IR-LABEL: @squared_error
// IR:       phi <8 x i32>
// IR-NOT:   vector.reduce
// IR:       br i1
int squared_error(const u8 *a, const u8 *b, long stride, int rows) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized with its sums kept in lanes from row to row
  for (int y = 0; y < rows; y++, a += stride, b += stride)
    for (int x = 0; x < 8; x++)
      sum += (a[x] - b[x]) * (a[x] - b[x]);
  return sum;
}

int needs_each_row(const u8 *a, const u8 *b, long stride, int rows, int *so_far) {
  int sum = 0;
  // CHECK-NOT: kept in lanes
  for (int y = 0; y < rows; y++, a += stride, b += stride) {
    for (int x = 0; x < 8; x++)
      sum += (a[x] - b[x]) * (a[x] - b[x]);
    so_far[y] = sum;
  }
  return sum;
}
