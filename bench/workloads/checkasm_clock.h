/* What dav1d's checkasm lacks when assembly is off: a clock, a prototype, and two routines that
 * it names but does not call. */
#include <stdint.h>
#include <time.h>

static inline uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}
#define readtime nanoseconds

void checkasm_simd_warmup(void);
__attribute__((weak)) void checkasm_warmup_avx2(void), checkasm_warmup_avx512(void);
