// A loop that fills a local array is unrolled together with those that read it, if they wait on
// their own results.
// RUN: uclang -O2 %x86 -c -o %t.o -Rpass=uclang %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %x86 -c -o %t.o -Rpass-analysis=uclang -DPASSED_ON %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=APART
// RUN: %packed --shapes schedules --count 6 --per-file 6 | FileCheck %s --check-prefix=SAME
// APART: estimate for 64 iterations
// APART-NOT: , unroll line
// SAME: aarch64: 6 passed, 0 failed
#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))
void load(unsigned *w, const unsigned *block);

void compress(unsigned *state, const unsigned *block) {
  unsigned w[80], a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
#ifdef PASSED_ON
  load(w, block);
#else
  __builtin_memcpy(w, block, 16 * sizeof *w);
#endif
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (64 iterations){{.*}}x the speed
  for (int i = 16; i < 80; i++)
    w[i] = ROTATE(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (80 iterations)
  for (int i = 0; i < 80; i++) {
    unsigned t = ROTATE(a, 5) + (b ^ c ^ d) + e + w[i];
    e = d, d = c, c = ROTATE(b, 30), b = a, a = t;
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
}
