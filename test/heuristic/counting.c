// RUN: uclang -O2 %x86 -w -c -o %t.o -fverify-intermediate-code -Rpass-analysis=uclang %s 2>&1 | FileCheck %s
// RUN: %same_results -w -O2 %s
#include "Inputs/driver.h"

static const int left[100] = {1, 2, 3, [99] = 4}, right[100] = {5, 6, 7, [50] = 8};

// Three loads, two operations and a store; two loads and the multiplication go, each once. Adding
// the 97 zeros goes too.
KERNEL void two_constant_operands(int *restrict y, const int *restrict x) {
  // CHECK: :[[@LINE+1]]:3: remark: estimate for 100 iterations: 200 loads {{.*}} size 700 -> 303,
  for (int i = 0; i < 100; i++)
    y[i] = x[i] + left[i] * right[i];
}

static const int few[8] = {1, 0, 0, 2, 0, 0, 0, 3};

// Reads past the table's end are unknown values. At run time the loop stops before them.
KERNEL int out_of_bounds(const int *x, int stop) {
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: estimate for 60 iterations: 8 loads from 'few'
  for (int i = 0; i < 60; i++)
    if (i < stop)
      sum += few[i * 7 % 60] * x[i];
  return sum;
}

int main(void) {
  fill_input();
  two_constant_operands(out, in);
  volatile int stop = 2;
  show("bounds", out_of_bounds(in, stop));
}
