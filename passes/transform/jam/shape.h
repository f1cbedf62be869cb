/* The choices that there are in jamming a nest, their estimates and their code. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_SHAPE_H
#define UCLANG_PASSES_TRANSFORM_JAM_SHAPE_H

#include "passes/planner/plan.h"
#include "passes/transform/jam/nest.h"

struct uc_jam_shape {
  unsigned lanes;
  bool is_vector;
  /* In a register tile, the lanes of the other loop: the rows are scalar, the columns a vector. */
  unsigned tile;
  /* Inner trip counts outside these powers of two take the original loop. 0 sets no limit. */
  unsigned fewest_trips, most_trips;
  unsigned fewest_iterations; /* The same for how often the inner body runs in all. */
  bool is_requested;          /* It runs wherever it is legal, not only where it pays. */
};

/* Facts (shape.c) */

/* A shape as the value of a step, and back. */
unsigned uc_pack_shape(const struct uc_jam_shape *shape);
struct uc_jam_shape uc_unpack_shape(unsigned value);

/* The lanes of a second, narrower kernel for short or leftover runs; or 0. */
unsigned uc_narrow_lanes(const struct uc_jam_nest *nest, const struct uc_jam_shape *shape);
/* The inner loop whose trip count the shape limits. */
unsigned uc_busiest_loop(const struct uc_jam_nest *nest);
/* Whether the lanes of an access are neighbours in memory: 1 upwards, -1 downwards, else 0. */
int uc_lane_direction(struct uc_jam_nest *nest, const struct uc_jam_value *access);
/* A load whose lanes lie `factor` elements apart, where the nest reads all that lies between. The
 * same iteration reads so many elements just `before` and `after` each. */
struct uc_interleaving {
  unsigned factor, before, after; /* All 0 for any other access. */
};
struct uc_interleaving uc_interleaving_of(struct uc_jam_nest *nest,
                                          const struct uc_jam_shape *shape,
                                          const struct uc_jam_value *access);
/* The inner trip count from which a ragged block is wide. */
unsigned uc_wide_from(const struct uc_jam_nest *nest, const struct uc_jam_shape *shape);
/* Whether a vector of the type lies in memory as an array does. */
bool uc_is_packed(const struct uc_jam_nest *nest, LLVMTypeRef type);
/* The type that an instruction gives, or stores. */
LLVMTypeRef uc_data_type(LLVMValueRef instruction);
unsigned uc_bits_in(const struct uc_jam_nest *nest, LLVMTypeRef type);
bool uc_is_element(LLVMTypeRef type);
/* The same as uc_lane_direction, from one iteration of any loop to the next. */
int uc_direction_along(struct uc_jam_nest *nest, const struct uc_jam_value *access, unsigned loop);
/* Whether vector code keeps the value's lanes in one vector. */
bool uc_fits_vector(const struct uc_jam_value *value);

/* Choosing (estimate.c) */

/* Fills in the trip limits of a shape, and returns what it gains. */
struct uc_gain uc_estimate_jam(struct uc_jam_nest *nest, struct uc_jam_shape *shape);

/* The same for the columns of a register tile, against the jam `alone` that they would get anyway.
 * `rows` is the nest of the loop around them. */
struct uc_gain uc_estimate_tile(struct uc_jam_nest *rows, struct uc_jam_nest *columns,
                                const struct uc_jam_shape *alone, struct uc_jam_shape *shape);

/* Building (promote.c, blocks.c) */

/* Turns an element that an inner loop loads and stores into a phi. If it does, the analysis is out
 * of date. Loops must be in simplified form. */
bool uc_promote_sums(struct uc_jam_nest *nest);

/* Puts the jammed nest before the original, which must be in simplified and LCSSA form. Returns
 * the header of the first inner loop's copy. */
LLVMBasicBlockRef uc_build_jam(struct uc_jam_nest *nest, const struct uc_jam_shape *shape);

#endif
