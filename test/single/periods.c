// Counters that wrap are vectorized or unrolled by their period, or the loop is split at the wrap.
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s
// RUN: %as_clang 'periods = false;' -O2 %x86 %s
// RUN: %packed --shapes wrapping --count 12 --per-file 12 | FileCheck %s --check-prefix=SAME
// SAME: aarch64: 12 passed, 0 failed
typedef unsigned char u8;

void phase(u8 *to, const u8 *key, long size, int at) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized with its repeating values hoisted
  for (long i = 0; i < size; i++) {
    to[i] ^= key[at];
    if (++at == 4)
      at = 0;
  }
}

void by_test(int *to, const int *ring, int capacity, int head, int count) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: split into runs where its index wraps
  for (int i = 0; i < count; i++) {
    to[i] = ring[head];
    if (++head >= capacity)
      head = 0;
  }
}

void by_remainder(int *to, const int *ring, int capacity, int head, int count) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: split into runs where its index wraps
  for (int i = 0; i < count; i++)
    to[i] = ring[(head + i) % capacity];
}

void fields(u8 *to, const u8 *from, unsigned long count, unsigned width) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: unrolled by 8, after which its bit offsets repeat
  for (unsigned long i = 0; i < count; i++)
    to[i] = from[i * width / 8] >> i * width % 8;
}
