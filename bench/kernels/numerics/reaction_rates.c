/* Chemistry: mass-action kinetics over a table of reactions, in every grid cell.
 * Unroll-sensitive. */
#include "kernel.h"

enum { O, O2, O3, NO, NO2, NO3, N2O5, SPECIES, NONE = -1 };
static const struct reaction { double rate; int from[2], to[2]; } reactions[] = {
    {0.012, {O2, NONE}, {O, O}},     {6.1, {O, O2}, {O3, NONE}},
    {0.45, {O3, NONE}, {O, O2}},     {0.08, {O, O3}, {O2, O2}},
    {1.8, {NO, O3}, {NO2, O2}},      {0.9, {NO2, NONE}, {NO, O}},
    {9.7, {NO2, O}, {NO, O2}},       {0.03, {NO2, O3}, {NO3, O2}},
    {2.6, {NO3, NO}, {NO2, NO2}},    {1.2, {NO3, NO2}, {N2O5, NONE}},
    {0.05, {N2O5, NONE}, {NO3, NO2}}, {0.2, {NO3, NONE}, {NO2, O}},
};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  double *change = out;
  int cells = 8 * n;
  for (int cell = 0; cell < cells; cell++) {
    double c[SPECIES], dc[SPECIES] = {0};
    for (int s = 0; s < SPECIES; s++)
      c[s] = 1 + floats[s * cells + cell];
    for (size_t i = 0; i < sizeof reactions / sizeof *reactions; i++) {
      const struct reaction *r = &reactions[i];
      double flux = r->rate;
      for (int j = 0; j < 2 && r->from[j] != NONE; j++)
        flux *= c[r->from[j]];
      for (int j = 0; j < 2; j++) {
        if (r->from[j] != NONE)
          dc[r->from[j]] -= flux;
        if (r->to[j] != NONE)
          dc[r->to[j]] += flux;
      }
    }
    for (int s = 0; s < SPECIES; s++)
      change[s * cells + cell] = dc[s];
  }
}
