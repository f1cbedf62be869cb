// GCC's two spellings are honoured silently, and all else is as in clang.
// RUN: uclang -O2 -std=gnu23 -Wall -Werror %stamps %s | %sites | FileCheck %s
// RUN: uclang++ -O2 -x c++ -Wall -Werror %stamps %s | %sites | FileCheck %s
// RUN: uclang -Wall -DOTHERS -fsyntax-only %s 2> %t.ours
// RUN: clang -Wall -DOTHERS -fsyntax-only %s 2> %t.clang
// RUN: grep -c warning: %t.ours | grep -x 4 && diff %t.ours %t.clang
// RUN: uclang -Wall -DMIXED -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=MIXED --implicit-check-not=warning:
// RUN: uclang -Wno-unknown-attributes -DMIXED -fsyntax-only %s 2>&1 | count 0
void emit(int);
#define LOOP                                                                                       \
  for (int i = 0; i < 24; i++)                                                                     \
  emit(i)
#if __has_attribute(optimize)
#error code that finds it would rely on every option
#endif

#ifdef OTHERS
__attribute__((optimize("O3"))) void a(void);
__attribute__((optimize(2))) void b(void);
#pragma GCC optimize("O2")
#pragma GCC optimize 3
#elif defined MIXED
// MIXED: warning: only the option on unrolling is followed; ignoring "O3"{{$}}
#pragma GCC optimize("O3", "no-unroll-loops")
// MIXED: warning: only the option on unrolling is followed; ignoring "O3", "inline"{{$}}
__attribute__((optimize("O3,unroll-loops", "inline"))) void c(void);
#else
// CHECK: rolled:1 {{.*}} [unroll=2@[[@LINE+1]]] {unroll.disable}
__attribute__((optimize("no-unroll-loops"))) void rolled(void) { LOOP; }
// CHECK-NEXT: standard:1 {{.*}} [unroll=2@[[@LINE+1]]] {unroll.disable}
[[gnu::optimize("-fno-unroll-loops")]] void standard(void);
void standard(void) { LOOP; }

#pragma GCC push_options
#pragma GCC optimize("unroll-loops")
// CHECK-NEXT: on:1 {{.*}} [unroll=0@[[@LINE-1]] partial=1@[[@LINE-1]] runtime=1@[[@LINE-1]]] {}
void on(void) { LOOP; }
#pragma GCC push_options
#pragma GCC reset_options
// CHECK-NEXT: reset:1 {{.*}} [] {}
void reset(void) { LOOP; }
#pragma GCC optimize "no-unroll-loops"
// CHECK-NEXT: off:1 {{.*}} [unroll=2@[[@LINE-1]]] {unroll.disable}
void off(void) { LOOP; }
#pragma GCC pop_options
// CHECK-NEXT: on_again:1 {{.*}} [unroll=0@
void on_again(void) { LOOP; }
#pragma GCC pop_options
// CHECK-NEXT: plain:1 {{.*}} [] {}
void plain(void) { LOOP; }
#endif
