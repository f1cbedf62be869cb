/* Nearly all the time goes to two inlined functions, in a child process. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned count = 10000000, sink;

static inline __attribute__((always_inline)) unsigned first(unsigned n, unsigned x) {
  for (unsigned i = 0; i < n; i++)
    x = x * x + i;
  return x;
}

static inline __attribute__((always_inline)) unsigned second(unsigned n, unsigned x) {
  for (unsigned i = 0; i < n; i++)
    x = (x ^ i) * (x >> 3 | 1);
  return x;
}

void cold(unsigned n) {
  for (unsigned i = 0; i < n; i++)
    sink = i;
}

int main(void) {
  if (fork())
    return wait(NULL) < 0;
  printf("%u\n", first(count, 1));
  printf("%u\n", second(count, 2));
  return 0;
}
