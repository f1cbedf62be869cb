/* What each nest gives the harness. The nests are model-written. */
#ifndef UCLANG_BENCH_NESTS_NEST_H
#define UCLANG_BENCH_NESTS_NEST_H

/* The edge of the matrices. */
extern const int size;

/* Gets `size`, and three distinct arrays of size * size doubles between 1 and 2. */
void kernel(int n, void *a, void *b, void *c);

#endif
