// Values may depend on template parameters, and a function's pragma reaches its lambdas.
// RUN: uclang++ -O2 -std=c++20 -pedantic -Wall -Werror %stamps %s | %sites --listed | FileCheck %s
// RUN: uclang++ -O2 -std=c++20 %stamps %s | not grep -e pipeline -e loop.align
bool more();
void emit(int);

namespace dsp {
template <int N> struct Fir {
  static constexpr int twice = 2 * N;
  // CHECK-DAG: dsp::Fir::run:1 line [[@LINE+5]] [count=4@[[@LINE+4]] peel=0@[[@LINE+2]]]
  // CHECK-DAG: dsp::Fir::run:1 line [[@LINE+4]] [count=6@[[@LINE+3]] peel=0@[[@LINE+1]]]
#pragma uclang function peel(false)
  void run(int n) {
#pragma uclang loop count(twice)
    for (int i = 0; i < n; i++)
      emit(i);
  }
};
} // namespace dsp

// Instances share a statement that depends on no parameter, and explicit ones are compiled at once.
constexpr int five = 5;
int counter;
// CHECK-DAG: shared:1 line [[@LINE+5]] [count=5@[[@LINE+4]]]
// CHECK-DAG: shared:1 line [[@LINE+4]] [count=5@[[@LINE+3]]]
// CHECK-DAG: shared:1 line [[@LINE+3]] [count=5@[[@LINE+2]]]
template <class T> void shared() {
#pragma uclang loop count(five)
  while (counter)
    counter = counter - 1;
}
template void shared<int>();
template void shared<long>();

#pragma uclang function unroll(off)
template <class T> void lambdas(T n) {
  if constexpr (sizeof(T) == 1)
    while (more())
      emit(0);
  // CHECK-DAG: lambdas:2 line [[@LINE+2]] [unroll=2@[[@LINE-5]]]
  // CHECK-DAG: lambdas:2.1 line [[@LINE+4]] [count=8@[[@LINE+3]]]
  for (int x : "a")
    [&](auto y) {
#pragma uclang loop count(sizeof y)
      [[likely]] while (n--)
        emit(x);
    }(1.0);
}

// The parser reads this declaration twice, to tell it from that of a function.
#define SAME(code) code
// CHECK-DAG: tentative:1 line [[@LINE+2]] [count=6@[[@LINE+2]]]
void tentative(int n) {
  int m(int([&] { SAME(_Pragma("uclang loop count(five + 1)") while (n--) emit(n);) return n; }()));
  emit(m);
}

// CHECK-DAG: global:1 line [[@LINE+2]] []
const auto global = [](int n) {
  while (n--)
    emit(n);
};

void use() {
  global(9);
  dsp::Fir<2>().run(9);
  dsp::Fir<3>().run(9);
  shared<char>();
  lambdas(4);
}
