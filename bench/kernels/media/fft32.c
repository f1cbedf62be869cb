/* DSP: a radix-2 transform of fixed size on a local array, with tables of twiddles and reversed indices.
 * Unroll-sensitive. */
#include "kernel.h"

static const float cosines[16] = {
  1.0f, 0.9807853f, 0.9238795f, 0.8314696f, 0.7071068f, 0.5555702f,
  0.3826834f, 0.1950903f, 0.0f, -0.1950903f, -0.3826834f, -0.5555702f,
  -0.7071068f, -0.8314696f, -0.9238795f, -0.9807853f,
};
static const float sines[16] = {
  0.0f, -0.1950903f, -0.3826834f, -0.5555702f, -0.7071068f, -0.8314696f,
  -0.9238795f, -0.9807853f, -1.0f, -0.9807853f, -0.9238795f, -0.8314696f,
  -0.7071068f, -0.5555702f, -0.3826834f, -0.1950903f,
};
static const uint8_t reversed[32] = {
  0, 16, 8, 24, 4, 20, 12, 28, 2, 18, 10, 26, 6, 22, 14, 30,
  1, 17, 9, 25, 5, 21, 13, 29, 3, 19, 11, 27, 7, 23, 15, 31,
};

void transform(float *restrict y, const float *restrict x) {
  float re[32], im[32];
  for (int i = 0; i < 32; i++)
    re[i] = x[2 * reversed[i]], im[i] = x[2 * reversed[i] + 1];
  for (int span = 1; span < 32; span *= 2)
    for (int start = 0; start < 32; start += 2 * span)
      for (int j = 0; j < span; j++) {
        int a = start + j, b = a + span, w = j * (16 / span);
        float tr = re[b] * cosines[w] - im[b] * sines[w], ti = re[b] * sines[w] + im[b] * cosines[w];
        re[b] = re[a] - tr, im[b] = im[a] - ti;
        re[a] += tr, im[a] += ti;
      }
  for (int i = 0; i < 32; i++)
    y[2 * i] = re[i], y[2 * i + 1] = im[i];
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  for (int i = 0; i < n; i++)
    transform((float *)out + 64 * i, floats + 64 * i);
}
