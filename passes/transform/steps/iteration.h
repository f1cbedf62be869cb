/* Copies single iterations of a loop into a detour. The transformations in this folder build on
 * it. A copy reads and writes just what the source's iteration would. */
#ifndef UCLANG_PASSES_TRANSFORM_STEPS_ITERATION_H
#define UCLANG_PASSES_TRANSFORM_STEPS_ITERATION_H

#include "passes/transform/rewriting.h"

struct uc_iteration {
  struct uc_detour *detour;
};

/* The size of an innermost loop that the policy lets this key make `copies` of, if it is at most
 * `largest` and has no calls; else 0. */
unsigned uc_size_to_copy(struct uc_loop_facts *facts, enum uc_key key, unsigned copies,
                         unsigned largest);

/* To be asked when a plan is applied, as other plans may have changed the loop. */
bool uc_can_write_iterations(struct uc_loop *loop);

/* The iteration that follows another, or the first for NULL. */
struct uc_iteration *uc_iteration_after(struct uc_detour *detour,
                                        const struct uc_iteration *before);
/* Begins a loop in a new block, whose phis then stand for the iteration's. Returns a phi that
 * counts from 0, for which the caller adds the next value. */
LLVMValueRef uc_open_loop(struct uc_iteration *iteration);
/* Makes `next` what the loop opened at `first` goes on with, from the current block. */
void uc_loop_back(const struct uc_iteration *first, const struct uc_iteration *next);
/* Has the source loop go on with this iteration, if it resumes from the current block. */
void uc_resume_at(const struct uc_iteration *iteration);

LLVMValueRef uc_copy_of(const struct uc_iteration *iteration, LLVMValueRef value);
/* Uses `copy` instead of copying the value. */
void uc_substitute(struct uc_iteration *iteration, LLVMValueRef value, LLVMValueRef copy);
/* Writes it with its exits, but for that of `untested`, which is known not to be taken. */
void uc_write_iteration(struct uc_iteration *iteration, LLVMBasicBlockRef untested);
/* Runs this iteration and the rest in a plain loop. The source loop is then only ever run whole,
 * and so compiles to the code that it would without the detour. */
void uc_write_rest(struct uc_iteration *iteration);

#endif
