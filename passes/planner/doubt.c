/* Each sign is cheap to see and rare, since a doubt costs a trial. */
#include "passes/planner/doubt.h"
#include "passes/requests/caps.h"

enum {
  /* A shorter loop does not fill a vector. */
  FEWEST_VECTOR_TRIPS = 4,
  /* A loop with more carried values is a recurrence rather than a few sums. */
  MOST_REDUCTIONS = 3,
  MANY_COPIES = 8,
  /* A loop of at most this many iterations may never get as far as its vector code. */
  SHORT = 8,
  LONGEST_PERIOD = 32,
};

bool uc_is_recurrence(struct uc_function *function, struct uc_loop *loop) {
  return uc_survey(function, loop).carried > MOST_REDUCTIONS;
}

static bool is_simple(struct uc_function *function, const struct uc_candidate *candidate) {
  if (!function->session->vectorizes || !candidate->trips.countable || candidate->trips.early_exits)
    return false;
  struct uc_body body = uc_survey(function, candidate->loop);
  return !body.calls && !body.has_vectors && !body.has_assembly && body.carried <= MOST_REDUCTIONS;
}

bool uc_looks_vectorizable(struct uc_function *function, const struct uc_candidate *candidate) {
  return (!candidate->trips.max || candidate->trips.max >= FEWEST_VECTOR_TRIPS) &&
         is_simple(function, candidate);
}

bool uc_has_narrow_data(const struct uc_body *body) {
  return !body->has_float && body->narrowest && body->narrowest < body->widest_sum;
}

bool uc_holds_copies(struct uc_function *function, struct uc_loop *loop) {
  return uc_copies(function, loop) >= MANY_COPIES;
}

static LLVMValueRef without_casts(LLVMValueRef value) {
  while (LLVMIsACastInst(value))
    value = LLVMGetOperand(value, 0);
  return value;
}

/* The constant second operand of an instruction with this opcode, or 0. */
static int64_t constant_of(LLVMValueRef value, LLVMOpcode opcode) {
  if (LLVMGetInstructionOpcode(value) != opcode)
    return 0;
  LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(value, 1));
  return constant && LLVMGetIntTypeWidth(LLVMTypeOf(constant)) <= 64
             ? LLVMConstIntGetSExtValue(constant)
             : 0;
}

/* LLVM finds no bound for a loop from `n & ~3` to `n`, which is how a hand-unrolled loop ends. */
static unsigned tail_bound(struct uc_function *function, struct uc_loop *loop) {
  UC_EACH_INSTRUCTION(each, loop) {
    if (!LLVMIsAICmpInst(each.at))
      continue;
    LLVMValueRef counter = without_casts(LLVMGetOperand(each.at, 0));
    if (constant_of(counter, LLVMAdd) != 1 || !uc_is_induction(function, counter) ||
        !LLVMIsAPHINode(counter = LLVMGetOperand(counter, 0)))
      continue;
    for (unsigned i = 0; i < LLVMCountIncoming(counter); i++) {
      LLVMValueRef start = without_casts(LLVMGetIncomingValue(counter, i));
      /* The mask may have lost its sign bit. */
      uint32_t cleared = ~constant_of(start, LLVMAnd) & INT32_MAX;
      if (cleared < SHORT &&
          without_casts(LLVMGetOperand(start, 0)) == without_casts(LLVMGetOperand(each.at, 1)))
        return cleared;
    }
  }
  return 0;
}

/* Whether the value, perhaps after some arithmetic, picks an element of a table or local array. */
static bool selects_element(LLVMValueRef value, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user)) {
      LLVMValueRef object = uc_object_of(user);
      if (uc_constant_contents(object) || LLVMIsAAllocaInst(object))
        return true;
    } else if (depth && (LLVMIsACastInst(user) || LLVMIsABinaryOperator(user)) &&
               selects_element(user, depth - 1)) {
      return true;
    }
  }
  return false;
}

/* The iterations after which indices like `i & 3` and `i % 3` repeat, or 0. */
static unsigned period_of(struct uc_function *function, struct uc_loop *loop) {
  int64_t period = 0;
  UC_EACH_INSTRUCTION(each, loop) {
    int64_t mask = constant_of(each.at, LLVMAnd), stride;
    int64_t modulus = mask > 0 && mask < LONGEST_PERIOD && !(mask & (mask + 1))
                          ? mask + 1
                          : constant_of(each.at, LLVMURem);
    if (modulus > period && modulus <= LONGEST_PERIOD && selects_element(each.at, 2) &&
        uc_stride(function, loop, LLVMGetOperand(each.at, 0), &stride) && stride)
      period = modulus;
  }
  return period;
}

static enum uc_doubt doubt_of(struct uc_function *function, struct uc_candidate *candidate) {
  struct uc_loop *loop = candidate->loop;
  const struct uc_trips *trips = &candidate->trips;
  if (trips->countable && !trips->early_exits && (candidate->span = period_of(function, loop)) &&
      (!trips->max || trips->max >= 2 * candidate->span))
    return UC_DOUBT_PERIOD;
  if (uc_has_vector_hints(loop) || !is_simple(function, candidate))
    return UC_NO_DOUBT;
  struct uc_body body = uc_survey(function, loop);
  if (!trips->exact && (candidate->span = tail_bound(function, loop)))
    return UC_DOUBT_TAIL;
  if (!trips->exact && body.stores && trips->max >= FEWEST_VECTOR_TRIPS && trips->max <= SHORT) {
    candidate->span = trips->max;
    return UC_DOUBT_SHORT;
  }
  if (!uc_looks_vectorizable(function, candidate))
    return UC_NO_DOUBT;
  bool scatters = uc_strides(function, loop, loop).scattered;
  /* Sums of products of narrow data have instructions of their own. */
  bool is_dot_product = body.carried && body.multiplies && !body.stores && !scatters;
  bool in_doubt = uc_holds_copies(function, loop) ? scatters || uc_has_narrow_data(&body)
                                                  : is_dot_product && uc_has_narrow_data(&body);
  return in_doubt ? UC_DOUBT_WIDTH : UC_NO_DOUBT;
}

void uc_find_doubt(struct uc_function *function, struct uc_candidate *candidate) {
  if (!candidate->children && candidate->is_open && candidate->aim != UC_AIM_SIZE)
    candidate->doubt = doubt_of(function, candidate);
}
