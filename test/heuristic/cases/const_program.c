// The switch folds at 11 iterations as it does at 10.
// RUN: uclang -O2 %x86 -S %s -o - | FileCheck %s --implicit-check-not=jmp --implicit-check-not=.LBB
// CHECK: run_ops:
#ifndef N
#define N 11
#endif
static const unsigned char op[16] = {0,3,1,4,2,5,0,2,4,1,3,5,2,0,1,4};
unsigned run_ops(unsigned x, unsigned y) {
  for (int i = 0; i < N; i++)
    switch (op[i]) {
    case 0: x += y ^ (x >> 3); break;
    case 1: y ^= x * 9 + 1; break;
    case 2: x = (x << 7 | x >> 25) - y; break;
    case 3: y += (x & 0xff00) >> 2; break;
    case 4: x ^= y / 7; break;
    case 5: y = y * y + x; break;
    }
  return x + y;
}
