// A loop stays rolled where copies would only add code.
// RUN: uclang -O3 %x86 -march=x86-64-v3 %explain %s 2>&1 | FileCheck %s
// RUN: %as_clang 'heuristic = false;' -O3 %x86 %s
__attribute__((cold)) void complain(const int *);
int strcmp(const char *, const char *);

void reports(int *restrict copy, const int *state, int size, int broken) {
  if (__builtin_expect(broken, 0)) {
    // CHECK: :[[@LINE+1]]:{{.*}} remark: not unrolled: the code is cold
    for (int i = 0; i < size; i++)
      copy[i] = state[i] * 3 + 1;
    complain(copy);
  }
}

void refills(int *restrict copy, const int *state, int size, int empty) {
  if (__builtin_expect(empty, 0))
    // CHECK: :[[@LINE+1]]:{{.*}} remark: vectorized
    for (int i = 0; i < size; i++)
      copy[i] = state[i] * 3 + 1;
}

int month(const char *name) {
  static const char *const names[] = {"January",   "February", "March",    "April",
                                      "May",       "June",     "July",     "August",
                                      "September", "October",  "November", "December"};
  // CHECK: :[[@LINE+1]]:{{.*}} remark: not unrolled: it would only make copies of a call
  for (int i = 0; i < 12; i++)
    if (!strcmp(name, names[i]))
      return i;
  return -1;
}
