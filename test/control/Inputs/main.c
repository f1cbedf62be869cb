/* Calls each entry with many trip counts, and prints a hash of all that it did. */
#include <stdio.h>

enum { LENGTH = 256 };
extern void (*const entries[])(int);
float x[LENGTH], y[LENGTH];
static unsigned hash, hit;

void emit(int value) { hash = hash * 31 + value; }

int probe(int value) {
  emit(~value);
  return value == (int)hit;
}

int main(void) {
  for (int entry = 0; entries[entry]; entry++) {
    for (int n = 0; n < 70; n += 1 + n / 16) {
      for (int i = 0; i < LENGTH; i++) {
        x[i] = i % 17 - 8;
        y[i] = i % 5 + 0.25f;
      }
      hit = n % 15;
      entries[entry](n);
      for (int i = 0; i < LENGTH; i++)
        emit(y[i] * 4);
    }
    printf("%d %x\n", entry, hash);
  }
}
