// A search tests its bound once for several steps, and a short number is divided in straight code.
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s
// RUN: %as_clang 'early_exits = false;' -O2 %x86 %s
// RUN: %packed --shapes searches --count 12 --per-file 12 | FileCheck %s --check-prefix=SAME
// SAME: aarch64: 12 passed, 0 failed
typedef unsigned char u8;

long find(const int *keys, long count, int key) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: unrolled by 4, with one test of its bound
  for (long i = 0; i < count; i += 2)
    if (keys[i] == key)
      return i;
  return -1;
}

u8 *few_digits(u8 *end, unsigned short number) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: unrolled for the 5 digits that its number can have
  do
    *--end = number % 10;
  while (number /= 10);
  return end;
}

u8 *many_digits(u8 *end, unsigned long number) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: not unrolled
  do
    *--end = number % 10;
  while (number /= 10);
  return end;
}
