#include "passes/analysis/terms.h"

static const struct uc_interval ANY = {INT64_MIN, INT64_MAX};

static int64_t wrapped(int64_t sum, int64_t one, int64_t other) {
  return (int64_t)((uint64_t)sum + (uint64_t)one * (uint64_t)other);
}

static enum uc_variance most_variant(enum uc_variance one, enum uc_variance other) {
  return one > other ? one : other;
}

static struct uc_term *new_term(struct uc_algebra *algebra, unsigned room) {
  return uc_allocate(algebra->pool, sizeof(struct uc_term) + room * sizeof(struct uc_summand));
}

uc_term uc_constant(struct uc_algebra *algebra, int64_t value) {
  struct uc_term *term = new_term(algebra, 0);
  term->constant = value;
  return term;
}

bool uc_are_equal(uc_term one, uc_term other) {
  if (one->constant != other->constant || one->count != other->count)
    return false;
  for (unsigned i = 0; i < one->count; i++)
    if (one->summands[i].atom != other->summands[i].atom ||
        one->summands[i].factor != other->summands[i].factor)
      return false;
  return true;
}

static bool is_same_atom(const struct uc_atom *one, const struct uc_atom *other) {
  if (one->kind != other->kind || one->kind == UC_VARIABLE)
    return false;
  if (one->kind == UC_LEAF)
    return one->leaf == other->leaf;
  return (uc_are_equal(one->left, other->left) && uc_are_equal(one->right, other->right)) ||
         (one->kind != UC_QUOTIENT && uc_are_equal(one->left, other->right) &&
          uc_are_equal(one->right, other->left));
}

static uc_term term_of_atom(struct uc_algebra *algebra, const struct uc_atom *atom,
                            int64_t factor) {
  struct uc_term *term = new_term(algebra, 1);
  term->variance = atom->variance;
  term->summands[term->count++] = (struct uc_summand){atom, factor};
  return term;
}

static uc_term term_of(struct uc_algebra *algebra, struct uc_atom wanted) {
  struct uc_atom *atom = algebra->last;
  while (atom && !is_same_atom(atom, &wanted))
    atom = atom->previous;
  if (!atom) {
    wanted.previous = algebra->last;
    wanted.id = algebra->last ? algebra->last->id + 1 : 0;
    if (wanted.left)
      wanted.variance = most_variant(wanted.left->variance, wanted.right->variance);
    atom = algebra->last = UC_NEW(algebra->pool, struct uc_atom, 1);
    *atom = wanted;
  }
  return term_of_atom(algebra, atom, 1);
}

uc_term uc_leaf(struct uc_algebra *algebra, LLVMValueRef value, enum uc_variance variance,
                struct uc_interval range) {
  return term_of(algebra, (struct uc_atom){.leaf = value, .variance = variance, .range = range});
}

uc_term uc_variable(struct uc_algebra *algebra, struct uc_interval range) {
  return term_of(algebra,
                 (struct uc_atom){.kind = UC_VARIABLE, .variance = UC_PER_BLOCK, .range = range});
}

uc_term uc_add_scaled(struct uc_algebra *algebra, uc_term one, uc_term other, int64_t factor) {
  struct uc_term *sum = new_term(algebra, one->count + other->count);
  sum->constant = wrapped(one->constant, other->constant, factor);
  const struct uc_summand *a = one->summands, *a_end = a + one->count;
  const struct uc_summand *b = other->summands, *b_end = b + other->count;
  while (a < a_end || b < b_end) {
    bool takes_a = b == b_end || (a < a_end && a->atom->id <= b->atom->id);
    struct uc_summand next = takes_a ? *a++ : (struct uc_summand){b->atom, 0};
    if (b < b_end && b->atom == next.atom)
      next.factor = wrapped(next.factor, b++->factor, factor);
    if (next.factor) {
      sum->summands[sum->count++] = next;
      sum->variance = most_variant(sum->variance, next.atom->variance);
    }
  }
  return sum;
}

uc_term uc_add(struct uc_algebra *algebra, uc_term one, uc_term other) {
  return uc_add_scaled(algebra, one, other, 1);
}

uc_term uc_subtract(struct uc_algebra *algebra, uc_term one, uc_term other) {
  return uc_add_scaled(algebra, one, other, -1);
}

