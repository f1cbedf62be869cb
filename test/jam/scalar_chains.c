// Chains of integers stay in the scalar registers that the estimate chose for them.
// RUN: uclang -O3 %x86 -march=x86-64-v3 -S -o %t.s -Rpass=uclang %s 2>&1 | FileCheck %s
// RUN: not grep 'ymm\|annotation' %t.s

void tags(unsigned *tags, const unsigned *words, long count, long length, unsigned key) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 4 and jammed, in scalar registers
  for (long i = 0; i < count; i++) {
    unsigned long tag = 0;
    for (long k = 0; k < length; k++) {
      tag = tag * key + words[i * length + k];
      tag = (tag & 0x7fffffff) + (tag >> 31);
      tag = (tag & 0x7fffffff) + (tag >> 31);
    }
    tags[i] = tag;
  }
}
