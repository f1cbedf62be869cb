// With the heuristic off, ThinLTO bitcode is clang's, also where functions share a loop's ID.
// RUN: echo 'defaults = { heuristic = false; };' > %t.cfg
// RUN: clang -O2 -flto=thin -c %s -o %t.o
// RUN: uclang --unroll-policy=%t.cfg -O2 -flto=thin -c %s -o %t.ours.o
// RUN: cmp %t.o %t.ours.o
void emit(int);
void each(int n) {
  for (int i = 0; i < n; i++)
    emit(i);
}
void twice(int n) { each(2 * n); }
