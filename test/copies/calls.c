// Calls that pass constants to a function with loops get a copy of it, where that pays.
// DEFINE: %{cc} = uclang -O2 -S -Werror -fverify-intermediate-code %s
// RUN: %{cc} %x86 -emit-llvm -o - | FileCheck %s --implicit-check-not=scratch --implicit-check-not=uclang-
// RUN: %{cc} %a64 -emit-llvm -o - | FileCheck %s
// RUN: %{cc} %x86 -emit-llvm -flto=thin -o - | FileCheck %s

// RUN: %{cc} %x86 -Rpass=uclang -o %t.loud.s 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %{cc} %x86 -o - | diff - %t.loud.s

// A debugger knows a copy by its source name.
// RUN: %{cc} %x86 -g -emit-llvm -o - | FileCheck %s --check-prefix=DEBUG
// DEBUG: define internal {{.*}} @filter.constprop.0({{.*}} !dbg ![[PROGRAM:[0-9]+]]
// DEBUG: ![[PROGRAM]] = distinct !DISubprogram(name: "filter",

// RUN: echo 'defaults = { specialize = false; };' > %t.off
// RUN: echo 'defaults = { heuristic = false; };' > %t.plain
// RUN: %{cc} %x86 --unroll-policy=%t.off -o - | not grep constprop
// RUN: %{cc} %x86 --unroll-policy=%t.plain -o - | not grep constprop
// RUN: %{cc} %x86 -Os -o - | not grep constprop
// RUN: %{cc} %x86 -O1 -o - | not grep constprop

#define APART __attribute__((noinline))
#define FILTER(taps, length)                                                                       \
  for (int i = 0; i < n; i++) {                                                                    \
    int sum = 0;                                                                                   \
    for (int j = 0; j < (length); j++)                                                             \
      sum += (taps)[j] * x[i + j];                                                                 \
    y[i] = sum;                                                                                    \
  }

static const int smooth[] = {1, 4, 6, 4, 1}, slope[] = {-1, 0, 1};
int changing[3];

// CHECK: define dso_local void @filter(
APART void filter(int *restrict y, const int *x, int n, const int *taps, int length) {
  // REMARK: calls.c:[[@LINE+1]]:3: {{.*}}'filter.constprop.0'{{.*}}; 'filter' is copied for constants in its callers
  FILTER(taps, length)
}

// CHECK-LABEL: define {{.*}} @shared(
// CHECK-NEXT: call void @filter.constprop.0(
// CHECK-NEXT: call void @filter.constprop.0(
// CHECK-NEXT: call void @filter.constprop.1(
// CHECK-NEXT: call void @filter(
// CHECK-NEXT: call void @filter(
// CHECK-NEXT: ret ptr @filter
void *shared(int *y, const int *x, int length) {
  filter(y, x, 640, smooth, 5);
  filter(y, x, 320, smooth, 5);
  filter(y, x, 640, slope, 3);
  filter(y, x, 640, x, length);
  filter(y, x, 640, changing, 1000);
  return filter;
}

struct design {
  const int *taps;
  long length, unused;
};
static const struct design designs[] = {{smooth, 5, 0}, {slope, 3, 0}};

APART void wrapper(int *y, const int *x, int n, const struct design *design) {
  filter(y, x, n, design->taps, design->length);
}

APART void by_value(int *restrict y, const int *x, int n, struct design design) {
  FILTER(design.taps, design.length)
}

// CHECK-LABEL: define {{.*}} @described(
// CHECK: call void @wrapper.constprop.[[WRAPPER:[0-9]+]](
// CHECK: call void @by_value.constprop
void described(int *y, const int *x, int n) {
  wrapper(y, x, n, &designs[1]);
  by_value(y, x, n, designs[0]);
}

APART void by_address(int *restrict y, const int *x, int n, const struct design *design) {
  FILTER(design->taps, design->length)
}

void publish(struct design *design);

// Only the length is a constant here, and not once other code can reach it.
// CHECK-LABEL: define {{.*}} @on_stack(
// CHECK: call void @by_address.constprop.[[FIRST:[0-9]+]](
// CHECK: call void @by_address.constprop
// CHECK-NOT: .[[FIRST]](
// CHECK: call void @by_address(
// CHECK: call void @by_address(
void on_stack(int *y, const int *x, int n) {
  struct design design = {x, 3, n}, known = {x, 3, n};
  by_address(y, x, n, &design);
  design.length = 4;
  by_address(y, x, n, &design);
  design.length = n;
  by_address(y, x, n, &design);
  publish(&known);
  by_address(y, x, n, &known);
}

APART __attribute__((weak)) void weak(int *restrict y, const int *x, int n, int length) {
  FILTER(x, length)
}

APART void with_label(int *restrict y, const int *x, int n, int length) {
  __asm__ volatile("once_only:");
  FILTER(x, length)
}

void use(int);
APART void only_calls(int n) {
  for (int i = 0; i < n; i++)
    use(i);
}

// CHECK-LABEL: define {{.*}} @left_alone(
// CHECK-NOT: constprop
// CHECK: ret void
void left_alone(int *y, const int *x, int n) {
  weak(y, x, n, 3);
  with_label(y, x, n, 3);
  only_calls(4);
  if (__builtin_expect(n == 1, 0))
    filter(y, x, n, x, 7);
}

APART static void local(int *restrict y, const int *x, int n, int length) { FILTER(x, length) }

// The arguments are constants once the loop is unrolled, and the original is then unused.
// CHECK-LABEL: define {{.*}} @unrolled(
// CHECK-COUNT-2: call {{.*}} @local.constprop
// CHECK-NOT: @local(
void unrolled(int *y, const int *x, int n) {
  for (int i = 0; i < 2; i++)
    local(y, x, n, designs[i].length);
}

// LLVM cannot count this loop, so it is the planner that unrolls it.
// CHECK-LABEL: define {{.*}} @planned(
// CHECK-COUNT-2: call void @filter.constprop
// CHECK-NEXT: ret void
void planned(int *y, const int *x, int n) {
#pragma uclang loop unroll(full)
  for (int length = 16; length > 2; length = length * length / 40)
    filter(y, x, n, x, length);
}

// CHECK: define internal void @wrapper.constprop.[[WRAPPER]](
// CHECK-NEXT: call void @filter.constprop
