/* Writes a faster way through a loop ahead of it. The loop stays, and resumes wherever the new code
 * stops. */
#ifndef UCLANG_PASSES_TRANSFORM_REWRITING_H
#define UCLANG_PASSES_TRANSFORM_REWRITING_H

#include "passes/llvm/evolution.h"
#include "passes/planner/transformation.h"

/* Proposes one step for the loop, whose gain needs no trial. Unless the loop has a small bound or a
 * constant length, there is no telling whether the new code will run. */
void uc_propose_modelled(struct uc_search *search, struct uc_loop_facts *facts,
                         const struct uc_transformation *transformation, unsigned value,
                         struct uc_gain gain);

/* Reading */

#define UC_EACH_PHI(phi, block)                                                                    \
  for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi);                     \
       (phi) = LLVMGetNextInstruction(phi))

bool uc_calls(LLVMValueRef value, const char *intrinsic);
/* The operands, but for a call's callee. */
unsigned uc_argument_count(LLVMValueRef instruction);
LLVMValueRef uc_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);
/* The one other block that leads to this one, or NULL. */
LLVMBasicBlockRef uc_only_predecessor(LLVMBasicBlockRef block);
/* The one block that leads to the header from outside, and from inside; or NULL. */
LLVMBasicBlockRef uc_preheader_of(struct uc_loop *loop);
LLVMBasicBlockRef uc_latch_of(struct uc_loop *loop);
/* A header phi's value on entry, and for the next iteration; NULL if there are several. */
LLVMValueRef uc_start_of(struct uc_loop *loop, LLVMValueRef phi);
LLVMValueRef uc_next_of(struct uc_loop *loop, LLVMValueRef phi);
/* The invariant that each iteration adds to a header phi, in bytes for a pointer; or NULL. */
LLVMValueRef uc_increment_of(struct uc_function *function, struct uc_loop *loop, LLVMValueRef phi);

/* What each iteration adds to the value, if that is always the same; else NULL. */
const struct uc_formula *uc_step_of(struct uc_function *function, struct uc_loop *loop,
                                    LLVMValueRef value);
/* The first iteration's value, for one that has a step. */
const struct uc_formula *uc_first_of(struct uc_function *function, LLVMValueRef value);

/* Building */

/* Computes a formula in the loop's preheader. */
LLVMValueRef uc_compute_before(struct uc_function *function, const struct uc_formula *formula,
                               struct uc_loop *loop);

/* Writes at the end of `block`, or before its terminator, under the source line of `like`'s. */
LLVMBuilderRef uc_builder_at(LLVMBasicBlockRef block, LLVMBasicBlockRef like);
/* A constant of 64 bits, and one of 1. */
LLVMValueRef uc_int64(struct uc_function *function, int64_t count);
LLVMValueRef uc_truth(struct uc_function *function, bool truth);
/* Calls the variant of the intrinsic for the first argument's type. */
LLVMValueRef uc_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMValueRef *arguments,
                                unsigned count);
/* The same integer, through a call that takes no code and that the SLP vectorizer cannot pack. */
LLVMValueRef uc_build_fence(LLVMBuilderRef builder, LLVMValueRef value);
/* `a` if it compares so with `b`, else `b`. */
LLVMValueRef uc_build_choice(LLVMBuilderRef builder, LLVMIntPredicate predicate, LLVMValueRef a,
                             LLVMValueRef b);
/* An integer or pointer after `count` increments. */
LLVMValueRef uc_build_advance(LLVMBuilderRef builder, LLVMValueRef start, LLVMValueRef increment,
                              LLVMValueRef count);
/* Rounds a count down to a multiple. */
LLVMValueRef uc_build_multiple(LLVMBuilderRef builder, LLVMValueRef count, unsigned of);
LLVMValueRef uc_build_phi(LLVMBuilderRef builder, LLVMValueRef start, LLVMBasicBlockRef from);
void uc_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);
/* Says which way a conditional branch nearly always goes. */
void uc_expect(LLVMValueRef branch, bool outcome);

/* Detours */

struct uc_detour {
  struct uc_function *function;
  struct uc_loop *loop;
  struct uc_pool *pool;
  LLVMBuilderRef builder;    /* Starts at the end of what was the preheader. */
  LLVMBasicBlockRef resume;  /* The new preheader, with a phi for each of the header's. */
  LLVMBasicBlockRef *blocks; /* The loop's, as from uc_ordered_blocks. */
  struct uc_new_loop *loops;
};

/* Whether the loop is in the form that a detour needs. */
bool uc_can_detour(struct uc_loop *loop);
/* From here to the end, LLVM's analyses are stale: only the loops' own blocks can be relied on. */
void uc_begin_detour(struct uc_detour *detour, struct uc_function *function, struct uc_loop *loop,
                     struct uc_pool *pool);
/* Ends the life of every uc_loop. */
void uc_end_detour(struct uc_detour *detour);
LLVMBasicBlockRef uc_add_block(struct uc_detour *detour);
/* Says where a header phi starts if the loop resumes from this block. */
void uc_resume_with(struct uc_detour *detour, LLVMValueRef phi, LLVMValueRef value,
                    LLVMBasicBlockRef from);
void uc_resume_at_start(struct uc_detour *detour, LLVMBasicBlockRef from);
/* Leaves all to the loop unless the condition holds, and goes on in a new block. */
void uc_go_on_if(struct uc_detour *detour, LLVMValueRef condition);
/* The same for the condition that an unsigned value lies within these bounds. */
void uc_go_on_if_within(struct uc_detour *detour, LLVMValueRef value, uint64_t least,
                        uint64_t most);
/* Keeps LLVM from vectorizing or unrolling the new loop with this header, if there is one. */
void uc_note_loop(struct uc_detour *detour, LLVMBasicBlockRef header);
/* Takes that back for the last one. */
void uc_leave_to_llvm(struct uc_detour *detour);
/* Closes a loop in which the phi `index` rises by `step` to `end`, and goes on in a new block. */
void uc_close_counted_loop(struct uc_detour *detour, LLVMBuilderRef builder, LLVMValueRef index,
                           unsigned step, LLVMValueRef end);

#endif
