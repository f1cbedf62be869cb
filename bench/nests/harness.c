/* Runs one nest on fresh inputs. Prints a checksum of all three arrays, and its least time. */
#include "nest.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The kernel is repeated until it has run for this many seconds. */
static const double ENOUGH = 0.02;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void fill(double *data, size_t count) {
  uint32_t state = 1;
  for (size_t i = 0; i < count; i++) {
    state = state * 1664525 + 1013904223;
    data[i] = 1 + state / 4294967296.0;
  }
}

static uint64_t checksum(const double *data, size_t count) {
  uint64_t sum = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t bits;
    memcpy(&bits, &data[i], sizeof bits);
    sum = sum * 1099511628211 + bits;
  }
  return sum;
}

int main(void) {
  const size_t count = (size_t)size * size;
  double *data = aligned_alloc(64, (3 * count * sizeof *data + 63) / 64 * 64);
  if (!data)
    return 1;
  double least = 1e9, total = 0;
  while (total < ENOUGH) {
    fill(data, 3 * count);
    const double start = now();
    kernel(size, data, data + count, data + 2 * count);
    const double time = now() - start;
    least = time < least ? time : least;
    total += time;
  }
  printf("%016" PRIx64 " %.9f\n", checksum(data, 3 * count), least);
  free(data);
}
