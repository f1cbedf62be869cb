// Where pinning cannot give clang's bits the loops stay, and flags that waive the bits free them.
// RUN: uclang -O2 %x86 %explain %s 2>&1 | FileCheck %s --check-prefixes=SUM,CALL
// RUN: uclang -O2 %a64 %explain %s 2>&1 | FileCheck %s --check-prefixes=NO-SUM,CALL
// RUN: uclang -O2 %a64 -ffp-contract=off %explain %s 2>&1 | FileCheck %s --check-prefix=SUM
// RUN: uclang -O2 %x86 -flto %explain %s 2>&1 | FileCheck %s --check-prefixes=NO-SUM,NO-CALL
// RUN: uclang -O2 %x86 -fveclib=libmvec %explain %s 2>&1 | FileCheck %s --check-prefixes=SUM,NO-CALL
// RUN: uclang -O2 %x86 -S %s -o - | FileCheck %s --check-prefix=CODE
// RUN: uclang -O2 %x86 -fno-math-errno -S %s -o - | FileCheck %s --check-prefix=CODE
// RUN: uclang -O2 %x86 -ffast-math -S %s -o - | not grep sinf

static const float taps[96] = {[3] = 0.3f, [40] = 0.7f, [77] = 1.1f};

// On AArch64, `n` decides how many products of the second sum are rounded.
float run_time_sum(const float *x, int n) {
  float sum = 0;
  for (int i = 0; i < 96; i++)
    if (taps[i] != 0)
      sum += taps[i] * x[i];
  // SUM: :[[@LINE-3]]:3: remark: unrolled completely (96 iterations): 96 loads
  // NO-SUM: :[[@LINE-4]]:3: remark: {{.*}} might no longer equal clang's to the bit
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sum;
}

// CODE-LABEL: known_angles:
// CODE-COUNT-3: callq sinf
void known_angles(float *restrict y, const float *restrict x) {
  for (int i = 0; i < 96; i++)
    if (taps[i] != 0)
      y[i] = x[i] * __builtin_sinf(taps[i]);
  // CALL: :[[@LINE-3]]:3: remark: unrolled completely (96 iterations): 96 loads
  // NO-CALL: :[[@LINE-4]]:3: remark: {{.*}} might no longer equal clang's to the bit
}
