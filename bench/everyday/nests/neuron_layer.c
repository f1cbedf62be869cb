/* A network whose neurons are structs: a weighted sum of one member, then a clamp. */
#include "kernel.h"
#include "trips.h"

struct neuron {
  float sum, value, steepness;
};
struct layer {
  struct neuron *first, *end;
  const float *weights;
};

static inline void activate(struct neuron *neuron, float sum) {
  neuron->sum = sum *= neuron->steepness;
  neuron->value = sum < -1 ? -1 : sum > 1 ? 1 : sum;
}

__attribute__((noinline)) void propagate(const struct layer *layer, const struct layer *below) {
  unsigned inputs = below->end - below->first;
  const float *weights = layer->weights;
  struct neuron *neuron = layer->first;
#ifdef BY_HAND /* Eight neurons share each input. */
  for (; layer->end - neuron >= 8; weights += 8 * inputs) {
    float sum[8] = {0};
    for (size_t i = 0; i != inputs; i++)
#pragma unroll
      for (size_t l = 0; l < 8; l++)
        sum[l] += weights[l * inputs + i] * below->first[i].value;
    for (int l = 0; l < 8; l++)
      activate(neuron++, sum[l]);
  }
#endif
  for (; neuron != layer->end; neuron++, weights += inputs) {
    float sum = 0;
    for (unsigned i = 0; i != inputs; i++)
      sum += weights[i] * below->first[i].value;
    activate(neuron, sum);
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct neuron *neurons = out, *inputs = (struct neuron *)floats;
  int count = outer_trips(n - 15);
  for (int i = 0; i < count; i++)
    neurons[i].steepness = 0.5f;
  propagate(&(struct layer){neurons, neurons + count, floats + 8 * n},
            &(struct layer){inputs, inputs + inner_trips(2 * n + 1), 0});
}
