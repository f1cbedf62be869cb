// A header's pragmas hold whether it is included or precompiled. Its `file` pragma stays in it.
// RUN: uclang -O2 -include %S/Inputs/header.h %stamps %s | %sites | FileCheck %s
// RUN: uclang -O2 -x c-header %S/Inputs/header.h -o %t.pch
// RUN: uclang -O2 -include-pch %t.pch %stamps %s | %sites | FileCheck %s
// CHECK: external:1 line 11 [count=7@10 peel=0@3] {}
// CHECK: f:1 {{.*}} [threshold=6@14] {}
// CHECK: in_header:1 line 6 [count=6@5 peel=0@3] {}
void f(int n) {
  while (n--)
    in_header(n);
}
#pragma uclang pop
