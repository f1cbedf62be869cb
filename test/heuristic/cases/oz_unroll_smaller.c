// Unrolling both loops is smaller than keeping either.
// RUN: uclang -Oz %a64 -c %s -o %t.o && %sizes %t.o splat4=36
typedef float v4 __attribute__((vector_size(16)));
void splat4(v4 *dst, const float *src) {
  float t[4];
  for (int i = 0; i < 4; i++) t[i] = src[i];
  for (int i = 0; i < 4; i++) dst[i] = (v4){t[i], t[i], t[i], t[i]};
}
