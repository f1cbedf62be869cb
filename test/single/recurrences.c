// Linear recurrences on integers, and a running best, are vectorized.
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s
// RUN: %as_clang 'recurrences = false;' -O2 %x86 %s
// RUN: %packed --shapes linear best --count 12 --per-file 12 | FileCheck %s --check-prefix=SAME
// SAME: aarch64: 12 passed, 0 failed
typedef unsigned char u8;

unsigned hash(const u8 *text, int length) {
  unsigned h = 5381;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized as a linear recurrence
  for (int i = 0; i < length; i++)
    h = h * 33 + text[i];
  return h;
}

unsigned not_linear(const u8 *text, int length) {
  unsigned h = 5381;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{(not )?}}unrolled
  for (int i = 0; i < length; i++)
    h = h * 33 ^ text[i];
  return h;
}

void prefix_sums(u8 *row, int length) {
  u8 sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized as a linear recurrence
  for (int i = 0; i < length; i++)
    row[i] = sum += row[i];
}

int place_of_least(const float *keys, int count, float least) {
  int at = -1;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized with a running best in each lane
  for (int i = 0; i < count; i++)
    if (keys[i] < least)
      least = keys[i], at = i;
  return at;
}

// After a NaN, this takes whatever comes next.
float takes_nans(const float *keys, int count, float least) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{(not )?}}unrolled
  for (int i = 0; i < count; i++)
    least = least < keys[i] ? least : keys[i];
  return least;
}
