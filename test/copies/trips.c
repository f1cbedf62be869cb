// Each listed count gets a copy of the largest nest in which it is steady. The verdict says so.
// DEFINE: %{cc} = uclang -O2 -S -Werror %s -Rpass=uclang -Rpass-missed=uclang -fno-caret-diagnostics
// RUN: %{cc} %x86 -fverify-intermediate-code -emit-llvm -o %t.ll 2>&1 | FileCheck %s
// RUN: %{cc} %a64 -g -fverify-intermediate-code -o %t.a64.s 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR --implicit-check-not=uclang.hint < %t.ll

// Asking for remarks changes no code.
// RUN: %{cc} %x86 -o %t.s 2> %t.remarks
// RUN: uclang -O2 -S %s %x86 -o - | diff - %t.s

// The policy's hint needs no heuristic, and is followed before link-time optimization.
// RUN: echo 'defaults = { heuristic = false; }; rules = ({ function = "ruled"; loop = "1.1"; trips = [3]; });' > %t.cfg
// RUN: %{cc} %x86 -flto=thin --unroll-policy=%t.cfg -o %t.thin 2>&1 | FileCheck %s --check-prefix=RULE

// IR-LABEL: @gain(
// IR: switch i32
// IR-NEXT: i32 2, label
// IR-NEXT: i32 6, label
// IR-NEXT: ]
// IR-NOT: switch
void gain(int *restrict y, const int *x, const int *gains, int frames, int channels) {
  // CHECK: trips.c:[[@LINE+1]]:3: remark: {{.*}}[1 of 3 copies
  for (int f = 0; f < frames; f++)
    // CHECK: trips.c:[[@LINE+2]]:5: {{.*}}unrolled completely (2 to 6 iterations){{.*}}; copied for trips = [2, 6, 2] ({{.*}}trips.c:[[@LINE+1]])
#pragma uclang loop trips(2, 6, 2)
    for (int c = 0; c < channels; c++)
      y[f * channels + c] = x[f * channels + c] * gains[c];
}

// Two loops of one variable share their copy.
// IR-LABEL: @box(
void box(short *restrict y, const unsigned char *x, long width, int radius) {
  // CHECK: trips.c:[[@LINE+1]]:3: remark: {{.*}}vectorized {{.*}}[1 of 2 copies
  for (long i = 0; i < width; i++) {
    int sum = 0;
#pragma uclang loop trips(3)
    for (int j = 0; j < 2 * radius + 1; j++)
      // CHECK: trips.c:[[@LINE+2]]:7: {{.*}}unrolled completely (3 iterations){{.*}}copied for
#pragma uclang loop trips(3)
      for (int k = 0; k < 2 * radius + 1; k++)
        sum += x[i + j * width + k];
    y[i] = sum;
  }
}

struct filter {
  int order;
  const short *taps;
};

// A store to y might change the order.
void reloaded(int *y, const short *x, long n, const struct filter *filter) {
  const short *taps = filter->taps;
  // CHECK: trips.c:[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (long i = 0; i < n; i++) {
    int sum = 0;
    // CHECK: trips.c:[[@LINE+2]]:5: {{.*}}unrolled completely (4 iterations){{.*}}copied for
#pragma uclang loop trips(4)
    for (int k = 0; k < filter->order; k++)
      sum += taps[k] * x[i + k];
    y[i] = sum;
  }
}

// And here while the loop runs.
void uncountable(int *y, const int *x, long n, const struct filter *filter) {
  for (long i = 0; i < n; i++)
    // CHECK: trips.c:[[@LINE+2]]:5: {{.*}}unrolled completely (2 iterations){{.*}}copied for
#pragma uclang loop trips(2)
    for (int k = 0; k < filter->order; k++)
      y[i * filter->order + k] = x[i] >> k;
}

int between(const int *begin, const int *end) {
  int sum = 0;
  // CHECK: trips.c:[[@LINE+2]]:3: {{.*}}unrolled completely (5 iterations){{.*}}copied for
#pragma uclang loop trips(5)
  while (begin != end)
    sum = sum * 3 + *begin++;
  return sum;
}

// IR-LABEL: @moved(
// IR: llvm.memcpy
void moved(int *restrict y, const int *restrict x, long n, long size) {
  for (long i = 0; i < n; i++)
    // CHECK: trips.c:[[@LINE+2]]:5: {{.*}}copied for trips = [2]
#pragma uclang loop trips(2)
    for (long k = 0; k < size; k++)
      y[i * size + k] = x[i * 9 + k];
}

int refused(const int *x, int n) {
  int sum = 0;
  // CHECK: trips.c:[[@LINE+2]]:3: {{.*}}; not copied for trips = [3] ({{.*}}): its trip count cannot be computed
#pragma uclang loop trips(3)
  for (int i = 0; x[i]; i++)
    sum += x[i];
  // CHECK: trips.c:[[@LINE+2]]:3: {{.*}}; not copied {{.*}}: copy count 3 exceeds max_copies 2
#pragma uclang loop trips(3, 4) max_copies(2)
  for (int i = 0; i < n; i++)
    sum = sum * 3 + x[i];
  // CHECK: trips.c:[[@LINE+2]]:3: {{.*}}; not copied {{.*}}: size {{[0-9]+}} for each copy exceeds max_size 2
#pragma uclang loop trips(3) max_size(2)
  for (int i = 0; i < n; i++)
    sum = sum * 5 + x[i];
  // CHECK: trips.c:[[@LINE+2]]:3: {{.*}}; copied for trips = [5] (trips.c:[[@LINE+1]]); and 1 more outcome
#pragma uclang loop trips(5) full_max_count(4)
  for (int i = 0; i < n; i++)
    sum = sum * 7 + x[i];
  return sum;
}

void ruled(int *restrict y, const int *x, int n, int m) {
  for (int i = 0; i < n; i++)
    // RULE: trips.c:[[@LINE+1]]:5: {{.*}}unrolled completely (3 iterations){{.*}}; copied for trips = [3] ({{.*}}.cfg:1)
    for (int j = 0; j < m; j++)
      y[i] += x[i + j];
}

// Copies that the vectorizer leaves no loop of have their fates too.
void straight(short *restrict y, const short *x, int n) {
  // CHECK: trips.c:[[@LINE+2]]:3: {{.*}}straight-line code ({{8|16}} iterations) [1 of 3 copies{{.*}}straight-line code ({{8|16}} iterations) [1 of 3 copies
#pragma uclang loop trips(8, 16) full_max_count(4)
  for (int i = 0; i < n; i++)
    y[i] = x[i] * 3;
}