uc_term uc_offset(struct uc_algebra *algebra, uc_term term, int64_t constant) {
  return uc_add(algebra, term, uc_constant(algebra, constant));
}

uc_term uc_scale(struct uc_algebra *algebra, uc_term term, int64_t factor) {
  return uc_add_scaled(algebra, uc_constant(algebra, 0), term, factor);
}

static struct uc_interval product_of(struct uc_interval one, struct uc_interval other) {
  struct uc_interval product = {INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; corner++) {
    int64_t value;
    if (__builtin_mul_overflow(corner & 1 ? one.min : one.max, corner & 2 ? other.min : other.max,
                               &value))
      return ANY;
    product.min = value < product.min ? value : product.min;
    product.max = value > product.max ? value : product.max;
  }
  return product;
}

struct uc_interval uc_range_of(uc_term term) {
  struct uc_interval range = {term->constant, term->constant};
  for (unsigned i = 0; i < term->count; i++) {
    int64_t factor = term->summands[i].factor;
    struct uc_interval part =
        product_of(term->summands[i].atom->range, (struct uc_interval){factor, factor});
    if (__builtin_add_overflow(range.min, part.min, &range.min) ||
        __builtin_add_overflow(range.max, part.max, &range.max))
      return ANY;
  }
  return range;
}

uc_term uc_summand_of(struct uc_algebra *algebra, uc_term term, unsigned index) {
  return term_of_atom(algebra, term->summands[index].atom, term->summands[index].factor);
}

/* Takes the factor out of a multiple of one atom, so that 4n * m and n * 4m are alike. */
static uc_term without_factor(struct uc_algebra *algebra, uc_term term, int64_t *factor) {
  if (term->count != 1 || term->constant)
    return term;
  *factor = wrapped(0, *factor, term->summands[0].factor);
  return term_of_atom(algebra, term->summands[0].atom, 1);
}

uc_term uc_multiply(struct uc_algebra *algebra, uc_term one, uc_term other) {
  if (!one->count || !other->count)
    return one->count ? uc_scale(algebra, one, other->constant)
                      : uc_scale(algebra, other, one->constant);
  int64_t factor = 1;
  struct uc_atom product = {.kind = UC_PRODUCT};
  product.left = without_factor(algebra, one, &factor);
  product.right = without_factor(algebra, other, &factor);
  product.range = product_of(uc_range_of(product.left), uc_range_of(product.right));
  return uc_scale(algebra, term_of(algebra, product), factor);
}

uc_term uc_minimum(struct uc_algebra *algebra, uc_term one, uc_term other) {
  struct uc_interval lead = uc_range_of(uc_subtract(algebra, one, other));
  if (lead.max <= 0 || lead.min >= 0)
    return lead.max <= 0 ? one : other;
  struct uc_interval a = uc_range_of(one), b = uc_range_of(other);
  return term_of(algebra, (struct uc_atom){.kind = UC_MINIMUM,
                                           .left = one,
                                           .right = other,
                                           .range = {a.min < b.min ? a.min : b.min,
                                                     a.max < b.max ? a.max : b.max}});
}

uc_term uc_maximum(struct uc_algebra *algebra, uc_term one, uc_term other) {
  uc_term negated = uc_minimum(algebra, uc_scale(algebra, one, -1), uc_scale(algebra, other, -1));
  return uc_scale(algebra, negated, -1);
}

uc_term uc_magnitude(struct uc_algebra *algebra, uc_term term) {
  return uc_maximum(algebra, term, uc_scale(algebra, term, -1));
}

