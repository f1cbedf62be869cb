/* A workload made of several kernels or nests, which prints a checksum for each. Given a number of
 * rounds, it lets them take turns instead, and prints each one's best time per call in seconds. */
#include "program.h"
#include "../kernels/kernel.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { N = 64, SKEW = 1344, FLOATS = (KERNEL_BYTES + SKEW) / sizeof(float), MOST_ENTRIES = 4096 };

static _Alignas(64) unsigned char bytes[KERNEL_BYTES + SKEW];
static _Alignas(64) float floats[FLOATS];

/* Room for a kernel's output, or for the three matrices of a nest. */
static size_t doubles_for(const struct entry *entry) {
  return entry->nest ? 3 * (size_t)*entry->size * *entry->size : KERNEL_BYTES / sizeof(double);
}

static double seconds_per_call(const struct entry *entry, double *data) {
  size_t count = doubles_for(entry);
  for (size_t i = 0; i < count; i++)
    data[i] = 1 + (double)(int)(i * 40503 % 65536) / 65536;
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (long i = 0; i < entry->calls; i++)
    if (entry->nest)
      entry->nest(*entry->size, data, data + count / 3, data + 2 * count / 3);
    else
      entry->kernel(data, bytes, floats, N);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec)) /
         (double)entry->calls;
}

static void work(double *data) {
  for (const struct entry *entry = entries; entry->name; entry++) {
    seconds_per_call(entry, data);
    uint64_t sum = 0, word;
    for (size_t i = 0, count = doubles_for(entry); i < count; i++)
      sum = sum * 33 + *(uint64_t *)memcpy(&word, &data[i], sizeof word);
    printf("%s %llx\n", entry->name, (unsigned long long)sum);
  }
}

static void measure(double *data, long rounds) {
  static double best[MOST_ENTRIES];
  for (long round = 0; round < rounds; round++)
    for (size_t i = 0; entries[i].name && i < MOST_ENTRIES; i++) {
      double seconds = seconds_per_call(&entries[i], data);
      best[i] = round && best[i] < seconds ? best[i] : seconds;
    }
  for (size_t i = 0; entries[i].name && i < MOST_ENTRIES; i++)
    printf("%s %g\n", entries[i].name, best[i]);
}

int main(int argc, char **argv) {
  unsigned short seed[3] = {1, 2, 3};
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (unsigned char)(nrand48(seed) >> 8);
  for (size_t i = 0; i < FLOATS; i++)
    floats[i] = (float)(2 * erand48(seed) - 1);
  size_t most = 0;
  for (const struct entry *entry = entries; entry->name; entry++)
    most = doubles_for(entry) > most ? doubles_for(entry) : most;
  double *data = aligned_alloc(64, (most / 8 + 1) * 64);
  if (!data)
    return 1;
  if (argc > 1)
    measure(data, strtol(argv[1], NULL, 10));
  else
    work(data);
  free(data);
  return 0;
}
