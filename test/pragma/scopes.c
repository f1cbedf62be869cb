// Each scope, and their order, in strict C, through -E and -save-temps, and as C++.
// DEFINE: %{check} = %sites | FileCheck %s
// RUN: uclang -O2 -std=c11 -pedantic -Wall -Wextra -Werror %stamps %s | %{check}
// RUN: uclang -O2 -std=c99 -pedantic -Wall -Wextra -Werror -c %s -o %t.o
// RUN: uclang++ -O2 -x c++ -pedantic -Wall -Wextra -Werror %stamps %s | %{check}
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: uclang -E %s -o out.i && uclang -O2 %stamps out.i | %{check}
// RUN: FileCheck %s --check-prefix=TEXT < out.i
// RUN: uclang -E -fdirectives-only %s -o macros.c && uclang -O2 %stamps macros.c | %{check}
// RUN: uclang -E -frewrite-includes %s -o whole.c && uclang -O2 %stamps whole.c | %{check}
// RUN: uclang -O2 -Werror -save-temps -c %s && llvm-dis scopes.bc -o - | %{check}
#include <stdbool.h>
#define FOUR 4
#define count not_a_key
#define off not_a_mode
#define PRAGMA(text) _Pragma(#text)
#define REPEAT(factor, i, n) PRAGMA(uclang loop max_count(factor)) for (int i = 0; i < (n); i++)
#define SMALL max_size(10) peel(false)
enum { EIGHT = 8 };
void emit(int);

// CHECK: before:1 line [[@LINE+2]] [runtime=0@[[#FILE:@LINE+5]]] {}
void before(int n) {
  while (n--)
    emit(n);
}
#pragma uclang file runtime(false)

#pragma uclang push threshold(600), SMALL
#pragma uclang push threshold(EIGHT * 100)
#pragma uclang function unroll(off)
void inner(int n) {
  // CHECK-NEXT: inner:1 {{.*}} [unroll=2@[[@LINE-2]] threshold=800@[[@LINE-3]] runtime=0@[[#FILE]] peel=0@[[@LINE-4]] max_size=10@[[@LINE-4]]] {unroll.disable}
  for (int i = 0; i < n; i++)
    emit(i);
  // CHECK-NEXT: inner:2 {{.*}} [count=4@[[@LINE+2]] threshold=800@{{.*}} runtime=1@[[@LINE+2]] {{.*}}] {}
  // TEXT: #pragma uclang loop count(4) runtime(1)
#pragma uclang loop count(FOUR) runtime(true)
  do
    emit(n);
  while (n--);
}
#pragma uclang pop

void outer(int n) {
  // CHECK-NEXT: outer:1.1 {{.*}} [threshold=600@{{[0-9]+}} max_count=16@[[@LINE+2]] runtime
  // CHECK-NEXT: outer:1 {{.*}} [threshold=600@{{[0-9]+}} max_count=4@[[@LINE+1]] runtime
  REPEAT(FOUR, i, n) REPEAT(2 * EIGHT, j, n) emit(i + j);
#pragma uclang pop
  // CHECK-NEXT: outer:2 {{.*}} [count=3@[[@LINE+3]] runtime=0@[[#FILE]] max_loads=9@[[@LINE+4]]] {}
  // TEXT: #pragma uclang loop count(sizeof(char [ 3 ]))
  if (n)
#pragma uclang loop count(sizeof(char[3]))
#pragma uclang loop max_loads(EIGHT + 1)
    while (n--)
      emit(n);
  else
    emit(0);
}

#pragma uclang function unroll("full")
void declared(int n);
// CHECK-NEXT: declared:1 {{.*}} [unroll=1@[[@LINE-2]] runtime
void declared(int n) {
  while (n--)
    emit(n);
}
