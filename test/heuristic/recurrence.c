// A loop that carries much state is tried though little simplifies, unless a percentage is set.
// RUN: uclang -O3 %x86 -c -o %t.o -Rpass-analysis=uclang %s 2>&1 | FileCheck %s
// RUN: echo 'defaults = { min_savings_percent = 15; };' > %t.cfg
// RUN: uclang -O3 %x86 -c -o %t.o -Rpass-analysis=uclang --unroll-policy=%t.cfg %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SET --implicit-check-not=candidate
// CHECK: candidate (unroll line
// SET: estimate for 40 iterations
void rounds(unsigned *state, const unsigned *keys) {
  unsigned a = state[0], b = state[1], c = state[2], d = state[3];
  for (int i = 0; i < 40; i++) {
    a += b ^ keys[i], d ^= a >> 7;
    c += d * 9, b ^= c << 3;
    a -= c & d, b += d | a;
  }
  state[0] = a, state[1] = b, state[2] = c, state[3] = d;
}
