// The tap loop stays rolled, and the tile in registers.
// LLVM 19 unrolls it only after the vectorizer, too late for a trial of the rolled loop.
// UNSUPPORTED: llvm-19
// RUN: uclang -O3 %x86 -S %s -o - | FileCheck %s --implicit-check-not=Spill
// RUN: uclang -O3 %x86 -c %s -o %t.o && %sizes %t.o conv_tile=150
// CHECK: conv_tile:
typedef float v4 __attribute__((vector_size(16)));
void conv_tile(v4 *restrict out, const v4 *restrict in, const v4 *restrict w, int n) {
  for (int p = 0; p < n; p++, in += 4, out += 4) {
    v4 a0 = {0}, a1 = {0}, a2 = {0}, a3 = {0};
    for (int k = 0; k < 16; k++) {
      a0 += in[k] * w[k]; a1 += in[k + 1] * w[k];
      a2 += in[k + 2] * w[k]; a3 += in[k + 3] * w[k];
    }
    out[0] = a0; out[1] = a1; out[2] = a2; out[3] = a3;
  }
}
