// With the heuristic off, objects are clang's. Versions of LLVM differ on when they obey a pragma
// on a loop that has no known bound.
// RUN: echo 'defaults = { heuristic = false; };' > %t.cfg
// RUN: for flags in '%x86 -O1' '%x86 -O2' '%a64 -O3' '%a64 -Os'; do \
// RUN:   clang $flags -w -c %s -o %t.o && uclang --unroll-policy=%t.cfg $flags -w -c %s -o - | cmp - %t.o || exit; \
// RUN: done
#define LOOPS(name, pragma)                                                                        \
  void name##_bounded(float *a, int n) { _Pragma(pragma) for (int i = 0; i < n; i++) a[i] += 1; }  \
  void name##_unbounded(float *a, unsigned long n) {                                               \
    _Pragma(pragma) for (unsigned long i = 0; i < n; i++) a[i] += 1;                               \
  }                                                                                                \
  int name##_uncounted(const int *p) {                                                             \
    int sum = 0;                                                                                   \
    _Pragma(pragma) while (*p) sum += *p++;                                                        \
    return sum;                                                                                    \
  }
LOOPS(count, "unroll 4")
LOOPS(some, "unroll")
LOOPS(after_vectors, "clang loop vectorize(enable) unroll_count(2)")
