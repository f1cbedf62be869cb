/* Mixes interleaved channels down by a constant layout. */
#include "by_hand.h"
#include "kernel.h"

struct layout { int inputs, outputs; int16_t gain[2][6]; };

static const struct layout surround = {6, 2, {{256, 0, 181, 0, 181, 0}, {0, 256, 181, 0, 0, 181}}};
static const struct layout stereo = {2, 1, {{128, 128}}};

ROUTINE void mix(int32_t *y, const int16_t *x, int frames, const struct layout *layout) {
  for (int f = 0; f < frames; f++)
    UNROLL for (int o = 0; o < layout->outputs; o++) {
      int32_t sum = 0;
      UNROLL for (int i = 0; i < layout->inputs; i++)
        sum += layout->gain[o][i] * x[f * layout->inputs + i];
      y[f * layout->outputs + o] = sum;
    }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  mix(out, bytes, 16 * n, &surround);
  mix((int32_t *)out + 32 * n, bytes, 16 * n, &stereo);
}
