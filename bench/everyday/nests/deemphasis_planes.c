/* A saturating fixed-point recursion on each channel. Channels are behind pointers. */
#include "kernel.h"
#include "trips.h"

struct filter {
  unsigned channels;
  int16_t pole, memory[8];
};

static inline int16_t step(int16_t x, int16_t last, int16_t pole) {
  int32_t y = x + ((last * pole + 16384) >> 15);
  return y < -32768 ? -32768 : y > 32767 ? 32767 : y;
}

__attribute__((noinline)) void deemphasize(struct filter *f, int16_t *const *out,
                                           const int16_t *const *in, size_t count) {
  int16_t pole = f->pole;
  unsigned c = 0;
#ifdef BY_HAND /* Eight channels in the lanes of one vector. */
  typedef int16_t Samples __attribute__((vector_size(16), aligned(2)));
  typedef int32_t Wide __attribute__((vector_size(32)));
  if (f->channels == 8) {
    Wide last = __builtin_convertvector(*(Samples *)f->memory, Wide);
    for (size_t i = 0; i < count; i++) {
      Samples x = {in[0][i], in[1][i], in[2][i], in[3][i], in[4][i], in[5][i], in[6][i], in[7][i]};
      last = __builtin_convertvector(x, Wide) + ((last * pole + 16384) >> 15);
      last = __builtin_elementwise_max(last, (Wide){0} - 32768);
      last = __builtin_elementwise_min(last, (Wide){0} + 32767);
      Samples y = __builtin_convertvector(last, Samples);
      for (int l = 0; l < 8; l++)
        out[l][i] = y[l];
    }
    *(Samples *)f->memory = __builtin_convertvector(last, Samples);
    return;
  }
#endif
  for (; c < f->channels; c++) {
    int16_t last = f->memory[c];
    for (size_t i = 0; i < count; i++)
      out[c][i] = last = step(in[c][i], last, pole);
    f->memory[c] = last;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const int16_t *from[8];
  int16_t *to[8];
  for (int c = 0; c < 8; c++)
    from[c] = (const int16_t *)bytes + 500 * c, to[c] = (int16_t *)out + 500 * c;
  deemphasize(&(struct filter){outer_trips(n / 8), 440 * n, {0}}, to, from,
              inner_trips(7 * n + 32));
}
