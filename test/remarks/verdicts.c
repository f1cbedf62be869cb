// Every kind of verdict, each once and at its loop's own line, without -g.
// RUN: for standard in c99 c17; do \
// RUN:   uclang %x86 -O2 -std=$standard %verdicts -c %s -o %t.o 2>&1 | \
// RUN:   FileCheck %s --implicit-check-not=remark: --implicit-check-not='{{warning|note}}:' || exit 1; done
void emit(int);
int probe(int);

static const int taps[16] = {1, 0, 0, 2, 0, 0, 0, 4, 0, 0, 1, 0, 0, 0, 8, 0};
int sparse(const int *x) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (16 iterations): 16 loads from 'taps' become constants; size {{[0-9]+ -> [0-9]+, [0-9]+}}% saved{{.*}} [-Rpass=uclang-unroll]
  for (int i = 0; i < 16; i++)
    // CHECK: :[[@LINE+1]]:5: remark: unrolled completely (16 iterations)
    for (int j = 0; j < 16; j++)
      sum += x[i * 16 + j] * taps[i] * taps[j];
  return sum;
}

void by_llvm(unsigned *p, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (3 iterations), as LLVM chose [
  for (int i = 0; i < 3; i++)
    emit(i);
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 4 (run-time trip count), as LLVM chose [
  for (int i = 1; i < n; i++)
    p[i] *= p[i - 1];
  // CHECK: :[[@LINE+1]]:3: remark: peeled (1 iteration)
  for (int i = 0; i < n; i++)
    emit(i ? i : probe(0));
}

void on_request(int n) {
#pragma unroll 3
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 3 (of 30 iterations), as asked by its pragma [
  for (int i = 0; i < 30; i++)
    emit(i);
#pragma uclang loop count(2)
  // CHECK: :[[@LINE+1]]:3: remark: unrolled by 2 (run-time trip count), as asked by count = 2 ({{.*}}verdicts.c:[[@LINE-1]]) [
  for (int i = 0; i < n; i++)
    emit(i);
#pragma nounroll
  // CHECK: :[[@LINE+1]]:3: remark: not unrolled: a pragma on the loop forbids it; {{.*}} with override_pragmas = true would force it [-Rpass-missed=uclang-unroll]
  for (int i = 0; i < 3; i++)
    emit(i);
}

// The vectorizer drops the locations by which a loop is known in C99.
void vectorized(char *restrict to, const char *from, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: vectorized (32 iterations at a time) [-Rpass=uclang-unroll]
  do
    *to++ = *from++ + 1;
  while (--n);
}

void kept(int n) {
  // CHECK: :[[@LINE+1]]:3: remark: not unrolled: its trip count cannot be computed before it starts
  while (probe(n))
    emit(n);
  // CHECK: :[[@LINE+1]]:3: remark: not unrolled: it makes calls, and runtime = false (clang's default) [-Rpass-missed
  for (int i = 0; i < n; i++)
    emit(i);
  switch (n % 2)
    // CHECK: :[[@LINE+1]]:5: remark: not unrolled: its control flow is too irregular
    do {
    case 0:
      emit(0);
    case 1:
      emit(1);
    } while ((n -= 2) > 0);
}

void removed(char *p, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: removed before unrolling
  for (int i = 0; i < n; i++)
    p[i] = 0;
  do
    emit(0);
  while (0);
}

static inline void inlined(int n) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (2 iterations), as LLVM chose [1 of 3 copies, in 'short_caller']; not unrolled: {{.*}} [2 of 3 copies, the first in 'caller'] [
  for (int i = 0; i < n; i++)
    emit(i);
}
void short_caller(void) { inlined(2); }
void caller(int n) { inlined(n); }
void other_caller(int n) { inlined(n + 1); }

#ifndef NO_JUMPS // No line selects this loop.
void jumps(int n) {
again:
  emit(n);
  // CHECK: :[[@LINE+1]]:7: remark: not unrolled
  if (--n)
    goto again;
}
#endif

// RUN: uclang %x86 -O0 %verdicts -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: :12:3: remark: not unrolled: nothing is transformed at -O0
// RUN: uclang %x86 -O2 -flto=thin %verdicts -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=THIN
// THIN: :24:3: remark: left to link-time optimization

// LLVM's own remarks come as from clang, and trials add none.
// RUN: clang %x86 -O2 -w -Rpass=loop-unroll -c %s -o %t.o 2>&1 | grep ':2[14]:3: remark' > %t.theirs
// RUN: uclang %x86 -O2 -Rpass=loop-unroll -c %s -o %t.o 2> %t.ours
// RUN: grep ':2[14]:3: remark' %t.ours | diff %t.theirs - && count 2 < %t.theirs
// RUN: grep ':27:3: remark: moved 1 of the loop' %t.ours | count 1
// RUN: grep ':12:3: remark: completely unrolled' %t.ours | count 1

// A fate that its verdict has no room for is an analysis remark.
// RUN: %with 'runtime = false;' uclang %x86 -O2 %verdicts -Rpass-analysis=uclang -c %s -o %t.o 2> %t.all
// RUN: grep ":82:3: remark: unrolled completely .*; and 1 more outcome \[-Rpass=" %t.all
// RUN: grep ":82:3: remark: not unrolled: .*2 of 3 copies, the first in 'caller'.*-Rpass-analysis" %t.all

// RUN: uclang %x86 -O2 -Rpass-analysis=uclang -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WHY
// WHY: :12:3: remark: estimate for 16 iterations: 16 loads from 'taps' become constants; size
// WHY: :12:3: remark: candidate (clang's choice): estimated {{[0-9]+}} cycles (1.00x), {{[0-9]+}} bytes
// WHY: :12:3: remark: candidate (unroll line 12): estimated {{[0-9]+}} cycles
