/* The kernels that are linked into program.c. bench/tune.py writes the table. */
#ifndef UCLANG_BENCH_TUNE_PROGRAM_H
#define UCLANG_BENCH_TUNE_PROGRAM_H

/* As in kernels/kernel.h and nests/nest.h. */
typedef void kernel_function(void *out, const void *bytes, const float *floats, int n);
typedef void nest_function(int n, void *a, void *b, void *c);

struct entry {
  const char *name; /* NULL ends the table. */
  long calls;       /* In one run of the workload. */
  kernel_function *kernel;
  nest_function *nest;
  const int *size; /* A nest's. */
};

extern const struct entry entries[];

#endif
