/* What one iteration of each of a nest's loops takes: as it is, as LLVM would vectorize it, and
 * jammed. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_MODEL_H
#define UCLANG_PASSES_TRANSFORM_JAM_MODEL_H

#include "passes/transform/jam/shape.h"

enum { UC_CACHE_LINE = 64 };

struct uc_jam_usage {
  double operations, loads, stores, vector, products, lines;
  double registers, vector_registers;   /* Live throughout the loop. */
  double invariants, vector_invariants; /* The same, for what each lane only reads. */
};

struct uc_jam_loop_model {
  struct uc_jam_usage scalar, vectorized, jammed;
  double recurrence;     /* Cycles per iteration. */
  double shared_lines;   /* Cache lines per jammed iteration that each of the `rows` reads again. */
  unsigned vector_width; /* That clang would take along this loop, or 0. */
};

struct uc_jam_model {
  struct uc_jam_nest *nest;
  const struct uc_jam_shape *shape;
  unsigned vector_bits;
  const struct uc_jam_nest *rows; /* The nest around, where a register tile is in question. */
  struct uc_jam_loop_model loops[UC_JAM_MOST_LOOPS];
  struct uc_jam_usage tail;
  bool spills_vectors; /* Of those that change. */
};

/* Fills in `loops` and `tail`, given the rest. */
void uc_build_jam_model(struct uc_jam_model *model);
/* By the busiest resource. */
double uc_jam_cycles(const struct uc_jam_usage *usage);

#endif
