/* What the files that build a jammed nest share. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_BUILDER_H
#define UCLANG_PASSES_TRANSFORM_JAM_BUILDER_H

#include "passes/transform/jam/shape.h"

struct uc_jam_builder {
  struct uc_jam_nest *nest;
  const struct uc_jam_shape *shape;
  LLVMBuilderRef ir;
  LLVMContextRef context;
  LLVMTypeRef integer;
  /* By the position of a value: its copy before the loop, and the array that passes it on. */
  LLVMValueRef *hoisted, *buffers;
  LLVMValueRef start, last_lane; /* Of the block. */
  LLVMBasicBlockRef give_up;     /* Where a check that fails leads. */
};

/* A new block, placed before the original loop. */
LLVMBasicBlockRef uc_jam_new_block(const struct uc_jam_builder *builder);
LLVMValueRef uc_jam_integer(const struct uc_jam_builder *builder, int64_t value);
/* Goes on in a new block if the condition holds, and else gives up. */
void uc_jam_continue_if(struct uc_jam_builder *builder, LLVMValueRef condition, bool is_likely);
/* Inserts a copy of an instruction, which still has the original's operands. */
LLVMValueRef uc_jam_copy(const struct uc_jam_builder *builder, LLVMValueRef original);
/* An invariant value, or any value's in the first iteration, at the first place that needs it. */
LLVMValueRef uc_jam_hoisted(struct uc_jam_builder *builder, LLVMValueRef value);
/* A term that reads nothing from the body. */
LLVMValueRef uc_jam_expand(struct uc_jam_builder *builder, uc_term term);
/* value + step * count, in the value's own type. */
LLVMValueRef uc_jam_advance(struct uc_jam_builder *builder, LLVMValueRef value, uc_term step,
                            LLVMValueRef count);
/* Where a passed value's lane lies in its array. */
LLVMValueRef uc_jam_buffer_at(const struct uc_jam_builder *builder,
                              const struct uc_jam_value *value, LLVMValueRef lane);
/* Marks a new loop as needing no verdict and no unrolling. In a trial, it runs `trips` times. */
void uc_jam_settle(const struct uc_jam_builder *builder, LLVMValueRef latch, bool may_vectorize,
                   double trips);
/* Of one of the nest's loops, as trials assume them. */
double uc_jam_trial_trips(const struct uc_jam_builder *builder, unsigned loop);
/* Sets the odds that a branch goes to its first successor. */
void uc_jam_weigh(const struct uc_jam_builder *builder, LLVMValueRef branch, double odds);

/* Builds the region for this many lanes (lockstep.c), and fills the buffers. Returns the header of
 * its first loop. */
LLVMBasicBlockRef uc_build_lockstep(struct uc_jam_builder *builder, unsigned lanes);

/* Builds the loop over the block's lanes from `first_lane` (tail.c). `copies` has, by position, the
 * value on entry of each outer phi that is no induction; afterwards, each value of the last lane.
 */
void uc_build_tail(struct uc_jam_builder *builder, LLVMValueRef first_lane, LLVMValueRef *copies);

#endif
