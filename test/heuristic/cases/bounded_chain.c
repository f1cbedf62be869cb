// Unrolled, a loop with only a bound is timed for as many iterations as rolled. This one waits on
// its product either way.
// RUN: uclang -O2 %x86 %explain %s 2>&1 | FileCheck %s
// CHECK: a trial showed no gain worth the size
unsigned hash(const unsigned *x, unsigned n) {
  unsigned h = 1;
  for (unsigned i = 0; i <= (n & 15); i++)
    h = (h ^ x[i]) * (h | 5);
  return h;
}
