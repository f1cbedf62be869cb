/* Logistics: constant items around a long run-time loop, which copies would only repeat.
 * Unrolling should lose or gain nothing. */
#include "kernel.h"

static const struct { int weight, value; } items[20] = {
    {23, 92}, {31, 57}, {29, 49}, {44, 68}, {53, 60}, {38, 43}, {63, 67}, {85, 84}, {89, 87}, {82, 72},
    {12, 24}, {17, 33}, {71, 95}, {47, 51}, {59, 77}, {35, 41}, {26, 38}, {94, 99}, {19, 20}, {66, 81}};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  int capacity = 8 * n, *best = out, *next = best + capacity;
  for (int c = 0; c < capacity; c++)
    best[c] = ((const uint8_t *)bytes)[c] & 7;
  for (int i = 0; i < 20; i++) {
    for (int c = 0; c < capacity; c++) {
      int with = c >= items[i].weight ? best[c - items[i].weight] + items[i].value : 0;
      next[c] = with > best[c] ? with : best[c];
    }
    int *spare = best;
    best = next;
    next = spare;
  }
}
