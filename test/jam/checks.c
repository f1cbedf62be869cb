// Nests whose run-time checks must fail, at once or part of the way through.
// RUN: uclang -O2 %x86 %explain %s 2>&1 | FileCheck %s
// RUN: %same_results -O2 -ffp-contract=off %s
// RUN: TARGETS=x86-64-v3 %same_results -O3 -fno-strict-aliasing -fwrapv %s
#include <stdio.h>
#include <sys/mman.h>
#define NEST __attribute__((noinline))

NEST void wraps(unsigned *y, const unsigned char *x, unsigned from, unsigned n, unsigned m) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed
  for (unsigned i = 0; i < n; i++) {
    unsigned hash = 0;
    for (unsigned k = 0; k < m; k++)
      hash = hash * 31 + x[from + i + k];
    y[i] = hash;
  }
}

struct sizes {
  unsigned outer, inner;
};

NEST void overwrites_sizes(unsigned *y, const unsigned *x, const struct sizes *s) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed
  for (unsigned i = 0; i < s->outer; i++) {
    unsigned hash = 0;
    for (unsigned k = 0; k < s->inner; k++)
      hash = hash * 31 + x[i + k];
    y[i] = hash % 50 + 150;
  }
}

struct taps {
  const float *at;
  int count;
};

// Without taps, neither the structure's pointer nor the input may be followed.
NEST void guarded(float *y, const float *x, const struct taps *const *t, int count, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed
  for (int i = 0; i < n; i++) {
    float sum = 1;
    for (int k = 0; k < count; k++)
      sum += (*t)->at[k] * x[i + k];
    y[i] = sum;
  }
}

// What one lane loads here is what the lane before has stored.
NEST void lattice(short *y, short *state, const short *gains, int n, int order) {
#pragma uclang loop unroll_and_jam(4)
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 4 and jammed
  for (int i = 0; i < n; i++) {
    short forward = y[i], backward = forward;
    for (int k = 0; k < order; k++) {
      short delayed = state[k];
      state[k] = backward;
      backward = delayed + (gains[k] * forward >> 9);
      forward += gains[k] * delayed >> 9;
    }
    y[i] = forward;
  }
}

static unsigned in[1000], out[1000];

static void show(void) {
  unsigned hash = 0;
  for (int i = 0; i < 1000; i++)
    hash = hash * 33 + out[i];
  printf("%x\n", hash);
}

int main(void) {
  for (unsigned i = 0; i < 1000; i++)
    in[i] = i * i * 2654435761u;
  // Only the two ends of 4 GiB are there, and nothing lies behind them.
  unsigned char *space = mmap(0, (1ul << 32) + 65536, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  unsigned char *last = space + (1ul << 32) - 65536;
  if (mprotect(space, 65536, PROT_READ | PROT_WRITE) || mprotect(last, 65536, PROT_READ | PROT_WRITE))
    return 1;
  for (int i = 0; i < 65536; i++)
    space[i] = i * 7, last[i] = i * 13 + 1;
  for (volatile unsigned back = 0; back < 300; back += 13)
    wraps(out, space, -back, 200, 40), show();
  for (volatile int at = 0; at < 220; at += 11) {
    out[at] = 200, out[at + 1] = 30;
    overwrites_sizes(out, in, (const struct sizes *)(out + at)), show();
  }
  static float y[200];
  volatile int none = 0;
  guarded(y, 0, 0, none, 200);
  printf("%a\n", y[199]);
  for (volatile int order = 1; order < 12; order++) {
    static short signal[99], state[12], gains[12] = {90, -300, 211, 17, -5, 400, 63, -77, 8, 150, -99};
    for (int i = 0; i < 99; i++)
      signal[i] = in[i] >> 20;
    lattice(signal, state, gains, 99, order);
    printf("%d %d %d\n", signal[97], signal[98], state[order - 1]);
  }
}
