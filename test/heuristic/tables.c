// Every kind of constant data is read, and every kind of simplification followed.
// RUN: uclang -O2 %x86 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s
// RUN: %same_results -O2 %s
// RUN: %same_results -O3 %s
#include "Inputs/driver.h"

static const int grid[12][20] = {[0][3] = 1, [2][19] = -3, [5][5] = 2, [11][0] = 7, [11][7] = 1};
KERNEL int two_dimensions(const int *x) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (12 iterations): 240 loads from 'grid'
  for (int r = 0; r < 12; r++)
    for (int c = 0; c < 20; c++)
      sum += grid[r][c] * x[r * 20 + c];
  return sum;
}

static const unsigned char order[90] = {[1] = 5, [8] = 2, [40] = 7, [89] = 3};
static const int gain[8] = {0, 9, 1, 4, 0, -1, 3, 8};
KERNEL int table_of_indices(const int *x) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (90 iterations): 180 loads from
  for (int i = 0; i < 90; i++)
    sum += gain[order[i]] * x[i];
  return sum;
}

static const struct field {
  unsigned char at, shift;
  short divisor;
} fields[24] = {{1, 0, 1},  {5, 2, 3},  {9, 0, 7},  {2, 1, 1},  {3, 0, 10}, {8, 4, 1},
                {11, 0, 5}, {15, 2, 3}, {19, 0, 1}, {12, 1, 9}, {13, 0, 2}, {18, 4, 4},
                {21, 0, 1}, {25, 2, 6}, {29, 0, 7}, {22, 1, 1}, {23, 0, 8}, {28, 4, 1},
                {31, 0, 1}, {35, 2, 3}, {39, 0, 7}, {32, 1, 1}, {33, 0, 3}, {38, 4, 1}};
KERNEL int structs_by_pointer(const int *x) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (24 iterations): 72 loads from 'fields'
  for (const struct field *f = fields; f != fields + 24; f++)
    sum += (x[f->at] >> f->shift) / f->divisor;
  return sum;
}

static const unsigned char starts[15] = {0, 2, 2, 5, 6, 6, 9, 10, 13, 14, 14, 16, 19, 20, 22};
static const unsigned char columns[22] = {1, 4, 0, 2, 9, 3, 5, 6, 7, 1, 2,
                                          8, 9, 0, 4, 6, 1, 3, 5, 7, 2, 8};
KERNEL void bounds_from_a_table(int *restrict y, const int *restrict x) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (14 iterations)
  for (int r = 0; r < 14; r++) {
    int sum = 0;
    // CHECK: :[[@LINE+1]]:5: remark: unrolled completely (at most 3 iterations) with the loop
    for (int k = starts[r]; k < starts[r + 1]; k++)
      sum += x[columns[k]];
    y[r] = sum;
  }
}

static const int lower[30][30] = {[4][1] = 3, [17][17] = -1, [29][0] = 5, [29][28] = 2};
KERNEL int triangle(const int *x) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (30 iterations): 465 loads from 'lower'
  for (int r = 0; r < 30; r++)
    // CHECK: :[[@LINE+1]]:5: remark: unrolled completely (at most 30 iterations) with the loop
    for (int c = 0; c <= r; c++)
      sum += lower[r][c] * x[r + c];
  return sum;
}

KERNEL int string_program(const int *x) {
  unsigned value = 1;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely ({{.*}} iterations): {{.*}} constant data
  for (const char *op = "+..*..^...-....+..^..*....-..+...^..+..*"; *op; op++, x++)
    switch (*op) {
    case '+': value += *x; break;
    case '-': value -= *x; break;
    case '*': value *= *x | 1; break;
    case '^': value ^= *x; break;
    }
  return value;
}

KERNEL int local_table(const int *x) {
  int taps[80] = {[3] = 1, [17] = -4, [60] = 2};
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (80 iterations): 80 loads from
  for (int i = 0; i < 80; i++)
    sum += taps[i] * x[i];
  return sum;
}

static const unsigned char turns[64] = {[2] = 7, [9] = 13, [30] = 1, [63] = 25};
KERNEL unsigned intrinsics_and_selects(const int *x) {
  unsigned value = x[0];
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (64 iterations)
  for (int i = 0; i < 64; i++)
    value = __builtin_rotateleft32(value, turns[i]) +
            (__builtin_popcount(turns[i]) > 1 ? (unsigned)x[1] : 0);
  return value;
}

typedef int v4 __attribute__((vector_size(16)));
static const v4 masks[48] = {[4] = {-1, -1, -1, -1}, [20] = {1, 2, 3, 4}, [47] = {0, 8, 0, 8}};
KERNEL int vectors(const int *x) {
  v4 sum = {0};
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (48 iterations): 48 loads from 'masks'
  for (int i = 0; i < 48; i++)
    sum += masks[i] & (v4){x[i], x[i + 1], x[i + 2], masks[i][1]};
  return sum[0] ^ sum[1] ^ sum[2] ^ sum[3];
}

KERNEL unsigned aggregates(const int *x) {
  unsigned sum = 0, product;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (64 iterations)
  for (int i = 0; i < 64; i++)
    sum += __builtin_mul_overflow((unsigned)x[i], (unsigned)turns[i], &product) ? 1 : product;
  return sum;
}

// The product is zero, so all the work that feeds it is dead.
KERNEL unsigned dead_work(const int *x) {
  unsigned sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (64 iterations){{.*}} 9{{[0-9]}}% saved
  for (int i = 0; i < 64; i++) {
    unsigned v = x[i];
    v = (v * v + 3) ^ v >> 3, v = (v * v + 5) ^ v >> 7, v = (v * v + 7) ^ v >> 9;
    sum += v * turns[i];
  }
  return sum;
}

KERNEL unsigned local_array(const int *x) {
  unsigned ring[4] = {x[0], x[1], x[2], x[3]};
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (40 iterations){{.*}}1 local array becomes registers
  for (int i = 0; i < 40; i++)
    ring[i * i / 3 & 3] += ring[(i + 1) & 3] ^ ring[i / 5 & 3] >> 3;
  return ring[0] ^ ring[3];
}

int main(void) {
  fill_input();
  show("two dimensions", two_dimensions(in));
  show("indices", table_of_indices(in));
  show("structs", structs_by_pointer(in));
  bounds_from_a_table(out, in);
  show("triangle", triangle(in));
  show("string", string_program(in));
  show("local table", local_table(in));
  show("intrinsics", intrinsics_and_selects(in));
  show("vectors", vectors(in));
  show("aggregates", aggregates(in));
  show("dead work", dead_work(in));
  show("local array", local_array(in));
}
