// Short rows become vector code behind a test for overlap.
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s
// RUN: %as_clang 'short_rows = false;' -O2 %x86 %s
// RUN: %packed --shapes rows --count 12 --per-file 12 | FileCheck %s --check-prefix=SAME
// SAME: aarch64: 12 passed, 0 failed
typedef unsigned char u8;

void constant(u8 *to, const u8 *from, long stride) {
  for (int y = 0; y < 4; y++, to += stride, from += stride)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized as a row of 4,
    for (int x = 0; x < 4; x++)
      to[x] += from[x] >> 1;
}

void by_width(u8 *to, const short *from, long stride, int width, int height) {
  for (int y = 0; y < height; y++, to += stride, from += width)
    // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized as a row, with a nest for each usual width
    for (int x = 0; x < width; x++)
      to[x] += from[x] >> 4;
}

void cannot_overlap(u8 *restrict to, const u8 *from) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: unrolled completely (8 iterations), as LLVM chose
  for (int x = 0; x < 8; x++)
    to[x] += from[x];
}

void must_overlap(u8 *to, const u8 *from) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: unrolled completely (6 iterations), as LLVM chose
  for (int x = 0; x < 6; x++)
    to[x + 2] = to[x] + from[x];
}

void feeds_itself(u8 *row, const u8 *deltas, long width, long size) {
  for (long x = 1; x < width; x++)
    // CHECK-NOT: :[[@LINE+1]]:{{.*}} as a row
    for (long b = 0; b < size; b++)
      row[x * size + b] = row[(x - 1) * size + b] + deltas[x * size + b];
}

void apart_by_type(double *sums, const float *data, int count) {
  for (int i = 16; i < count; i++)
    // CHECK-NOT: :[[@LINE+1]]:{{.*}} as a row
    for (int lag = 0; lag < 16; lag++)
      sums[lag] += (double)data[i] * data[i - lag];
}
