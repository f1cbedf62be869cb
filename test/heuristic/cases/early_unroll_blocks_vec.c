// Left to the vectorizer, the branch becomes a mask.
// RUN: uclang -O3 %x86 -march=x86-64-v3 -c %s -o %t.o && %sizes %t.o gate16=64
void gate16(float *restrict out, const float *restrict in) {
  for (int i = 0; i < 16; i++)
    if (in[i] > 0.25f) out[i] = in[i] * out[i];
}
