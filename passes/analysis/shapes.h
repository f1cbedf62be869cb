/* Quick judgements of what kind of loop this is. */
#ifndef UCLANG_PASSES_ANALYSIS_SHAPES_H
#define UCLANG_PASSES_ANALYSIS_SHAPES_H

#include "passes/analysis/body.h"

enum {
  /* A shorter loop does not fill a vector. */
  UC_FEWEST_VECTOR_TRIPS = 4,
  /* A loop of at most this many iterations may never get as far as its vector code. */
  UC_SHORT_LOOP = 8,
  /* A fair mean for the machine code of one of LLVM's cost units. */
  UC_BYTES_PER_INSTRUCTION = 4,
};

/* Whether the loop carries more values than a few sums. */
bool uc_is_recurrence(struct uc_function *function, struct uc_loop *loop);
/* Whether the loop vectorizer is on, and nothing in the loop plainly stands in its way. */
bool uc_has_plain_body(struct uc_function *function, struct uc_loop *loop,
                       const struct uc_trips *trips);
/* Whether the body adds integers in more bits than it loads. */
bool uc_has_narrow_data(const struct uc_body *body);

/* The trip count that trials assume. */
unsigned uc_usual_trips(struct uc_trips trips);
/* The same facts, with a `max` that is likely rather than proven: a counter that rises to a
 * constant seldom starts below zero. */
struct uc_trips uc_likely_trips(struct uc_function *function, struct uc_loop *loop);

/* Whether the loop counts on from where another loop has stopped, as the end of a loop that was
 * unrolled by hand does. */
bool uc_is_remainder(struct uc_function *function, struct uc_loop *loop);

LLVMValueRef uc_without_casts(LLVMValueRef value);
/* The constant second operand of an instruction with this opcode, or 0. */
int64_t uc_constant_of(LLVMValueRef value, LLVMOpcode opcode);

#endif
