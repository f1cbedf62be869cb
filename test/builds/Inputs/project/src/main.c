#include "repeat.h"

static volatile int sum, rounds = 11;

__attribute__((noinline)) void tick(int i) { sum += i; }

int main(void) {
  work(rounds);
  return sum != 55;
}
