/* Symbolic 64-bit integers for run-time checks and addresses: a constant plus multiples of atoms.
 * Unlike LLVM's scalar evolution they can name values that a transformation has yet to hoist, and
 * cost nothing until they are emitted. Arithmetic wraps. */
#ifndef UCLANG_PASSES_ANALYSIS_TERMS_H
#define UCLANG_PASSES_ANALYSIS_TERMS_H

#include "passes/bridge.h"

/* From the least to the most changeable. */
enum uc_variance {
  UC_INVARIANT, /* The same throughout the nest. */
  UC_PER_BLOCK, /* The same throughout one block of outer iterations. */
  UC_FROM_BODY, /* Known only once the body has computed it. */
};

struct uc_interval {
  int64_t min, max;
};

struct uc_atom {
  enum { UC_LEAF, UC_VARIABLE, UC_PRODUCT, UC_MINIMUM, UC_QUOTIENT } kind;
  LLVMValueRef leaf; /* An integer, which is extended with its sign, or a pointer. */
  const struct uc_term *left, *right;
  enum uc_variance variance;
  struct uc_interval range;
  unsigned id;
  struct uc_atom *previous;
};

struct uc_summand {
  const struct uc_atom *atom;
  int64_t factor;
};

struct uc_term {
  int64_t constant;
  enum uc_variance variance;
  unsigned count;
  struct uc_summand summands[]; /* By their atoms' ids. */
};

/* Equal atoms of one algebra are one object. */
struct uc_algebra {
  struct uc_pool *pool;
  struct uc_atom *last;
};

typedef const struct uc_term *uc_term;

uc_term uc_constant(struct uc_algebra *algebra, int64_t value);
uc_term uc_leaf(struct uc_algebra *algebra, LLVMValueRef value, enum uc_variance variance,
                struct uc_interval range);
/* A new unknown, which whoever emits it supplies. */
uc_term uc_variable(struct uc_algebra *algebra, struct uc_interval range);

/* one + factor * other */
uc_term uc_add_scaled(struct uc_algebra *algebra, uc_term one, uc_term other, int64_t factor);
uc_term uc_add(struct uc_algebra *algebra, uc_term one, uc_term other);
uc_term uc_subtract(struct uc_algebra *algebra, uc_term one, uc_term other);
uc_term uc_offset(struct uc_algebra *algebra, uc_term term, int64_t constant);
uc_term uc_scale(struct uc_algebra *algebra, uc_term term, int64_t factor);
uc_term uc_multiply(struct uc_algebra *algebra, uc_term one, uc_term other);
/* Signed, for terms whose difference does not overflow. */
uc_term uc_minimum(struct uc_algebra *algebra, uc_term one, uc_term other);
uc_term uc_maximum(struct uc_algebra *algebra, uc_term one, uc_term other);
uc_term uc_magnitude(struct uc_algebra *algebra, uc_term term);
/* Rounded down, by a positive constant. */
uc_term uc_divide(struct uc_algebra *algebra, uc_term term, int64_t divisor);

/* The summand at `index`, as a term. */
uc_term uc_summand_of(struct uc_algebra *algebra, uc_term term, unsigned index);

bool uc_are_equal(uc_term one, uc_term other);
static inline bool uc_is_constant(uc_term term, int64_t value) {
  return !term->count && term->constant == value;
}
struct uc_interval uc_range_of(uc_term term);

/* The term's value under an arbitrary choice of small positive integers and distant pointers. Each
 * `choice` is the same for all terms. */
int64_t uc_sample(uc_term term, unsigned choice);

/* Where and how terms become instructions. */
struct uc_expander {
  LLVMBuilderRef builder;
  LLVMTypeRef integer;
  /* The value of a leaf in its own type, or of a variable. */
  LLVMValueRef (*supply)(void *data, const struct uc_atom *atom);
  void *data;
};

LLVMValueRef uc_expand(const struct uc_expander *expander, uc_term term);

#endif
