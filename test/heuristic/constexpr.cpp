// RUN: uclang++ -std=c++20 -O2 %explain %s 2>&1 | FileCheck %s
// RUN: %same_results -std=c++20 -O2 %s
#include "Inputs/driver.h"
#include <array>

template <int Step> struct Comb {
  static constexpr std::array<int, 96> taps = [] {
    std::array<int, 96> made{};
    for (int i = 0; i < 96; i += Step)
      made[i] = i / Step + 1;
    return made;
  }();

  KERNEL static int run(const int *x) {
    int sum = 0;
    // CHECK: :[[@LINE+1]]:5: remark: unrolled completely (96 iterations): 96 loads from
    for (int tap : taps)
      sum += tap * *x++;
    return sum;
  }
};

int main() {
  fill_input();
  show("comb", Comb<19>::run(in));
}
