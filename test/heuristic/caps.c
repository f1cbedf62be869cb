// The percentage cap and the absolute cap, on either side of each.
// RUN: echo 'defaults = { threshold = 150; };' > %t.cfg
// RUN: uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2>&1 | FileCheck %s
// RUN: echo 'defaults = { threshold = 150; min_savings_percent = 36; max_size = 160; };' > %t.cfg
// RUN: uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2>&1 | FileCheck %s --check-prefix=AT
// RUN: echo 'defaults = { threshold = 150; min_savings_percent = 37; };' > %t.cfg
// RUN: uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2>&1 | FileCheck %s --check-prefix=PERCENT
// RUN: echo 'defaults = { threshold = 150; max_size = 159; };' > %t.cfg
// RUN: uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2>&1 | FileCheck %s --check-prefix=SIZE
// What fits the plain threshold needs no percentage.
// RUN: echo 'defaults = { threshold = 161; min_savings_percent = 99; };' > %t.cfg
// RUN: uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2>&1 | FileCheck %s --check-prefix=AT

#define TWICE(x) x x
#define TIMES_5(x) x x x x x
#define TIMES_10(x) TWICE(TIMES_5(x))

static const long order[5] = {4, 2, 0, 3, 1};
static const unsigned ones[8][6] = {{1, 1, 1, 1, 1}, {1, 1, 1, 1, 1}, {1, 1, 1, 1, 1},
                                    {1, 1, 1, 1, 1}, {1, 1, 1, 1, 1}, {1, 1, 1, 1, 1},
                                    {1, 1, 1, 1, 1}, {1, 1, 1, 1, 1}};

// Each iteration has size 50. Of that, 18 goes and 32 stays.
#define ROUND(k) x = (x * ones[k][j]) ^ y, y += x, x -= y >> 3;
unsigned five_iterations(unsigned x, unsigned y) {
  // CHECK:   :[[@LINE+4]]:3: remark: unrolled completely (5 iterations): {{.*}}size 250 -> 160, 36% saved
  // AT:      :[[@LINE+3]]:3: remark: unrolled completely (5 iterations): {{.*}}size 250 -> 160, 36% saved
  // PERCENT: :[[@LINE+2]]:3: remark: not unrolled: 36% saved {{.*}} is below min_savings_percent 37
  // SIZE:    :[[@LINE+1]]:3: remark: not unrolled: size 160 after simplification exceeds max_size 159
  for (int i = 0; i < 5; i++) {
    long j = order[i];
    ROUND(0) ROUND(1) ROUND(2) ROUND(3) ROUND(4) ROUND(5) ROUND(6)
    x = (x * ones[7][j]) ^ y, y += x, x = (x + 77) ^ y;
  }
  return x + y;
}

static const unsigned long_table[1000] = {[999] = 1};

// Size 1000, of which the 500 that are multiplied by zero go.
unsigned thousand_iterations(unsigned x, unsigned y) {
  // CHECK: :[[@LINE+1]]:3: remark: not unrolled: size 50{{[0-9][0-9][0-9][0-9]}} after simplification exceeds max_size 4000
  for (int i = 0; i < 1000; i++) {
    unsigned spare = x;
    TIMES_5(TIMES_5(TIMES_10(spare = spare * spare + 1;)))
    TIMES_5(TIMES_5(TIMES_10(x = x * x + y;)))
    y += spare * long_table[i];
  }
  return x;
}

static const unsigned short_table[4] = {0, 0, 0, 1};

// The figure is scaled from a glance: the loop is never walked.
unsigned million_iterations(const unsigned *x) {
  unsigned sum = 0;
#pragma clang loop vectorize(disable)
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 4 (of 1000000 iterations)
  for (int i = 0; i < 1000000; i++)
    sum += x[i] * short_table[i & 3];
  return sum;
}
// RUN: uclang -O2 %x86 -c -o %t.o -Rpass-analysis=uclang %s 2>&1 | FileCheck %s --check-prefix=SCALED
// SCALED: estimate for 1000000 iterations: {{.*}} (scaled)
