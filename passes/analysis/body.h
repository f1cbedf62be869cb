/* What a loop's body holds, found by looking at each instruction once. */
#ifndef UCLANG_PASSES_ANALYSIS_BODY_H
#define UCLANG_PASSES_ANALYSIS_BODY_H

#include "passes/bridge.h"

/* Steps through the instructions of a loop, inner loops included. */
struct uc_cursor {
  struct uc_loop *loop;
  size_t block;
  LLVMValueRef at;
};

bool uc_advance(struct uc_cursor *cursor);

#define UC_EACH_INSTRUCTION(cursor, in)                                                            \
  for (struct uc_cursor cursor = {.loop = (in)}; uc_advance(&(cursor));)

/* The instruction after `previous` in the function, or the first for NULL. */
LLVMValueRef uc_next_instruction(struct uc_function *function, LLVMValueRef previous);

#define UC_EACH_IN_FUNCTION(each, function)                                                        \
  for (LLVMValueRef each = NULL; ((each) = uc_next_instruction(function, each));)

/* Calls `visit` on each loop inside `parent`, or in the function, inner loops first. */
void uc_each_loop(struct uc_function *function, struct uc_loop *parent,
                  void (*visit)(struct uc_function *, struct uc_loop *, void *), void *data);

/* IR instructions, without those that only inform the optimizer. */
uint64_t uc_function_size(LLVMValueRef function);

/* The address of a load or store, else NULL. */
LLVMValueRef uc_address_of(LLVMValueRef instruction);
bool uc_is_inside(struct uc_loop *loop, LLVMValueRef value);
/* Whether a terminator has a successor outside the loop. */
bool uc_leaves(struct uc_loop *loop, LLVMValueRef end);
bool uc_has_one_use(LLVMValueRef value);
bool uc_is_used_outside(struct uc_loop *loop, LLVMValueRef instruction);

/* How often the body runs in so many trips: not in a last one that only tests. */
uint64_t uc_bodies_in(struct uc_loop *loop, uint64_t trips);

/* Whether some exit of the loop depends on constants alone once `nest` is unrolled around it. */
bool uc_exit_may_fold(struct uc_function *function, struct uc_loop *loop, struct uc_loop *nest);

struct uc_body {
  unsigned size, loads, stores, calls;
  unsigned branches;   /* Conditional, and staying in the loop. */
  unsigned carried;    /* Values that pass from one iteration to the next, counters aside. */
  unsigned narrowest;  /* Bits of the narrowest value loaded, or 0. */
  unsigned widest_sum; /* Bits of the widest integer addition on data. */
  bool has_float, has_vectors, has_assembly, multiplies;
  bool uses_locals, uses_tables;
  bool may_overlap; /* A store may reach what a load of another object reads. */
};

struct uc_body uc_survey(struct uc_function *function, struct uc_loop *loop);

/* How many of the loop's loads and stores `outer` moves by what a vector could not span, and how
 * many loads it does not move at all. */
struct uc_strides {
  unsigned scattered, invariant;
};

struct uc_strides uc_strides(struct uc_function *function, struct uc_loop *loop,
                             struct uc_loop *outer);

/* Values that are live at once: `fixed` throughout the loop, and `per_copy` for each copy of the
 * body that the scheduler may overlap. */
struct uc_pressure {
  unsigned fixed, per_copy;
};

struct uc_pressure uc_pressure(struct uc_function *function, struct uc_loop *loop);

#endif
