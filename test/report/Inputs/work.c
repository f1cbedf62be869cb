/* Most time goes to line 17, then to line 20 after its inner loop, then to no loop. */
static volatile unsigned cell, two = 2;
#define EIGHT(x) x x x x x x x x
static inline void step(void) { EIGHT(cell = ~cell / two;) }

__attribute__((noinline)) static void no_loop_left(void) {
  for (unsigned i = 0; i < two; i++)
    cell = i;
  EIGHT(EIGHT(cell = ~cell / two;))
}
int main(void) {
  for (unsigned i = 0; i < two; i++)
    cell = i;
  for (int round = 0; round < ROUNDS; round++) {
    no_loop_left();
    _Pragma("nounroll")
    for (int i = 0; i < 40; i++)
      step();
  }
  for (int round = 0; round < ROUNDS; round++) {
    for (unsigned i = 0; i < two; i++)
      cell = i;
    EIGHT(step(); step();)
  }
}
