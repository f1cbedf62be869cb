/* Finds out how each value of a loop varies, and whether vectors can compute it. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/requests/request.h"
#include "passes/transform/lanes/lanes.h"
#include "passes/transform/rewriting.h"
#include <llvm-c/Target.h>
#include <math.h>
#include <stdlib.h>

enum {
  LARGEST_BODY = 400,
  LONGEST_DELAY = 8,
  /* Instructions that a core starts in a cycle, and of those on vectors. */
  SCALAR_ISSUE = 4,
  VECTOR_ISSUE = 3,
  BYTES_PER_VECTOR_INSTRUCTION = 5,
  BYTES_PER_OVERLAP_TEST = 30,
  /* The counter and its test, and the code that leads into a loop and out of it. */
  LOOP_CONTROL = 2,
  BYTES_AROUND_LOOP = 50,
};

static const char *const ELEMENTWISE[] = {
    "llvm.abs",      "llvm.smin",     "llvm.smax",     "llvm.umin",     "llvm.umax",
    "llvm.sadd.sat", "llvm.ssub.sat", "llvm.uadd.sat", "llvm.usub.sat", "llvm.fshl",
    "llvm.fshr",     "llvm.bswap",    "llvm.fabs",     "llvm.fma",      "llvm.fmuladd"};

bool uc_may_use_lanes(struct uc_function *function, struct uc_loop *loop,
                      const struct uc_settings *settings, enum uc_key key) {
  return !uc_loop_block(loop, 1) && function->session->vectorizes &&
         uc_value(settings, key, true) && uc_value(settings, UC_VECTORIZE, true) &&
         !uc_is_set(settings, UC_INTERLEAVE) && !uc_is_set(settings, UC_MAX_LOADS) &&
         !uc_is_set(settings, UC_MAX_REGISTERS) && !uc_has_vector_hints(loop) &&
         !uc_hint(loop, UC_HINT_SETTLED, 0) && uc_vector_bits(function);
}

struct uc_lane_value *uc_lane_value(const struct uc_lanes *lanes, LLVMValueRef value) {
  void **slot = uc_slot(lanes->pool, lanes, (uintptr_t)value);
  if (!*slot)
    *slot = UC_NEW(lanes->pool, struct uc_lane_value, 1);
  return *slot;
}

unsigned uc_bits_of(const struct uc_lanes *lanes, LLVMTypeRef type) {
  return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(LLVMGetGlobalParent(lanes->function->ir)),
                              type);
}

LLVMTypeRef uc_element_of(LLVMValueRef access) {
  return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

static bool is_element(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || bits == 8 || bits == 16 ||
         bits == 32 || bits == 64;
}

static bool is_elementwise(LLVMValueRef instruction) {
  for (size_t i = 0; i < sizeof ELEMENTWISE / sizeof *ELEMENTWISE; i++)
    if (uc_calls(instruction, ELEMENTWISE[i]))
      return true;
  return LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
         LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
         LLVMIsASelectInst(instruction) || LLVMIsAFreezeInst(instruction);
}

/* A quick look for what rules the loop out, before scalar evolution is asked anything. */
static bool is_plain(struct uc_loop *loop) {
  unsigned size = 0;
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMValueRef at = each.at;
    if (++size > LARGEST_BODY || LLVMGetTypeKind(uc_element_of(at)) == LLVMVectorTypeKind)
      return false;
    if (uc_address_of(at)) {
      if (LLVMGetVolatile(at) || LLVMGetOrdering(at) != LLVMAtomicOrderingNotAtomic ||
          LLVMGetPointerAddressSpace(LLVMTypeOf(uc_address_of(at))))
        return false;
    } else if (!LLVMIsAPHINode(at) && !LLVMIsABranchInst(at) && !LLVMIsAGetElementPtrInst(at) &&
               !(is_elementwise(at) && uc_can_speculate(at))) {
      return false;
    }
  }
  return true;
}

static unsigned greatest_divisor(unsigned a, unsigned b) {
  return b ? greatest_divisor(b, a % b) : a;
}

