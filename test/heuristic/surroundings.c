// A trial sees what the code around its nest gives to it and takes from it.
// RUN: uclang -O2 %x86 -S %s -o - | FileCheck %s --check-prefix=CODE
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain -Rpass-analysis=uclang %s 2>&1 | FileCheck %s
// RUN: uclang -Oz %x86 %explain %s 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: uclang -O2 %x86 -DLIBRARY -ffast-math -fveclib=libmvec %explain -Rpass-analysis=uclang %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VECLIB
// RUN: uclang -O2 %x86 -DLIBRARY -ffast-math -fno-builtin -fveclib=libmvec %explain \
// RUN:   -Rpass-analysis=uclang %s 2>&1 | FileCheck %s --check-prefix=NOBUILTIN
static const int taps[8] = {3, 0, 0, 1, 0, 0, -2, 0};

#ifndef LIBRARY
// clang keeps `peak` in two vectors. Unrolled, it would be 32 scalars.
// CODE-LABEL: digest:
// CODE: pmaxub
// CODE: .Lfunc_end
unsigned char digest(const unsigned char *x, int rows) {
  unsigned char peak[32] = {0}, hash = 0;
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < 32; i++)
      peak[i] = peak[i] > x[row * 32 + i] ? peak[i] : x[row * 32 + i];
  for (int i = 0; i < 32; i++)
    hash = hash * 3 + peak[i];
  return hash;
}

// The only result is which exit was taken. Twelve copies take some 250 bytes.
_Bool printable(const unsigned char *p, unsigned size) {
  if (size > 12)
    return 0;
  // CHECK: :[[@LINE+1]]:3: remark: candidate (unroll {{.*}}), {{[23][0-9][0-9]}} bytes
  for (unsigned i = 0; i < size; i++)
    if (p[i] < 32 || p[i] > 126)
      return 0;
  return 1;
}

// At -Oz the test stays at the top, and its last run is no iteration.
int dot(const int *x) {
  int sum = 0;
  // SMALL: :[[@LINE+1]]:3: remark: unrolled completely (8 iterations)
  for (int i = 0; i < 8; i++)
    sum += taps[i] * x[i];
  return sum;
}

float settle(void) {
  float value = 1;
  // SMALL: :[[@LINE+1]]:3: remark: unrolled completely (900 iterations){{.*}}100% saved [
  for (int i = 0; i < 900; i++)
    value = value / 3.f + taps[i & 7] * 2.f;
  return value;
}
#else
float sinf(float);
void waves(float *restrict y, const int *restrict x, int n) {
  for (int t = 0; t < n; t++) {
    int sum = 0;
    // VECLIB: :[[@LINE+2]]:5: remark: candidate (unroll {{.*}} vectorized
    // NOBUILTIN-NOT: candidate (unroll {{.*}} vectorized
    for (int i = 0; i < 64; i++)
      sum += taps[i & 7] * x[t + i];
    y[t] = sinf(sum);
  }
}
#endif
