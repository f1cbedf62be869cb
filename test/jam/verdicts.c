// Which form each kind of nest gets, what stands in the way of the others, and how to turn it off.
// RUN: uclang -O2 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: uclang -O2 %a64 -ffp-contract=off %explain %s 2>&1 | FileCheck %s --check-prefix=A64
// RUN: uclang -Os %x86 %explain %s 2>&1 | not grep 'and jammed'
// RUN: for off in 'unroll_and_jam = 1' 'heuristic = false' 'unroll = "off"' 'runtime = false'; do \
// RUN:   echo "defaults = { $off; };" > %t.cfg; \
// RUN:   uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2> %t.log && \
// RUN:   not grep 'and jammed' %t.log || exit 1; done
// RUN: for off in 'vectorize = false' 'interchange = false'; do \
// RUN:   echo "defaults = { $off; };" > %t.cfg; \
// RUN:   uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2> %t.log && \
// RUN:   grep -q 'jammed, in scalar' %t.log && not grep 'jammed, in vector' %t.log || exit 1; done
// RUN: echo 'defaults = { max_count = 4; };' > %t.cfg
// RUN: uclang -O2 %x86 --unroll-policy=%t.cfg %explain %s 2>&1 | FileCheck %s --check-prefix=CAPPED
// CAPPED:     unrolled by 4 and jammed
// CAPPED-NOT: unrolled by {{8|16|32|64}} and jammed

struct fir {
  const float *taps;
  unsigned length;
};

void filter(const struct fir *f, float *y, const float *x, unsigned count) {
  // A64:   :[[@LINE+2]]:3: remark: unrolled by {{[0-9]+}} and jammed, in vector lanes
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed, in vector lanes: estimated
  for (unsigned i = 0; i < count; i++) {
    float sum = 0;
    // CHECK: :[[@LINE+1]]:5: remark: jammed with the loop around it
    for (unsigned k = 0; k < f->length; k++)
      sum += f->taps[k] * x[i + k];
    y[i] = sum;
  }
}

void checksums(unsigned *sums, const unsigned *table, const unsigned char *data, long n, long size) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{4|8}} and jammed, in scalar registers
  for (long r = 0; r < n; r++) {
    unsigned sum = 0;
    for (long k = 0; k < size; k++)
      sum = table[(sum ^ *data++) & 255] ^ sum >> 8;
    sums[r] = sum;
  }
}

// The first outer iteration has no inner one.
void below_diagonal(float *y, const float *a, const float *x, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < i; k++)
      sum += a[i * n + k] * x[k];
    y[i] = sum;
  }
}

void relax(int n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed, in scalar registers
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j + 1] + a[i][j - 1]);
}

// A lane would need a column that the lane before has yet to reach.
void relax_diagonally(int n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}not jammed: an outer iteration needs the one before
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i][j] = 0.5 * (a[i - 1][j + 1] + a[i][j - 1]);
}

// The multipliers are busy as it is.
void rotate_columns(float *a, long stride, const float *c, const float *s, long n, long rows) {
  // CHECK: :[[@LINE+1]]:3: remark: not unrolled: {{.*}}not jammed: that would gain too little
  for (long i = 0; i < n; i++) {
    float cosine = c[i], sine = s[i];
    for (long row = 0; row < rows; row++) {
      float *pair = &a[row * stride + i], left = pair[0], right = pair[1];
      pair[0] = left * cosine - right * sine;
      pair[1] = left * sine + right * cosine;
    }
  }
}

// LLVM's vectors along the inner loop are as good.
void add_rows(int *y, const int *x, int rows, int width) {
  // CHECK: :[[@LINE+1]]:3: remark: not unrolled: {{.*}}not jammed: that would gain too little
  for (int i = 0; i < rows; i++)
    for (int k = 0; k < width; k++)
      y[i * width + k] += x[i * width + k];
}

void recursive(float *y, const float *a, int n, int order) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}not jammed: an outer iteration needs the one before
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < order; k++)
      sum += a[k] * y[i - k - 1];
    y[i] = sum;
  }
}

void report(float);
void calls(const float *x, int n, int m) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}not jammed: it makes a call
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += x[i + k];
    report(sum);
  }
}

int stops(const float *x, int n, int m) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}not jammed: a loop of the nest can end early
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += x[i + k];
    if (sum > 1)
      return i;
  }
  return -1;
}

void scatters(float *y, const float *x, const long *place, int n, int m) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}not jammed: a store may overlap a load; restrict
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += x[i + k];
    y[place[i]] = sum;
  }
}

void scatters_apart(float *restrict y, const float *x, const long *place, int n, int m) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by {{[0-9]+}} and jammed
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += x[i + k];
    y[place[i]] = sum;
  }
}