/* What a value comes to if the phi is `current`, or NULL if that takes more than constants. */
static LLVMValueRef evaluate(const struct uc_lanes *lanes, LLVMValueRef value, LLVMValueRef phi,
                             LLVMValueRef current, unsigned depth) {
  if (value == phi || LLVMIsAConstantInt(value))
    return value == phi ? current : value;
  if (!depth || !uc_is_inside(lanes->loop, value) || LLVMIsACallInst(value) ||
      !is_elementwise(value))
    return NULL;
  LLVMValueRef operands[3];
  int count = LLVMGetNumOperands(value);
  for (int i = 0; i < count; i++)
    if (!(operands[i] = evaluate(lanes, LLVMGetOperand(value, i), phi, current, depth - 1)))
      return NULL;
  LLVMValueRef result = uc_simplify(lanes->function, value, operands, count);
  return result ? LLVMIsAConstantInt(result) : NULL;
}

/* The steps after which a counter that wraps is back at its start, or 0. For a start that is no
 * constant this is a guess, which the vector loop checks. */
static unsigned cycle_of(const struct uc_lanes *lanes, LLVMValueRef phi) {
  enum { DEEPEST = 5 };
  if (LLVMGetTypeKind(LLVMTypeOf(phi)) != LLVMIntegerTypeKind)
    return 0;
  LLVMValueRef start = uc_start_of(lanes->loop, phi), next = uc_next_of(lanes->loop, phi);
  if (!LLVMIsAConstantInt(start))
    start = LLVMConstInt(LLVMTypeOf(phi), 1, false);
  LLVMValueRef current = start;
  for (unsigned steps = 1; steps <= UC_LONGEST_PERIOD; steps++) {
    current = evaluate(lanes, next, phi, current, DEEPEST);
    if (!current || current == start)
      return current && steps > 1 ? steps : 0;
  }
  return 0;
}

/* The period of an index like `i & 7` or `i % 3`, or 0. */
static unsigned remainder_period(const struct uc_lanes *lanes, LLVMValueRef instruction) {
  int64_t mask = uc_constant_of(instruction, LLVMAnd);
  int64_t modulus = uc_constant_of(instruction, LLVMURem);
  if (mask > 0 && mask < UC_LONGEST_PERIOD)
    for (modulus = 1; modulus <= mask;)
      modulus *= 2;
  if (modulus < 2 || modulus > UC_LONGEST_PERIOD)
    return 0;
  LLVMValueRef counter = LLVMGetOperand(instruction, 0);
  return uc_step_of(lanes->function, lanes->loop, counter) &&
                 (mask || uc_never_wraps(lanes->function, counter))
             ? modulus
             : 0;
}

static bool repeat_every(struct uc_lanes *lanes, unsigned period) {
  lanes->period *= period / greatest_divisor(lanes->period, period);
  return lanes->period <= UC_LONGEST_PERIOD;
}

static bool is_delay(const struct uc_lanes *lanes, LLVMValueRef phi) {
  for (unsigned delay = 0;
       delay < LONGEST_DELAY && LLVMIsAPHINode(phi) && uc_is_inside(lanes->loop, phi); delay++)
    phi = uc_without_casts(uc_next_of(lanes->loop, phi));
  return LLVMIsALoadInst(phi) && uc_is_inside(lanes->loop, phi);
}

static bool examine_phi(struct uc_lanes *lanes, LLVMValueRef phi, struct uc_lane_value *facts) {
  if (!uc_start_of(lanes->loop, phi))
    return false;
  if ((facts->increment = uc_increment_of(lanes->function, lanes->loop, phi))) {
    facts->variation = UC_COUNTED;
    return true;
  }
  if (is_delay(lanes, phi)) {
    *facts = (struct uc_lane_value){.variation = UC_VARYING, .is_loaded = true};
    return lanes->has_delays = true;
  }
  unsigned cycle = cycle_of(lanes, phi);
  if (cycle) {
    facts->variation = UC_PERIODIC;
    return repeat_every(lanes, cycle);
  }
  if (lanes->carried_count == UC_MOST_CARRIED)
    return false;
  *facts = (struct uc_lane_value){.variation = UC_VARYING, .is_carried = true};
  lanes->carried[lanes->carried_count++] = phi;
  return true;
}

static bool is_uniform(const struct uc_lanes *lanes, LLVMValueRef value) {
  return uc_lane_value(lanes, value)->variation == UC_UNIFORM;
}

