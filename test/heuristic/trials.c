// What only a trial can tell, in both directions.
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O3 %x86 -march=x86-64-v3 -S %s -o - | FileCheck %s --check-prefix=CODE
// RUN: %same_results -O3 -fno-strict-aliasing -fwrapv %s
// Trials leave no trace, and the same input gives the same bytes.
// RUN: uclang -O3 %x86 -march=x86-64-v3 -c %s -o %t.plain.o 2>&1 | count 0
// RUN: cmp %t.o %t.plain.o
#include "Inputs/driver.h"

#define EIGHT(a) a, -a - 3, a * 2 + 1, 7 - a, a + 90, -a * 3, a + 17, -a - 44
#define MANY(a) EIGHT(a), EIGHT(a + 5), EIGHT(a + 11), EIGHT(a + 29)
static const short dense[128] = {MANY(3), MANY(50), MANY(21), MANY(77)};

// CODE-LABEL: dense_table:
// CODE: vpmaddwd {{.*}}%ymm
KERNEL void dense_table(int *restrict y, const short *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    int sum = 0;
    // CHECK: :[[@LINE+1]]:5: remark: vectorized
    for (int i = 0; i < 128; i++)
      sum += x[8 * t + i] * dense[i];
    y[t] = sum;
  }
}

// Nothing simplifies, and the sum may not be reordered. But the loop around it can be vectorized.
KERNEL void enclosing_loop(float *restrict y, const float *restrict x, const float *restrict w,
                           int n) {
#pragma uclang loop unroll_and_jam(1)
  // CHECK: :[[@LINE+1]]:3: remark: vectorized
  for (int t = 0; t < n; t++) {
    float sum = 0;
    // CHECK: :[[@LINE+1]]:5: remark: unrolled completely (96 iterations)
    for (int i = 0; i < 96; i++)
      sum += x[t + i] * w[i];
    y[t] = sum;
  }
}

static const int blur[3][3] = {{1, 2, 1}, {3, -9, 3}, {1, 2, 5}};

// CODE-LABEL: narrow_sums:
// CODE: vpsraw
KERNEL void narrow_sums(short *restrict y, const unsigned char *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    int sum = 0;
    for (int j = 0; j < 3; j++)
      for (int i = 0; i < 3; i++)
        sum += x[j * 100 + t + i] * blur[j][i];
    y[t] = sum >> 2;
  }
}

// This sum needs 17 bits.
// CODE-LABEL: wide_sums:
// CODE-NOT: vpsraw
// CODE: .Lfunc_end
KERNEL void wide_sums(short *restrict y, const unsigned char *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    int sum = 0;
    for (int j = 0; j < 3; j++)
      for (int i = 0; i < 3; i++)
        sum += x[j * 100 + t + i] * (blur[j][i] * 9 + i);
    y[t] = sum >> 2;
  }
}

static const int divisors[4] = {3, 1, 10, 7};

// CODE-LABEL: periodic:
KERNEL void periodic(int *restrict y, const int *restrict x, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 4 {{[^;]*$}}
  for (int i = 0; i < n; i++)
    y[i] = x[i] / divisors[i & 3];
}

// CODE-LABEL: rows:
// CODE-NOT: vpinsrd {{.*}}(%r
// CODE: .Lfunc_end
KERNEL void rows(int *restrict y, const int *restrict x, int n, int limit) {
  for (int t = 0; t < n; t++, x += 24) {
    int count = 0;
    for (int i = 0; i < 24; i++)
      count += x[i] > limit;
    y[t] = count;
  }
}

// Unrolled, this could not be vectorized: the pointers may overlap.
// CODE-LABEL: may_overlap:
// CODE: vpmulld
KERNEL void may_overlap(int *y, const int *x) {
  for (int i = 0; i < 32; i++)
    y[i] = y[i] * x[i] + 1;
}

KERNEL unsigned set_up_loop(const int *x, int n) {
  int scaled[90];
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}too little could be gained to repay the size
  for (int i = 0; i < 90; i++)
    scaled[i] = x[i] / (dense[i] | 1) + (i ? scaled[i - 1] : 0);
  unsigned hash = 0;
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      hash = hash * 33 + scaled[(hash ^ x[i]) % 90];
  return hash;
}

KERNEL __attribute__((weak)) void observe(int *y) { y[0]++; }
// The call does not outweigh what the inner loop gains from constant divisors.
KERNEL void passes_with_a_call(int *restrict y, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (40 iterations)
  for (int pass = 0; pass < 40; pass++) {
    for (int i = 0; i < n; i++)
      y[i] = y[i] / (dense[pass] | 1) + y[i] % (dense[pass + 40] | 1) * dense[pass + 80];
    observe(y);
  }
}

KERNEL void fills_a_table(int *table) {
  // CHECK: :[[@LINE+1]]:3: remark: {{vectorized|not unrolled: it would only store}}
  for (unsigned i = 0; i < 200; i++)
    table[i] = i * i * i % 251 + dense[i / 2];
}

// Rolled, each row's vector loads straddle the stores of the row before, and wait for them.
KERNEL void pending_stores(long *restrict y, const int *x) {
  long wide[19] = {0};
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (10 iterations)
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 10; j++)
      wide[i + j] += (long)(x[i] >> 8) * (x[10 + j] >> 8) * (i & j & 1 ? 2 : 1);
  for (int i = 0; i < 9; i++)
    y[i] = wide[i] + 19 * wide[i + 10];
}

int main(void) {
  static float x[400], y[300];
  fill_input();
  for (int i = 0; i < 400; i++)
    x[i] = in[i] / 7.0f;
  for (volatile int n = 0; n < 300; n += 37) {
    dense_table(out, (const short *)in, n);
    show("dense", 0);
    enclosing_loop(y, x, x + 200, n);
    __builtin_memcpy(out, y, sizeof y);
    show("enclosing", 0);
    narrow_sums((short *)out, (const unsigned char *)in, n);
    wide_sums((short *)(out + 200), (const unsigned char *)in, n);
    show("sums", 0);
    periodic(out, in, n);
    rows(out + 300, in, n / 2, 5);
    may_overlap(out + 1, out);
    may_overlap(out + 100, in);
    passes_with_a_call(out + 700, n);
    fills_a_table(out + 1000);
    pending_stores((long *)(out + 500), in + n);
    show("rest", set_up_loop(in, n));
  }
}
