// What Polly generates belongs to the inlined function, or the tuner would neither see nor time it.
// RUN: echo 'defaults = { polly = true; };' >%t.cfg
// RUN: uclang -O2 -g1 -S -emit-llvm --unroll-policy=%t.cfg -Rpass=uclang %s -o %t.ll 2>&1 | grep Polly
// RUN: grep -E '^ +(store|%%.* = load) ' %t.ll >%t.accesses && not grep -v '!dbg' %t.accesses
static void transpose(double from[512][512], double to[512][512]) {
  for (int i = 0; i < 512; i++)
    for (int j = 0; j < 512; j++)
      to[j][i] = from[i][j];
}

void caller(void *from, void *to) { transpose(from, to); }
// REQUIRES: polly