/* The step of an index, or 0. Scalar evolution forgets that the source lets a sum not overflow, if
 * equal sums elsewhere might. */
static int64_t index_step(const struct uc_lanes *lanes, LLVMValueRef index) {
  enum { INDEX_BITS = 64 };
  int64_t step;
  if (uc_bits_of(lanes, LLVMTypeOf(index)) == INDEX_BITS &&
      uc_is_number(uc_step_of(lanes->function, lanes->loop, index), &step))
    return step;
  if (!uc_is_inside(lanes->loop, index))
    return 0;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(index);
  if (opcode == LLVMPHI) {
    LLVMValueRef next = uc_next_of(lanes->loop, index);
    step = uc_constant_of(next, LLVMAdd);
    return step && LLVMGetOperand(next, 0) == index && LLVMGetNSW(next) ? step : 0;
  }
  LLVMValueRef first = LLVMGetOperand(index, 0);
  if (opcode == LLVMSExt || (opcode == LLVMZExt && LLVMGetNNeg(index)) ||
      (opcode == LLVMTrunc && LLVMGetNSW(index)))
    return index_step(lanes, first);
  if ((opcode != LLVMAdd && opcode != LLVMSub) || !LLVMGetNSW(index))
    return 0;
  LLVMValueRef second = LLVMGetOperand(index, 1);
  if (is_uniform(lanes, second))
    return index_step(lanes, first);
  return is_uniform(lanes, first) ? index_step(lanes, second) * (opcode == LLVMSub ? -1 : 1) : 0;
}

/* In bytes, or 0. Scalar evolution does not know that the loop's uniform loads stay the same. */
static int64_t stride_of(const struct uc_lanes *lanes, LLVMValueRef address) {
  int64_t step;
  if (uc_is_number(uc_step_of(lanes->function, lanes->loop, address), &step))
    return step;
  if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 2)
    return 0;
  LLVMValueRef base = LLVMGetOperand(address, 0), index = LLVMGetOperand(address, 1);
  if (is_uniform(lanes, index))
    return stride_of(lanes, base);
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(lanes->function->ir));
  step = is_uniform(lanes, base) ? index_step(lanes, index) : 0;
  if (llabs(step) > INT16_MAX)
    return 0;
  return step * (int64_t)LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(address));
}

static bool examine_access(struct uc_lanes *lanes, LLVMValueRef access,
                           struct uc_lane_value *facts) {
  const struct uc_lane_value *address = uc_lane_value(lanes, uc_address_of(access));
  bool is_store = LLVMIsAStoreInst(access);
  facts->is_loaded = true;
  /* The tests for overlap vouch for a loaded address in time for the first iteration only. */
  if (address->variation <= UC_PERIODIC)
    return !is_store && !(address->variation == UC_PERIODIC && address->is_loaded && lanes->stores);
  if (address->variation == UC_VARYING || !is_element(uc_element_of(access)))
    return false;
  unsigned bits = uc_bits_of(lanes, uc_element_of(access));
  facts->variation = UC_VARYING;
  facts->stride = stride_of(lanes, uc_address_of(access));
  lanes->loads_come_first &= is_store || !lanes->stores;
  lanes->stores += is_store;
  if (!lanes->narrowest || bits < lanes->narrowest)
    lanes->narrowest = bits;
  return llabs(facts->stride) == bits / 8;
}

static bool is_lane_type(LLVMTypeRef type) {
  return is_element(type) ||
         (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) < 64);
}

static bool examine(struct uc_lanes *lanes, LLVMValueRef instruction) {
  struct uc_lane_value *facts = uc_lane_value(lanes, instruction);
  if (LLVMIsAPHINode(instruction))
    return examine_phi(lanes, instruction, facts);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    const struct uc_lane_value *operand = uc_lane_value(lanes, LLVMGetOperand(instruction, i));
    if (operand->variation > facts->variation)
      facts->variation = operand->variation;
    facts->is_loaded |= operand->is_loaded;
    facts->is_carried |= operand->is_carried;
  }
  if (uc_address_of(instruction))
    return examine_access(lanes, instruction, facts);
  unsigned period = facts->variation == UC_COUNTED ? remainder_period(lanes, instruction) : 0;
  if (period) {
    facts->variation = UC_PERIODIC;
    return repeat_every(lanes, period);
  }
  return facts->variation != UC_VARYING || !LLVMIsAGetElementPtrInst(instruction);
}

