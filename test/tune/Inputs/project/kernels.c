#include "kernels.h"

void alpha(void) {
  for (int i = 0; i < TRIPS; i++)
    step(i);
}

void beta(void) {
  for (int i = 0; i < TRIPS; i++)
    step(i + 1);
}

void delta(void) {
  for (int i = 0; i < TRIPS; i++)
    step(i + 2);
}
