// Where the source is the obstacle, the verdict names the change, and that change works.
// RUN: uclang %x86 -O2 %verdicts -fsave-optimization-record -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: uclang %x86 -O2 %verdicts -DCHANGED -c %s -o %t.changed.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHANGED --implicit-check-not=would
// RUN: FileCheck %s --check-prefix=RECORD < %t.opt.yaml

// Looking for such changes leaves the code alone.
// RUN: uclang %x86 -O2 %verdicts -c %s -o %t.advised.o && uclang %x86 -O2 -c %s -o %t.silent.o
// RUN: cmp %t.advised.o %t.silent.o

#ifdef CHANGED
#define CONST const
#define RESTRICT restrict
#define USUALLY_FOUR _Pragma("uclang loop trips(4)")
#else
#define CONST
#define RESTRICT
#define USUALLY_FOUR
#endif

CONST int taps[256] = {1, [9] = 2, [20] = 4, [31] = 1, [140] = 8, [255] = 4};
int tuned[256] = {1, [9] = 2, [20] = 4, [31] = 1, [140] = 8, [255] = 4};

int filter(const int *x) {
  int sum = 0;
  // CHECK: :[[@LINE+4]]:3: remark: {{.*}}; making 'taps' const would let it unroll (estimated {{[0-9.]+}}x the speed) [-R
  // CHANGED: :[[@LINE+3]]:3: remark: unrolled completely (256 iterations): 256 loads from 'taps'
  // RECORD: Remedy: 'making ''taps'' const'
  // RECORD-NEXT: RemedySpeedup:
  for (int i = 0; i < 256; i++)
    sum += x[i] * taps[i];
  return sum;
}

// A table that the file writes to cannot be const.
int adapt(const int *x, int at) {
  int sum = 0;
  tuned[at]++;
  // CHECK: :[[@LINE+1]]:3: remark: vectorized {{[^;]*$}}
  for (int i = 0; i < 256; i++)
    sum += x[i] * tuned[i];
  return sum;
}

void smooth(float *restrict samples, float *restrict states, int length, int stages) {
  for (int i = 1; i < length; i++) {
    float value = samples[i] - samples[i - 1];
    USUALLY_FOUR
    // CHECK: :[[@LINE+3]]:5: remark: {{.*}}; if it is short, listing its usual counts in trips would pay (estimated {{[0-9.]+}}x for 4) [-R
    // CHANGED: :[[@LINE+2]]:5: remark: {{.*}}copied for trips = [4]
    // RECORD: Remedy: listing its usual counts in trips
    for (int stage = 0; stage < stages; stage++)
      value = states[stage] += value;
    samples[i] = value;
  }
}

struct image {
  int size;
};

void invert(const struct image *image, unsigned char *RESTRICT pixels) {
  // CHECK: :[[@LINE+3]]:3: remark: not unrolled: its trip count cannot be computed before it starts; a store may change where it ends, which restrict or
  // CHANGED: :[[@LINE+2]]:3: remark: vectorized
  // RECORD: Remedy: restrict or a local copy of its bound
  for (int i = 0; i < image->size; i++)
    pixels[i] = ~pixels[i];
}

// restrict does nothing for a loop that looks for its end.
void erase(const struct image *image, unsigned char *pixels) {
  // CHECK: :[[@LINE+1]]:3: remark: not unrolled: its trip count cannot be computed before it starts [-R
  while (*pixels < image->size)
    *pixels++ = 0;
}