/* Whether a value that a varying one uses can be had as a vector. A carried phi is the caller's
 * concern, and so is a choice between it and something else. */
static bool has_lanes(const struct uc_lanes *lanes, LLVMValueRef value) {
  const struct uc_lane_value *facts = uc_lane_value(lanes, value);
  if (!is_lane_type(LLVMTypeOf(value)))
    return false;
  if (facts->variation != UC_COUNTED || LLVMIsAPHINode(value))
    return true;
  void **slot = uc_slot(lanes->pool, facts, 0);
  if (*slot)
    return true;
  *slot = value;
  for (unsigned i = 0; i < uc_argument_count(value); i++)
    if (!has_lanes(lanes, LLVMGetOperand(value, i)))
      return false;
  return true;
}

static bool operands_have_lanes(const struct uc_lanes *lanes, LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction))
    return has_lanes(lanes, LLVMGetOperand(instruction, 0));
  if (LLVMIsALoadInst(instruction) || LLVMIsABranchInst(instruction) ||
      uc_lane_value(lanes, instruction)->variation != UC_VARYING)
    return true;
  for (unsigned i = 0; i < uc_argument_count(instruction); i++)
    if (!has_lanes(lanes, LLVMGetOperand(instruction, i)))
      return false;
  return is_lane_type(LLVMTypeOf(instruction));
}

struct uc_lanes *uc_examine_lanes(struct uc_function *function, struct uc_loop *loop,
                                  struct uc_pool *pool) {
  if (uc_loop_block(loop, 1) || !is_plain(loop))
    return NULL;
  struct uc_lanes *lanes = UC_NEW(pool, struct uc_lanes, 1);
  *lanes = (struct uc_lanes){.function = function,
                             .loop = loop,
                             .pool = pool,
                             .block = uc_loop_block(loop, 0),
                             .period = 1,
                             .loads_come_first = true};
  lanes->backedges = uc_backedges(function, loop, lanes->block);
  if (!uc_is_known_before(function, lanes->backedges, loop))
    return NULL;
  UC_EACH_INSTRUCTION(each, loop) {
    if (!examine(lanes, each.at))
      return NULL;
  }
  UC_EACH_INSTRUCTION(each, loop) {
    if (!operands_have_lanes(lanes, each.at))
      return NULL;
  }
  /* These phis get their lanes before the first store. */
  return lanes->loads_come_first || !(lanes->has_delays || lanes->carried_count) ? lanes : NULL;
}

/* Whether vectors must compute a counted value, which is otherwise an address or an exit test. */
static bool feeds_lanes(const struct uc_lanes *lanes, LLVMValueRef value) {
  return *uc_slot(lanes->pool, uc_lane_value(lanes, value), 0);
}

struct uc_gain uc_gain_of_lanes(const struct uc_lanes *lanes, unsigned width, unsigned latency,
                                unsigned extra) {
  double scalar = LOOP_CONTROL, vector = LOOP_CONTROL + extra, shared = 0;
  UC_EACH_INSTRUCTION(each, lanes->loop) {
    enum uc_variation variation = uc_lane_value(lanes, each.at)->variation;
    if (LLVMIsAPHINode(each.at) || LLVMIsABranchInst(each.at) ||
        LLVMIsAGetElementPtrInst(each.at) ||
        (variation == UC_COUNTED && !feeds_lanes(lanes, each.at)))
      continue;
    scalar += uc_cost_in_lanes(lanes->function, lanes->loop, each.at, 1);
    if (variation >= UC_COUNTED)
      vector += uc_cost_in_lanes(lanes->function, lanes->loop, each.at, width);
    else
      shared += variation == UC_PERIODIC ? lanes->period : 2;
  }
  return (struct uc_gain){
      .speedup = width * fmax(scalar / SCALAR_ISSUE, latency) / (vector / VECTOR_ISSUE),
      .growth = (int64_t)((vector + shared) * BYTES_PER_VECTOR_INSTRUCTION) +
                (int64_t)lanes->overlap_count * BYTES_PER_OVERLAP_TEST + BYTES_AROUND_LOOP};
}
