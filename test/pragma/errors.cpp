// A mistaken pragma is an error with a caret at its cause.
// RUN: uclang++ -fsyntax-only -Xclang -verify=early -DEARLY %s
// RUN: uclang++ -fsyntax-only -Xclang -verify=late %s
// RUN: not uclang++ -c -DEARLY %s -o %t.o 2>&1 | FileCheck %s --strict-whitespace
#ifdef EARLY
// CHECK: errors.cpp:[[@LINE+4]]:33: error: unknown key 'cuont'; did you mean 'count'?
// CHECK-NEXT: | #pragma uclang loop peel(false) cuont(4)
// CHECK-NEXT: |                                 ^
// early-error@+1 {{unknown key}}
#pragma uclang loop peel(false) cuont(4)
#pragma uclang loo count(4)            // early-error {{unknown scope 'loo'; did you mean 'loop'?}}
#pragma uclang                         // early-error {{expected 'loop', 'function'}}
#pragma uclang file                    // early-error {{expected a setting}}
#pragma uclang file count              // early-error {{expected '(' after 'count'}}
#pragma uclang file count((4)          // early-error {{expected ')'}}
#pragma uclang file count(0)           // early-error {{'count' must be a whole number from 1}}
#pragma uclang file count(4294967297)  // early-error {{'count' must be}}
#pragma uclang file peel(2)            // early-error {{'peel' must be true or false}}
#pragma uclang file unroll(4)          // early-error {{'unroll' must be}}
#pragma uclang file count(2) count(2)  // early-error {{'count' is set twice}}
#pragma uclang file count(2) unroll(off) // early-error {{contradicts}}
#pragma uclang pop count(2)            // early-error {{'pop' takes no settings}}
void f(int n) {
#pragma uclang loop count(2) // early-error {{expected a for, while or do loop}}
  n++;
#pragma uclang loop count(missing) // early-error {{undeclared identifier 'missing'}}
  while (n--) {
  }
}
#else
#pragma uclang pop                  // late-error {{has no matching 'push'}}
#pragma uclang file count(1 - 2)    // late-error {{'count' must be}}
#pragma uclang function peel(false) // late-error {{expected a function}}
int variable;
template <int N> void g(int n) {
#pragma uclang push count(N) // late-error {{depends on a template parameter}}
#pragma uclang pop
#pragma uclang loop count(N) // late-error {{'count' must be}}
  while (n--) {
  }
}
void h(int n) {
#pragma uclang loop count(2)
  do { // late-error {{no effect on 'do ... while (0)'}}
  } while (0);
#pragma uclang loop count(n) // late-error {{'count' must be}}
  while (n--) {
  }
#pragma uclang loop count(2.5) // late-error {{'count' must be}}
  while (n--) {
  }
}
template void g<0>(int);
template void g<1>(int);
#pragma uclang push peel(false) // late-error {{has no matching 'pop'}}
#endif
