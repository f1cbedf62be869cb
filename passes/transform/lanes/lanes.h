/* Runs several iterations of a loop without branches side by side, one in each lane of a vector.
 * The transformations in this folder build on it, for loops that LLVM's vectorizer gives up on or
 * serves badly. The source loop always stays, for whatever the new code leaves. */
#ifndef UCLANG_PASSES_TRANSFORM_LANES_LANES_H
#define UCLANG_PASSES_TRANSFORM_LANES_LANES_H

#include "passes/llvm/evolution.h"
#include "passes/llvm/lanes.h"
#include "passes/planner/transformation.h"

enum { UC_MOST_LANES = 96, UC_MOST_CARRIED = 4, UC_LONGEST_PERIOD = 32 };

/* Examining (examine.c) */

/* How a value changes from one iteration to the next, from the simplest way on. */
enum uc_variation {
  UC_UNIFORM,
  UC_PERIODIC,
  UC_COUNTED, /* It follows from the iteration's number, without reading what moves. */
  UC_VARYING,
};

struct uc_lane_value {
  enum uc_variation variation;
  bool is_loaded;         /* It depends on a load in the loop. */
  bool is_carried;        /* It depends on a phi in `carried`. */
  int64_t stride;         /* Of a load or store that moves through an array, in bytes. */
  LLVMValueRef increment; /* Of a phi that counts. */
  unsigned signed_bits, unsigned_bits;
};

struct uc_lanes {
  struct uc_function *function;
  struct uc_loop *loop;
  struct uc_pool *pool;
  LLVMBasicBlockRef block;
  const struct uc_formula *backedges;
  unsigned period; /* Of all periodic values together; 1 if there are none. */
  unsigned stores;
  bool has_delays; /* Some phi only hands on what an earlier iteration loaded. */
  bool loads_come_first;
  unsigned narrowest; /* Bits of the narrowest element that it moves through, or 0. */
  /* The phis that neither count nor repeat. The caller must give them their lanes. */
  LLVMValueRef carried[UC_MOST_CARRIED];
  unsigned carried_count;
  struct uc_overlap *overlaps; /* The tests to be made at run time. */
  unsigned overlap_count, passes;
};

/* Whether the policy, the target and a glance at the loop allow vector code under this key. */
bool uc_may_use_lanes(struct uc_function *function, struct uc_loop *loop,
                      const struct uc_settings *settings, enum uc_key key);
/* NULL unless the loop is countable, and each of its instructions can run in lanes. */
struct uc_lanes *uc_examine_lanes(struct uc_function *function, struct uc_loop *loop,
                                  struct uc_pool *pool);
struct uc_lane_value *uc_lane_value(const struct uc_lanes *lanes, LLVMValueRef value);
unsigned uc_bits_of(const struct uc_lanes *lanes, LLVMTypeRef type);
/* The type that a load or store moves. */
LLVMTypeRef uc_element_of(LLVMValueRef access);
/* What a pass of `width` lanes gains over as many iterations, and adds in code. `latency` is the
 * cycles that an iteration must wait for the one before, and `extra` the instructions that the
 * caller adds to a pass. */
struct uc_gain uc_gain_of_lanes(const struct uc_lanes *lanes, unsigned width, unsigned latency,
                                unsigned extra);

/* Writing vector code (widen.c) */

/* One pass through the body for `width` iterations. */
struct uc_pass {
  struct uc_lanes *lanes;
  struct uc_pass *setup; /* Runs before, and takes what all passes share. NULL in that one. */
  LLVMBuilderRef builder;
  LLVMValueRef index; /* The number of the iteration in the first lane, in 64 bits. */
  unsigned width, serial;
};

/* Must come before the function changes. */
void uc_note_ranges(struct uc_lanes *lanes);
/* Writes at the end of `block`. */
struct uc_pass *uc_begin_pass(struct uc_lanes *lanes, struct uc_pass *setup,
                              LLVMBasicBlockRef block, unsigned width);
void uc_end_pass(struct uc_pass *pass);
/* Makes `copy` stand for a uniform value, or one from outside the loop. */
void uc_bind_scalar(struct uc_pass *setup, LLVMValueRef value, LLVMValueRef copy);
void uc_bind_vector(struct uc_pass *pass, LLVMValueRef value, LLVMValueRef vector);
LLVMValueRef uc_scalar(struct uc_pass *pass, LLVMValueRef value, unsigned lane);
LLVMValueRef uc_vector(struct uc_pass *pass, LLVMValueRef value);
/* Copies an instruction, with the operands of one lane. */
LLVMValueRef uc_copy_for_lane(struct uc_pass *pass, LLVMValueRef instruction, unsigned lane);
/* Writes loads and stores in their order, with all that they depend on: the loads that precede
 * every store, or else the rest. */
void uc_widen_accesses(struct uc_pass *pass, bool leading_loads);
LLVMValueRef uc_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned width);
/* Lane `i` of the result is lane `first + step * i` of `a` and `b` laid end to end. */
LLVMValueRef uc_shuffle(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, unsigned width,
                        unsigned first, int step);

/* Overlap (overlap.c) */

/* Finds the tests that stores need, for passes of up to `width` lanes. Accesses share a test if
 * their distance is the same throughout `scope`. Returns false if the loop cannot pass them. */
bool uc_plan_overlaps(struct uc_lanes *lanes, struct uc_loop *scope, unsigned width);
/* Computes those distances, which must come before the function changes. */
void uc_prepare_overlaps(struct uc_lanes *lanes, struct uc_loop *scope);
/* Goes to `bail` if running `trips` iterations in lanes could change the result. Else `setup` goes
 * on in a new block. */
void uc_test_overlaps(struct uc_pass *setup, LLVMValueRef trips, LLVMBasicBlockRef bail);
/* The same for one condition, which seldom holds. */
void uc_bail_if(struct uc_pass *setup, LLVMValueRef condition, LLVMBasicBlockRef bail);

/* Whether a loop of constant length that LLVM is about to unroll would be better off with rows.c.
 */
bool uc_is_short_row(struct uc_function *function, struct uc_loop *loop,
                     const struct uc_settings *settings);

#endif
