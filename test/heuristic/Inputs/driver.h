/* Random input, and a checksum of output, for programs that are run against clang's. */
#include <stdint.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline))

static int in[4096], out[4096];

static void fill_input(void) {
  uint32_t state = 1;
  for (int i = 0; i < 4096; i++)
    in[i] = (int)((state = state * 1664525 + 1013904223) >> 20) - 2048;
}

static void show(const char *name, unsigned long long result) {
  for (int i = 0; i < 4096; i++)
    result = result * 31 + (unsigned)out[i];
  printf("%s %llx\n", name, result);
}
