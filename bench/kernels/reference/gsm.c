/* libgsm's GSM 06.10 speech encoder. */
#include "kernel.h"

#define SASR
#define NDEBUG
#define NeedFunctionPrototypes 1
#include <../src/add.c>
#include <../src/code.c>
#include <../src/gsm_encode.c>
#include <../src/long_term.c>
#include <../src/lpc.c>
#include <../src/preprocess.c>
#include <../src/rpe.c>
#include <../src/short_term.c>
#include <../src/table.c>

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  struct gsm_state state = {.nrp = 40};
  for (int frame = 0; frame < n / 8; frame++)
    gsm_encode(&state, (gsm_signal *)bytes + 160 * frame, (gsm_byte *)out + 33 * frame);
}
