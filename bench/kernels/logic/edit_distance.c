/* Record linkage: Levenshtein distance of 40-letter keys, a long serial recurrence.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

enum { LENGTH = 40 };

static int smaller(int a, int b) { return a < b ? a : b; }

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  int *distance = out;
  for (int pair = 0; pair < n / 8; pair++) {
    const uint8_t *a = (const uint8_t *)bytes + 2 * pair * LENGTH, *b = a + LENGTH;
    int row[LENGTH + 1];
    for (int j = 0; j <= LENGTH; j++)
      row[j] = j;
    for (int i = 1; i <= LENGTH; i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= LENGTH; j++) {
        int replace = diagonal + (((a[i - 1] ^ b[j - 1]) & 3) != 0);
        diagonal = row[j];
        row[j] = smaller(replace, smaller(row[j], row[j - 1]) + 1);
      }
    }
    distance[pair] = row[LENGTH];
  }
}