static int64_t floor_quotient(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

uc_term uc_divide(struct uc_algebra *algebra, uc_term term, int64_t divisor) {
  struct uc_interval range = uc_range_of(term);
  bool is_exact = divisor == 1 || (range.min > INT64_MIN && range.max < INT64_MAX);
  struct uc_term *quotient = new_term(algebra, term->count);
  quotient->constant = floor_quotient(term->constant, divisor);
  quotient->variance = term->variance;
  for (; quotient->count < term->count; quotient->count++) {
    struct uc_summand summand = term->summands[quotient->count];
    is_exact &= summand.factor % divisor == 0;
    quotient->summands[quotient->count] =
        (struct uc_summand){summand.atom, summand.factor / divisor};
  }
  if (is_exact)
    return quotient;
  return term_of(algebra, (struct uc_atom){.kind = UC_QUOTIENT,
                                           .left = term,
                                           .right = uc_constant(algebra, divisor),
                                           .range = {floor_quotient(range.min, divisor),
                                                     floor_quotient(range.max, divisor)}});
}

static int64_t sample_atom(const struct uc_atom *atom, unsigned choice) {
  if (atom->left) {
    int64_t left = uc_sample(atom->left, choice), right = uc_sample(atom->right, choice);
    return atom->kind == UC_PRODUCT   ? wrapped(0, left, right)
           : atom->kind == UC_MINIMUM ? (left < right ? left : right)
                                      : floor_quotient(left, right);
  }
  if (atom->leaf && LLVMGetTypeKind(LLVMTypeOf(atom->leaf)) == LLVMPointerTypeKind)
    return (int64_t)(1 + ((atom->id + 1) * (2 * choice + 1)) % 61) << 28;
  uint64_t mixed =
      ((atom->id + 1) * UINT64_C(0x9e3779b97f4a7c15) + choice) * UINT64_C(0xbf58476d1ce4e5b9);
  int64_t value = atom->leaf ? INT64_C(4) << (mixed >> 61) : 3;
  return value > atom->range.max   ? atom->range.max
         : value < atom->range.min ? atom->range.min
                                   : value;
}

int64_t uc_sample(uc_term term, unsigned choice) {
  int64_t sum = term->constant;
  for (unsigned i = 0; i < term->count; i++)
    sum = wrapped(sum, term->summands[i].factor, sample_atom(term->summands[i].atom, choice));
  return sum;
}

static LLVMValueRef expand_quotient(const struct uc_expander *expander, LLVMValueRef dividend,
                                    int64_t divisor) {
  LLVMBuilderRef builder = expander->builder;
  if (!(divisor & (divisor - 1)))
    return LLVMBuildAShr(builder, dividend,
                         LLVMConstInt(expander->integer, __builtin_ctzll(divisor), false), "");
  /* For a negative x, the quotient is ~(~x / divisor). */
  LLVMValueRef sign =
      LLVMBuildAShr(builder, dividend, LLVMConstInt(expander->integer, 63, false), "");
  LLVMValueRef quotient = LLVMBuildUDiv(builder, LLVMBuildXor(builder, dividend, sign, ""),
                                        LLVMConstInt(expander->integer, divisor, false), "");
  return LLVMBuildXor(builder, quotient, sign, "");
}

static LLVMValueRef expand_atom(const struct uc_expander *expander, const struct uc_atom *atom) {
  LLVMBuilderRef builder = expander->builder;
  if (!atom->left) {
    LLVMValueRef value = expander->supply(expander->data, atom);
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind
               ? LLVMBuildPtrToInt(builder, value, expander->integer, "")
               : LLVMBuildSExtOrBitCast(builder, value, expander->integer, "");
  }
  LLVMValueRef left = uc_expand(expander, atom->left);
  if (atom->kind == UC_QUOTIENT)
    return expand_quotient(expander, left, atom->right->constant);
  LLVMValueRef right = uc_expand(expander, atom->right);
  if (atom->kind == UC_PRODUCT)
    return LLVMBuildMul(builder, left, right, "");
  return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLT, left, right, ""), left, right,
                         "");
}

/* The least changeable atoms go first, so that their sum can be hoisted. */
LLVMValueRef uc_expand(const struct uc_expander *expander, uc_term term) {
  LLVMBuilderRef builder = expander->builder;
  LLVMValueRef sum = NULL;
  for (enum uc_variance variance = UC_INVARIANT; variance <= term->variance; variance++)
    for (unsigned i = 0; i < term->count; i++) {
      struct uc_summand summand = term->summands[i];
      if (summand.atom->variance != variance)
        continue;
      LLVMValueRef part = expand_atom(expander, summand.atom);
      if (summand.factor != 1)
        part =
            LLVMBuildMul(builder, part, LLVMConstInt(expander->integer, summand.factor, true), "");
      sum = sum ? LLVMBuildAdd(builder, sum, part, "") : part;
    }
  LLVMValueRef constant = LLVMConstInt(expander->integer, term->constant, true);
  return !sum ? constant : term->constant ? LLVMBuildAdd(builder, sum, constant, "") : sum;
}
