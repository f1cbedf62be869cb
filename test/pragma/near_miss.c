// A misspelled request draws a warning with the right spelling, but never fails a build.
// RUN: uclang -O2 -Werror -c %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: uclang -O2 -Wno-unknown-pragmas -c %s -o /dev/null 2>&1 | count 0
// RUN: uclang -O2 -w -c %s -o /dev/null 2>&1 | count 0
void emit(int);
#define LOOP for (int i = 0; i < n; i++) emit(i)

void misspelled(int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma unroll 8'?
#pragma gcc unroll 8
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma unroll 8'?
#pragma loop unroll(8)
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma unroll 4'?
#pragma UNROLL(4)
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma unroll'?
#pragma clang unroll(full)
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma nounroll'?
#pragma loop unroll(disable)
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma unroll 2'?
#pragma unroll_count(2)
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma nounroll'?
#pragma no_unroll
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma unroll'?
#pragma unrol
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma clang loop unroll_count(2)'?
#pragma Clang loop unroll_count(2)
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma uclang loop count(2)'?
#pragma uClang loop count(2)
  LOOP;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} did you mean '#pragma unroll 2'?
  _Pragma("GCC UNROLL 2")
  LOOP;
}

void understood_or_unrelated(int n) {
#pragma GCC unroll 2
  LOOP;
#pragma unroll(2)
  LOOP;
#pragma nounroll
  LOOP;
#pragma clang loop unroll_count(2)
  LOOP;
#pragma uclang loop count(2)
  LOOP;
#pragma omp unroll partial(2)
  LOOP;
#pragma HLS unroll
  LOOP;
#pragma GCC ivdep
  LOOP;
#pragma loop(no_vector)
  LOOP;
#pragma control
  LOOP;
#pragma mark unroll
  LOOP;
#pragma
  LOOP;
}
