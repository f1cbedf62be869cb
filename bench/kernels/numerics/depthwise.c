/* ML: a 5x5 depthwise convolution over channels, with run-time weights and sizes.
 * Unroll-sensitive. */
#include "kernel.h"

void convolve(float *restrict y, const float *x, const float *w, int width, int channels) {
  for (int p = 0; p < width; p++)
    for (int c = 0; c < channels; c++) {
      float sum = 0;
      for (int ky = 0; ky < 5; ky++)
        for (int kx = 0; kx < 5; kx++)
          sum += x[(ky * (width + 4) + p + kx) * channels + c] * w[(5 * ky + kx) * channels + c];
      y[p * channels + c] = sum > 0 ? sum : 0;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  convolve(out, floats, floats + 12000, n / 4, n);
}
