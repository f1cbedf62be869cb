/* Prints a kernel's output checksum and its best time per call in nanoseconds.
 * With one argument it makes one call and prints the checksum alone. Two arguments are the outer
 * and inner trip counts of trips.h. */
#include "kernel.h"
#include "trips.h"
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The odd padding keeps the three buffers from aliasing in the cache. */
static struct {
  _Alignas(64) unsigned char bytes[KERNEL_BYTES + 1344];
  _Alignas(64) float floats[(KERNEL_BYTES + 1344) / sizeof(float)];
  _Alignas(64) unsigned char out[KERNEL_BYTES];
} data;

static double now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

static double time_calls(long calls) {
  double start = now_ns();
  for (long i = 0; i < calls; i++)
    kernel(data.out, data.bytes, data.floats, 64);
  return now_ns() - start;
}

/* These two stay out of line so that instruction traces can leave them out by name. */
__attribute__((noinline)) static void fill_inputs(void) {
  uint64_t state = 0x9e3779b97f4a7c15u;
  for (size_t i = 0; i < KERNEL_BYTES; i++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    data.bytes[i] = state >> 56;
    data.floats[i / sizeof(float)] = (float)(int16_t)(state >> 32) / 32768;
  }
}

__attribute__((noinline)) static uint64_t output_checksum(void) {
  uint64_t sum = 0;
  for (size_t i = 0; i < KERNEL_BYTES; i++)
    sum = (sum ^ data.out[i]) * 0x100000001b3u;
  return sum;
}

int main(int argc, char **argv) {
  if (argc == 3) {
    forced_outer_trips = (int)strtol(argv[1], NULL, 10);
    forced_inner_trips = (int)strtol(argv[2], NULL, 10);
  }
  fill_inputs();
  kernel(data.out, data.bytes, data.floats, 64);
  uint64_t sum = output_checksum();
  if (argc == 2)
    return printf("%016llx\n", (unsigned long long)sum) < 0;

  long calls = 1;
  while (time_calls(calls) < 5e5)
    calls *= 2;
  double best = time_calls(calls);
  for (int round = 0; round < 12; round++) {
    double elapsed = time_calls(calls);
    if (elapsed < best)
      best = elapsed;
  }
  return printf("%016llx %.1f\n", (unsigned long long)sum, best / (double)calls) < 0;
}
