// 58 of the 64 taps are zero, so the table folds away.
// RUN: uclang -O2 %x86 -c %s -o %t.o && %sizes %t.o sparse_fir=40
// RUN: uclang -O3 %x86 -c %s -o %t.o && %sizes %t.o sparse_fir=40
static const int tap[64] = {[0] = 1, [9] = -2, [31] = 4, [32] = 4, [54] = -2, [63] = 1};
int sparse_fir(const int *x) {
  int acc = 0;
  for (int i = 0; i < 64; i++) acc += tap[i] * x[i];
  return acc;
}
