/* Pharmacology: a response surface given as a table of monomials and their powers.
 * Unroll-sensitive. */
#include "kernel.h"

static const struct { double coefficient; uint8_t power[3]; } terms[14] = {
    {0.82, {0, 0, 0}},  {1.4, {1, 0, 0}},  {-0.6, {0, 1, 0}}, {0.33, {0, 0, 1}}, {-0.9, {2, 0, 0}},
    {0.21, {1, 1, 0}},  {0.07, {0, 2, 0}}, {-0.4, {1, 0, 1}}, {0.5, {0, 0, 2}},  {0.11, {3, 0, 0}},
    {-0.05, {2, 1, 0}}, {0.09, {1, 1, 1}}, {0.02, {0, 1, 3}}, {-0.01, {4, 0, 1}}};

static double power(double x, int exponent) {
  double result = 1;
  while (exponent-- > 0)
    result *= x;
  return result;
}

void respond(double *response, const float *const dose[3], int patients) {
  for (int i = 0; i < patients; i++) {
    double sum = 0;
    for (int t = 0; t < 14; t++) {
      double term = terms[t].coefficient;
      for (int drug = 0; drug < 3; drug++)
        term *= power(dose[drug][i], terms[t].power[drug]);
      sum += term;
    }
    response[i] = sum;
  }
}

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const float *const dose[3] = {floats, floats + 8 * n, floats + 16 * n};
  respond(out, dose, 8 * n);
}
