// Portable code asks __has_attribute(uclang). No macro is defined.
// RUN: uclang -E -P %s | FileCheck %s
// RUN: clang -E -P %s | not grep pragma
// RUN: uclang -dM -E -x c /dev/null > %t.ours && clang -dM -E -x c /dev/null | diff - %t.ours
#if __has_attribute(uclang)
#define N 4
#define TWICE(pragma) before _Pragma(pragma) between _Pragma(pragma) after
// CHECK:      before
// CHECK-NEXT: #pragma uclang loop count(4)
// CHECK-NEXT: between
// CHECK-NEXT: #pragma uclang loop count(4)
// CHECK-NEXT: after
// CHECK-NEXT: #pragma other N
// CHECK-NEXT: #pragma uclang push threshold(4 * 2)
TWICE("uclang loop count(N)")
#pragma other N
#pragma uclang push threshold(N*2)
#endif
