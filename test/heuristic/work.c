// A plan that LLVM would take too long over is given up, on either side of each bound.
// RUN: uclang -O2 %x86 %explain %s 2>&1 | FileCheck %s
#define K4(f, i) f(i), f(i + 1), f(i + 2), f(i + 3)
#define K16(f, i) K4(f, i), K4(f, i + 4), K4(f, i + 8), K4(f, i + 12)
#define K64(f, i) K16(f, i), K16(f, i + 16), K16(f, i + 32), K16(f, i + 48)
#define K256(f, i) K64(f, i), K64(f, i + 64), K64(f, i + 128), K64(f, i + 192)
#define K1024(f) K256(f, 0), K256(f, 256), K256(f, 512), K256(f, 768)
#define BIT(i) ((i) * 2654435761u >> 13 & 1)
#define KEY(i) ((i) * 0x9e3779b97f4a7c15ull)
static const unsigned char mask[] = {K1024(BIT)};
static const unsigned long long keys[] = {K1024(KEY)};

#define MASKED_SUM(length)                                                                         \
  int masked_sum_##length(const int *x) {                                                          \
    int sum = 0;                                                                                   \
    for (int i = 0; i < length; i++)                                                               \
      sum += mask[i] * x[i];                                                                       \
    return sum;                                                                                    \
  }
// CHECK: :[[@LINE+1]]:1: remark: {{.*}}estimated {{.*}}x the speed
MASKED_SUM(250)
// CHECK: :[[@LINE+1]]:1: remark: {{.*}}would take too long to try
MASKED_SUM(1000)

#define FIND(length)                                                                               \
  int find_##length(unsigned long long key) {                                                      \
    for (int i = 0; i < length; i++)                                                               \
      if (keys[i] == key)                                                                          \
        return i;                                                                                  \
    return -1;                                                                                     \
  }
// CHECK: :[[@LINE+1]]:1: remark: {{.*}}estimated {{.*}}x the speed
FIND(100)
// CHECK: :[[@LINE+1]]:1: remark: {{.*}}would take too long to try
FIND(700)
