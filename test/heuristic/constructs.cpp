// What may stand in a trial, whatever it is called, and what may not.
// RUN: uclang -O2 %x86 %explain %s 2>&1 | FileCheck %s --check-prefixes=CHECK,TRIED
// RUN: uclang -O2 --target=arm64-apple-macos -DPORTABLE %explain %s
// RUN: uclang -O2 --target=x86_64-pc-windows-msvc %explain %s 2>&1 | FileCheck %s --check-prefix=FUNCLET
// RUN: uclang -O2 %x86 -flto -fvirtual-function-elimination -fvisibility=hidden %explain %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CHECKED
static const int taps[24] = {3, 0, 0, 1, 0, 0, -2, 0, 0, 0, 5, 0,
                             0, 1, 0, 0, 0, 7, 0, 1, 2, 0, 4, 1};
#define SUM(...)                                                                                   \
  for (int i = 0; i < 24; i++) {                                                                   \
    sum += taps[i] * x[i];                                                                         \
    if (i == 11) {                                                                                 \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  }

extern "C" void nest(int);
void ours(int) asm("uclang.nest");
void table(int) asm("uclang.table");
int named_like_ours(const int *x, int sum) {
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (24 iterations){{.*}} estimated
  SUM(nest(sum), ours(sum), table(sum))
  return sum;
}

struct Guard {
  ~Guard();
};
int cleans_up(const int *x, int sum) {
  Guard guard;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (24 iterations){{.*}} estimated
  SUM(nest(sum))
  return sum;
}

int catches(const int *x, int sum) {
  // TRIED: :[[@LINE+1]]:3: remark: unrolled completely (24 iterations){{.*}} estimated
  SUM(try { nest(sum); } catch (int error) { sum = error; })
  return sum;
}

void note(int) noexcept;
int in_handler(const int *x, int sum) {
  try {
    table(0);
  } catch (...) {
    // FUNCLET: :[[@LINE+1]]:5: remark: not unrolled
    SUM(note(sum))
  }
  return sum;
}

struct Sink {
  virtual void put(int);
};
int virtual_call(const int *x, int sum, Sink *sink) {
  // CHECKED: :[[@LINE+1]]:3: remark: {{.*}}it holds code that the model cannot time
  SUM(sink->put(sum))
  return sum;
}

int assembly(const int *x, int sum) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}it holds code that the model cannot time
  SUM(asm volatile("nop"))
  return sum;
}

#ifndef PORTABLE
int samples[24];
volatile int output;
__attribute__((interrupt, target("general-regs-only"))) void handler(void *) {
  const int *x = samples;
  int sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: unrolled completely (24 iterations){{.*}} estimated
  SUM()
  output = sum;
}
#endif
