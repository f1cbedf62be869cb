/* Genomics: finds the first enzyme whose site, a string with wildcards, matches.
 * Unroll-sensitive. */
#include "kernel.h"

static const char *const sites[] = {"GAATTC", "GGATCC", "GCNGC",  "CCNNGG",
                                    "GATC",   "GANTC",  "AAGCTT", "GCCNNNNNGGC"};

static int base_code(char letter) { return letter >> 1 & 3; }

static int matches(const uint8_t *bases, const char *site) {
  for (int i = 0; site[i]; i++)
    if (site[i] != 'N' && (bases[i] & 3) != base_code(site[i]))
      return 0;
  return 1;
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint8_t *bases = bytes;
  uint8_t *enzyme = out;
  for (int at = 0; at < 16 * n; at++) {
    enzyme[at] = 0;
    for (size_t s = 0; s < sizeof sites / sizeof *sites; s++)
      if (matches(bases + at, sites[s])) {
        enzyme[at] = s + 1;
        break;
      }
  }
}
