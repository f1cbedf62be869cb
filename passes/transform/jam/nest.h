/* A nest as unroll-and-jam sees it. The outer loop runs in blocks of iterations, one to a lane.
 *
 *   for each block:  checks, or else the original loop does the rest
 *                    the region, for all lanes in lockstep: the body up to the inner loop's end
 *                    the tail, lane by lane in the original order: the rest of the body
 *
 * Each lane keeps its own order of operations, so results are the same to the bit. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_NEST_H
#define UCLANG_PASSES_TRANSFORM_JAM_NEST_H

#include "passes/analysis/body.h"
#include "passes/analysis/terms.h"

enum { UC_JAM_MOST_LOOPS = 6, UC_JAM_MOST_LANES = 64 };

enum uc_jam_obstacle {
  UC_JAM_POSSIBLE,
  UC_JAM_TOO_LARGE,
  UC_JAM_EXIT,
  UC_JAM_BRANCH,
  UC_JAM_CALL,
  UC_JAM_VOLATILE,
  UC_JAM_BOUND,
  UC_JAM_DEPENDENCE,
  UC_JAM_ALIASING,
};

/* base + the sum of step[d] * (iterations that loop d has done), equal to an IR value in as many
 * bits as that has. Steps are invariant. */
struct uc_affine {
  uc_term base, step[UC_JAM_MOST_LOOPS];
  LLVMValueRef root; /* Of an address: the pointer that it is derived from. */
  bool is_exact;     /* Equal to the value extended with its sign. */
};

/* term <= limit, without sign. */
struct uc_check {
  uc_term term;
  uint64_t limit;
  unsigned position; /* If not 0, hoisted loads past this one are safe only once it has passed. */
  struct uc_check *next;
};

/* The bytes from `low` up to `high`. */
struct uc_span {
  uc_term low, high;
};

/* Two spans that must not overlap, of which at least one is computed in the region. */
struct uc_late_check {
  struct uc_span one, other;
  bool spares_own_lane;
  unsigned position; /* It follows this instruction. */
  struct uc_late_check *next;
};

/* Whether and how a value can be computed before the outer loop. */
enum uc_hoisting {
  UC_HOISTABLE,
  UC_UNCONFIRMED, /* It rests on a load that an earlier store may change, so nothing that can trap
                     may rest on it before the checks. */
  UC_NOT_HOISTABLE,
};

struct uc_jam_block {
  LLVMBasicBlockRef ir;
  unsigned loop; /* The innermost of the nest's `loops` that holds it. */
  bool in_region, in_tail;
  bool is_certain;        /* It runs in every iteration, given the guards. */
  unsigned reach;         /* A bit for each inner loop that it leads to. */
  LLVMBasicBlockRef only; /* If it ends in a guard, the successor that is assumed. */
};

struct uc_jam_value {
  LLVMValueRef ir;
  struct uc_jam_block *block;
  unsigned position; /* From 1, in program order. */
  enum uc_hoisting hoisting;
  bool is_known_at_first;     /* Its value in the first iteration can be computed beforehand. */
  bool is_hoisted;            /* Some term reads it. */
  bool is_varying;            /* Lanes differ in it. */
  bool is_live;               /* The lockstep code needs it. */
  bool is_passed;             /* And hands it to the tail. */
  bool is_in_tail;            /* The tail computes it. */
  bool is_deferred;           /* A store of the region that waits for the tail. */
  bool is_guard;              /* A branch whose condition the lockstep code tests. */
  struct uc_jam_value *stack; /* The store to the element that the lanes update in turn. */
  struct uc_jam_value
      *source; /* Of a load: the store whose value of the iteration before it gets. */
  const struct uc_affine *address;      /* Of a load or store. */
  const struct uc_affine *unit_address; /* The same, once its stride is checked to be 1. */
  const struct uc_affine *induction; /* Of a phi of the outer loop, or of a loop that it resumes. */
};

struct uc_jam_loop {
  struct uc_loop *loop;
  unsigned parent;
  struct uc_trips trips;
  LLVMBasicBlockRef header, latch, exit;
  uc_term last;                      /* Its last iteration in lockstep, counted from 0. */
  const struct uc_affine *backedges; /* Of each lane. */
};

struct uc_jam_nest {
  struct uc_function *function;
  struct uc_pool *pool;
  struct uc_algebra algebra;
  enum uc_jam_obstacle obstacle;
  LLVMValueRef culprit; /* The instruction that stands in the way, if one does. */

  struct uc_jam_loop loops[UC_JAM_MOST_LOOPS]; /* The outer loop, then those of the region. */
  unsigned loop_count;
  struct uc_jam_block *blocks; /* In program order. */
  struct uc_jam_value *values;
  unsigned block_count, value_count;
  LLVMBasicBlockRef region_end; /* The latch of its last loop. */

