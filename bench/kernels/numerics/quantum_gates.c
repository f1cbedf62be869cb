/* Quantum simulation: a fixed circuit on three qubits, over a local state vector.
 * Unroll-sensitive. */
#include "kernel.h"

enum gate { H, X, Z, CNOT };
static const struct { enum gate gate; int target, control; } circuit[] = {
    {H, 0, 0}, {CNOT, 1, 0}, {CNOT, 2, 1}, {Z, 2, 0}, {H, 1, 0}, {X, 0, 0}, {CNOT, 0, 2}, {H, 2, 0}};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  float *result = out;
  for (int shot = 0; shot < 4 * n; shot++) {
    float amplitude[8];
    for (int i = 0; i < 8; i++)
      amplitude[i] = floats[8 * shot + i];
    for (size_t g = 0; g < sizeof circuit / sizeof *circuit; g++) {
      int bit = 1 << circuit[g].target;
      for (int i = 0; i < 8; i++) {
        if (i & bit || (circuit[g].gate == CNOT && !(i >> circuit[g].control & 1)))
          continue;
        float zero = amplitude[i], one = amplitude[i | bit];
        if (circuit[g].gate == H) {
          amplitude[i] = (zero + one) * 0.70710678f;
          amplitude[i | bit] = (zero - one) * 0.70710678f;
        } else if (circuit[g].gate == Z) {
          amplitude[i | bit] = -one;
        } else {
          amplitude[i] = one;
          amplitude[i | bit] = zero;
        }
      }
    }
    for (int i = 0; i < 8; i++)
      result[8 * shot + i] = amplitude[i];
  }
}
