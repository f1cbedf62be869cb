/* The best jam of one loop that the policy allows. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_CHOICE_H
#define UCLANG_PASSES_TRANSFORM_JAM_CHOICE_H

#include "passes/planner/transformation.h"
#include "passes/transform/jam/shape.h"

enum { UC_FEWEST_VECTOR_LANES = 4 };

extern const struct uc_transformation uc_unroll_and_jam, uc_register_tile;

struct uc_jam_choice {
  struct uc_jam_nest *nest; /* NULL if the loop is not to be jammed. */
  unsigned most_lanes;
  bool allows_vectors;
  struct uc_jam_shape shape; /* Without lanes if none gains. */
  struct uc_gain gain;
};

/* Is worked out once for each loop. */
const struct uc_jam_choice *uc_jam_choice_for(struct uc_loop_facts *facts);

/* The shape that improves most on `gain`, from `fewest` lanes to `most`; without lanes if there is
 * none. */
struct uc_jam_shape uc_choose_jam(struct uc_jam_nest *nest, struct uc_jam_shape fewest,
                                  unsigned most, bool has_vectors, struct uc_gain *gain);

/* As many of these copies of the loop's body as the policy's caps allow. */
unsigned uc_cap_lanes(const struct uc_loop_facts *facts, unsigned lanes);

#endif