  /* Lanes differ in their inner trip counts. The lockstep code runs what is common to them, and
   * the tail holds the inner loop, to finish it. */
  bool is_ragged;
  bool skips_first; /* The first outer iteration fails a guard, and has to be peeled. */
  bool has_stores;  /* In lockstep. Without, a last block can overlap the one before. */
  bool can_overlap;
  bool checks_memory;
  bool reads_own_stores; /* A lane may. */
  bool mixes_elements;   /* In a lane, accesses with different subscripts may meet. */
  bool is_independent;   /* The lanes are known to miss each other, and need no check for it. */
  /* Within an inner iteration each lane may use what the one before has stored, so they cannot be
   * a vector. If they are stacked, they all update the very same element. */
  bool is_sequenced, is_stacked;
  uc_term start, last_lane; /* The block's first iteration, and its width less 1. */
  struct uc_check *checks;
  struct uc_late_check *late_checks;

  const void *forms; /* Owns the memory of uc_affine_of. */
  struct uc_assumption *assumptions;
  struct uc_bounded *bounded;
};

/* Analyses the nest that `loop` is the outermost of. Changes no IR. */
struct uc_jam_nest *uc_analyse_jam(struct uc_function *function, struct uc_loop *loop,
                                   bool is_independent, struct uc_pool *pool);

/* Notes the first obstacle, and returns false. */
bool uc_jam_refuse(struct uc_jam_nest *nest, enum uc_jam_obstacle obstacle, LLVMValueRef culprit);

/* NULL for what is outside the nest, or off the path that the guards assume. */
struct uc_jam_value *uc_jam_value(const struct uc_jam_nest *nest, LLVMValueRef value);
struct uc_jam_block *uc_jam_block(const struct uc_jam_nest *nest, LLVMBasicBlockRef block);

#define UC_EACH_JAM_VALUE(each, nest)                                                              \
  for (struct uc_jam_value * (each) = (nest)->values;                                              \
       (each) < (nest)->values + (nest)->value_count; (each)++)

/* Control flow (region.c) */

bool uc_find_region(struct uc_jam_nest *nest, struct uc_loop *loop);
const struct uc_jam_block *uc_jam_first_of_tail(const struct uc_jam_nest *nest);
bool uc_jam_contains(const struct uc_jam_nest *nest, unsigned outer, unsigned inner);
bool uc_jam_is_header_phi(const struct uc_jam_nest *nest, const struct uc_jam_value *value);
/* Whether a phi's incoming edge is taken under the guards. */
bool uc_jam_has_edge(const struct uc_jam_nest *nest, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
/* What a header phi starts from, or with `is_next` takes around the loop. NULL if not one value. */
LLVMValueRef uc_jam_incoming(const struct uc_jam_nest *nest, const struct uc_jam_value *phi,
                             bool is_next);
/* Looks through phis that the guards leave one way into. */
LLVMValueRef uc_jam_resolve(const struct uc_jam_nest *nest, LLVMValueRef value);

/* Subscripts and trip counts (affine.c, counts.c) */

/* An integer or pointer as seen from inside loop `from`. What is not affine becomes a leaf. */
const struct uc_affine *uc_affine_of(struct uc_jam_nest *nest, LLVMValueRef value, unsigned from);
/* NULL unless the header phi advances by an invariant step. */
const struct uc_affine *uc_induction_of(struct uc_jam_nest *nest, struct uc_jam_value *phi);
/* The value with its sign or without, by way of a check that it does not wrap; or NULL. */
const struct uc_affine *uc_extend_affine(struct uc_jam_nest *nest, const struct uc_affine *form,
                                         LLVMTypeRef type, bool is_signed);
/* one + factor * other */
struct uc_affine *uc_combine_affine(struct uc_jam_nest *nest, const struct uc_affine *one,
                                    const struct uc_affine *other, int64_t factor);
bool uc_has_same_steps(const struct uc_jam_nest *nest, const struct uc_affine *one,
                       const struct uc_affine *other);
/* Its least and greatest value in a block, or with `one_lane` in the block's first lane. */
struct uc_span uc_extremes(struct uc_jam_nest *nest, const struct uc_affine *form, bool one_lane);
/* How often the loop's back edge is taken, or NULL. */
const struct uc_affine *uc_backedges_of(struct uc_jam_nest *nest, unsigned loop);

/* Sets each loop's `last`, and checks the guards. */
bool uc_count_trips(struct uc_jam_nest *nest);
/* Adds the checks that the forms made so far rest on. */
bool uc_check_wrapping(struct uc_jam_nest *nest);
/* Adds a check that 0 <= term <= limit. Returns false if it could never pass. */
bool uc_require(struct uc_jam_nest *nest, uc_term term, uint64_t limit, unsigned position);

/* Data flow (nest.c) and memory (dependence.c) */

/* Calls `visit` on each value of the region that the term reads. */
void uc_each_leaf(struct uc_jam_nest *nest, uc_term term,
                  void (*visit)(struct uc_jam_nest *, struct uc_jam_value *, void *), void *data);
bool uc_term_varies(struct uc_jam_nest *nest, uc_term term);
uint64_t uc_access_size(const struct uc_jam_nest *nest, LLVMValueRef access);
const struct uc_affine *uc_jam_address(struct uc_jam_nest *nest, struct uc_jam_value *access);
/* Whether the lockstep code, or the code before the loop, makes this access. */
bool uc_is_early_access(const struct uc_jam_value *value);
/* Decides which stores wait for the tail. */
void uc_defer_stores(struct uc_jam_nest *nest);
bool uc_check_dependences(struct uc_jam_nest *nest);

#endif
