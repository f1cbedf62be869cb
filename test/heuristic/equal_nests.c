// Equal nests share their trials, but only if their tables are equal too.
// RUN: uclang -O2 %x86 %explain -Rpass-analysis=uclang %s 2>&1 | FileCheck %s
#define FILTER(name, ...)                                                                          \
  static const struct {                                                                            \
    char tag;                                                                                      \
    int taps[2][12];                                                                               \
  } name##_table = {1, {__VA_ARGS__}};                                                             \
  int name(const int *x) {                                                                         \
    int sum = 0;                                                                                   \
    for (int i = 0; i < 72; i++)                                                                   \
      sum += name##_table.taps[i & 1][i / 6] * x[i];                                               \
    return sum;                                                                                    \
  }
// CHECK: :[[@LINE+1]]:1: remark: candidate (unroll line {{[0-9]+}}): [[SPARSE:estimated .* bytes]]
FILTER(first, {1}, {0, 1})
// CHECK-NOT: [[SPARSE]]
// CHECK: :[[@LINE+1]]:1: remark: candidate (unroll line {{[0-9]+}}): {{.*}}, {{[0-9][0-9][0-9]+}} bytes
FILTER(dense, {3, 5, 7, 9, 11, 13, 0, 17}, {19, 21, 23, 25, 27, 29, 31, 0, 35})
// CHECK: :[[@LINE+1]]:1: remark: candidate (unroll line {{[0-9]+}}): [[SPARSE]]
FILTER(second, {1}, {0, 1})
