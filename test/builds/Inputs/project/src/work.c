#include "repeat.h"

void work(int n) {
  for (int i = 0; i < n; i++)
    tick(i);
}
