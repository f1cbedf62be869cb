/* Writes a pass's values on demand, as vectors or for one lane. Integers are computed in as few
 * bits as their use and their range allow. No flag of the source promises anything of a vector. */
#include "passes/analysis/shapes.h"
#include "passes/transform/lanes/lanes.h"
#include "passes/transform/rewriting.h"
#include <llvm-c/DebugInfo.h>

enum {
  /* Few targets multiply or shift bytes. */
  NARROWEST_ARITHMETIC = 16,
  /* A pass remembers a value by lane, and from here on by the bits of its vector. */
  VECTOR_TAGS = 256,
};

static unsigned integer_bits(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

static void note_range(struct uc_lanes *lanes, LLVMValueRef value) {
  struct uc_lane_value *facts = uc_lane_value(lanes, value);
  unsigned bits = integer_bits(value);
  if (!bits || facts->signed_bits)
    return;
  /* A transformation may give a carried phi values that the source never does. */
  facts->signed_bits = facts->is_carried ? bits : uc_signed_bits(lanes->function, value);
  facts->unsigned_bits = facts->is_carried ? bits : uc_unsigned_bits(lanes->function, value);
}

void uc_note_ranges(struct uc_lanes *lanes) {
  UC_EACH_INSTRUCTION(each, lanes->loop) {
    note_range(lanes, each.at);
    for (unsigned i = 0; i < uc_argument_count(each.at); i++)
      note_range(lanes, LLVMGetOperand(each.at, i));
  }
}

struct uc_pass *uc_begin_pass(struct uc_lanes *lanes, struct uc_pass *setup,
                              LLVMBasicBlockRef block, unsigned width) {
  struct uc_pass *pass = UC_NEW(lanes->pool, struct uc_pass, 1);
  *pass = (struct uc_pass){.lanes = lanes,
                           .setup = setup,
                           .builder = uc_builder_at(block, lanes->block),
                           .index = uc_int64(lanes->function, 0),
                           .width = width,
                           .serial = ++lanes->passes};
  return pass;
}

void uc_end_pass(struct uc_pass *pass) { LLVMDisposeBuilder(pass->builder); }

static void **memory_of(const struct uc_pass *pass, LLVMValueRef value, unsigned tag) {
  return uc_slot(pass->lanes->pool, value, (uint64_t)pass->serial << 16 | tag);
}

void uc_bind_scalar(struct uc_pass *setup, LLVMValueRef value, LLVMValueRef copy) {
  *memory_of(setup, value, 0) = copy;
}

void uc_bind_vector(struct uc_pass *pass, LLVMValueRef value, LLVMValueRef vector) {
  *memory_of(pass, value, VECTOR_TAGS + integer_bits(value)) = vector;
}

/* Lanes */

static LLVMValueRef lane_number(LLVMValueRef near, unsigned lane) {
  return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(near))), lane, false);
}

LLVMValueRef uc_shuffle(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, unsigned width,
                        unsigned first, int step) {
  LLVMValueRef mask[UC_MOST_LANES];
  for (unsigned i = 0; i < width; i++)
    mask[i] = lane_number(a, first + step * i);
  return LLVMBuildShuffleVector(builder, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)),
                                LLVMConstVector(mask, width), "");
}

LLVMValueRef uc_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned width) {
  LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), width));
  return uc_shuffle(builder,
                    LLVMBuildInsertElement(builder, empty, scalar, lane_number(scalar, 0), ""),
                    NULL, width, 0, 0);
}

/* Scalars */

LLVMValueRef uc_copy_for_lane(struct uc_pass *pass, LLVMValueRef instruction, unsigned lane) {
  LLVMValueRef copy = LLVMInstructionClone(instruction);
  for (unsigned i = 0; i < uc_argument_count(instruction); i++)
    LLVMSetOperand(copy, i, uc_scalar(pass, LLVMGetOperand(instruction, i), lane));
  LLVMInsertIntoBuilder(pass->builder, copy);
  return copy;
}

static LLVMValueRef increment_of(struct uc_pass *pass, LLVMValueRef phi) {
  return uc_scalar(pass, uc_lane_value(pass->lanes, phi)->increment, 0);
}

static LLVMValueRef phi_in_lane(struct uc_pass *pass, LLVMValueRef phi, unsigned lane) {
  struct uc_lanes *lanes = pass->lanes;
  LLVMValueRef start = uc_scalar(pass, uc_start_of(lanes->loop, phi), 0);
  if (uc_lane_value(lanes, phi)->variation == UC_PERIODIC)
    return lane ? uc_scalar(pass, uc_next_of(lanes->loop, phi), lane - 1) : start;
  LLVMValueRef index =
      LLVMBuildAdd(pass->builder, pass->index, uc_int64(lanes->function, lane), "");
  return uc_build_advance(pass->builder, start, increment_of(pass, phi), index);
}

LLVMValueRef uc_scalar(struct uc_pass *pass, LLVMValueRef value, unsigned lane) {
  struct uc_lanes *lanes = pass->lanes;
  enum uc_variation variation = uc_lane_value(lanes, value)->variation;
  if (variation <= UC_PERIODIC && pass->setup)
    return uc_scalar(pass->setup, value, lane % lanes->period);
  if (variation == UC_UNIFORM)
    lane = 0;
  LLVMValueRef result = *memory_of(pass, value, lane);
  if (result)
    return result;
  if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != lanes->block)
    return value;
  if (variation == UC_VARYING && pass->width)
    result = LLVMBuildExtractElement(pass->builder, uc_vector(pass, value),
                                     lane_number(value, lane), "");
  else if (LLVMIsAPHINode(value))
    result = phi_in_lane(pass, value, lane);
  else
    result = uc_copy_for_lane(pass, value, lane);
  return *memory_of(pass, value, lane) = result;
}

/* Vectors. `bits` is how many of an integer's low bits are wanted, and 0 for other types. */

static LLVMValueRef widen(struct uc_pass *pass, LLVMValueRef value, unsigned bits);

LLVMValueRef uc_vector(struct uc_pass *pass, LLVMValueRef value) {
  return widen(pass, value, integer_bits(value));
}

static LLVMValueRef resize(struct uc_pass *pass, LLVMValueRef value, unsigned bits,
                           bool is_signed) {
  if (!bits)
    return value;
  LLVMTypeRef type = LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(value)), bits);
  if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind)
    type = LLVMVectorType(type, pass->width);
  return LLVMBuildIntCast2(pass->builder, value, type, is_signed, "");
}

static bool fits(const struct uc_pass *pass, LLVMValueRef value, unsigned bits, bool is_signed) {
  const struct uc_lane_value *facts = uc_lane_value(pass->lanes, value);
  return bits >= integer_bits(value) ||
         (is_signed ? facts->signed_bits : facts->unsigned_bits) <= bits;
}

static LLVMValueRef repeat(struct uc_pass *pass, LLVMValueRef value, unsigned bits) {
  unsigned period = pass->lanes->period;
  LLVMValueRef one = NULL, mask[UC_MOST_LANES] = {0};
  for (unsigned lane = 0; lane < period; lane++) {
    LLVMValueRef scalar = resize(pass, uc_scalar(pass, value, lane), bits, false);
    one = LLVMBuildInsertElement(
        pass->builder, one ? one : LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), period)),
        scalar, lane_number(value, lane), "");
  }
  for (unsigned lane = 0; lane < pass->width; lane++)
    mask[lane] = lane < period ? lane_number(value, lane) : mask[lane - period];
  return LLVMBuildShuffleVector(pass->builder, one, one, LLVMConstVector(mask, pass->width), "");
}

static LLVMValueRef widen_counter(struct uc_pass *pass, LLVMValueRef phi, unsigned bits) {
  LLVMValueRef first = resize(pass, uc_scalar(pass, phi, 0), bits, false), steps[UC_MOST_LANES];
  for (unsigned lane = 0; lane < pass->width; lane++)
    steps[lane] = resize(pass, uc_int64(pass->lanes->function, lane), bits, false);
  LLVMValueRef offsets =
      LLVMBuildMul(pass->builder, LLVMConstVector(steps, pass->width),
                   widen(pass, uc_lane_value(pass->lanes, phi)->increment, bits), "");
  return LLVMBuildAdd(pass->builder, uc_splat(pass->builder, first, pass->width), offsets, "");
}

/* Each lane takes what the one before has loaded, and the first takes it from the last pass. */
static LLVMValueRef widen_delay(struct uc_pass *pass, LLVMValueRef phi) {
  struct uc_loop *loop = pass->lanes->loop;
  LLVMValueRef next = uc_vector(pass, uc_next_of(loop, phi));
  LLVMValueRef before = uc_vector(pass, uc_start_of(loop, phi));
  if (LLVMIsAPHINode(pass->index)) {
    LLVMBasicBlockRef body = LLVMGetInsertBlock(pass->builder);
    LLVMPositionBuilder(pass->builder, body, pass->index);
    before = uc_build_phi(pass->builder, before, LLVMGetIncomingBlock(pass->index, 0));
    uc_add_incoming(before, next, body);
    LLVMPositionBuilderAtEnd(pass->builder, body);
  }
  return uc_shuffle(pass->builder, before, next, pass->width, pass->width - 1, 1);
}

/* Copies the instruction onto vectors of `bits`, which must hold its operands. */
static LLVMValueRef widen_as_is(struct uc_pass *pass, LLVMValueRef value, unsigned bits) {
  LLVMBuilderRef builder = pass->builder;
  LLVMValueRef operands[3] = {0}, result;
  unsigned count = uc_argument_count(value);
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(value, i);
    operands[i] = LLVMIsASelectInst(value) && !i     ? uc_vector(pass, operand)
                  : uc_calls(value, "llvm.abs") && i ? LLVMConstNull(LLVMTypeOf(operand))
                                                     : widen(pass, operand, bits);
  }
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  if (opcode == LLVMCall)
    result =
        uc_build_intrinsic(builder, LLVMGetIntrinsicID(LLVMGetCalledValue(value)), operands, count);
  else if (opcode == LLVMICmp)
    result = LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), operands[0], operands[1], "");
  else if (opcode == LLVMFCmp)
    result = LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(value), operands[0], operands[1], "");
  else if (opcode == LLVMSelect)
    result = LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
  else if (opcode == LLVMFNeg)
    result = LLVMBuildFNeg(builder, operands[0], "");
  else if (opcode == LLVMFreeze)
    result = LLVMBuildFreeze(builder, operands[0], "");
  else if (LLVMIsACastInst(value))
    result = LLVMBuildCast(builder, opcode, operands[0],
                           LLVMVectorType(LLVMTypeOf(value), pass->width), "");
  else
    result = LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
  if (LLVMCanValueUseFastMathFlags(value) && LLVMIsAInstruction(result) && result != operands[0])
    LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(value));
  return result;
}

static LLVMValueRef widen_shift(struct uc_pass *pass, LLVMValueRef shift, unsigned by,
                                unsigned bits) {
  LLVMValueRef operand = LLVMGetOperand(shift, 0);
  bool is_arithmetic = LLVMGetInstructionOpcode(shift) == LLVMAShr;
  for (unsigned in = NARROWEST_ARITHMETIC; in < integer_bits(shift); in *= 2) {
    bool is_signed = is_arithmetic && fits(pass, operand, in, true);
    if (by < in && (is_signed || bits + by <= in || fits(pass, operand, in, false)))
      return resize(pass,
                    LLVMBuildBinOp(pass->builder, is_signed ? LLVMAShr : LLVMLShr,
                                   widen(pass, operand, in),
                                   widen(pass, LLVMGetOperand(shift, 1), in), ""),
                    bits, is_signed);
  }
  return NULL;
}

/* Signed or not, these give the same result on operands that are cut down without loss. */
static bool only_compares(LLVMValueRef value) {
  return LLVMIsAICmpInst(value) || uc_calls(value, "llvm.smin") || uc_calls(value, "llvm.smax") ||
         uc_calls(value, "llvm.umin") || uc_calls(value, "llvm.umax");
}

/* NULL if the instruction needs its operands whole. */
static LLVMValueRef widen_narrowly(struct uc_pass *pass, LLVMValueRef value, unsigned bits) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  LLVMValueRef first = LLVMGetOperand(value, 0);
  unsigned whole = integer_bits(value);
  if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt)
    return bits <= integer_bits(first)
               ? widen(pass, first, bits)
               : resize(pass, uc_vector(pass, first), bits, opcode == LLVMSExt);
  if (bits < NARROWEST_ARITHMETIC && whole >= NARROWEST_ARITHMETIC && opcode != LLVMLShr &&
      opcode != LLVMAShr)
    return resize(pass, widen(pass, value, NARROWEST_ARITHMETIC), bits, false);
  int64_t by = uc_constant_of(value, opcode == LLVMShl || opcode == LLVMAShr ? opcode : LLVMLShr);
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMAnd ||
      opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect ||
      (opcode == LLVMShl && by > 0 && by < bits))
    return widen_as_is(pass, value, bits);
  if (by > 0 && opcode != LLVMShl)
    return widen_shift(pass, value, by, bits);
  bool is_magnitude = uc_calls(value, "llvm.abs");
  for (unsigned in = NARROWEST_ARITHMETIC; in < integer_bits(first); in *= 2)
    if (fits(pass, first, in, true) &&
        (is_magnitude || (only_compares(value) && fits(pass, LLVMGetOperand(value, 1), in, true))))
      return resize(pass, widen_as_is(pass, value, in), bits, !is_magnitude);
  return NULL;
}

static LLVMValueRef widen(struct uc_pass *pass, LLVMValueRef value, unsigned bits) {
  enum uc_variation variation = uc_lane_value(pass->lanes, value)->variation;
  if (variation <= UC_PERIODIC && pass->setup)
    return widen(pass->setup, value, bits);
  LLVMValueRef result = *memory_of(pass, value, VECTOR_TAGS + bits);
  if (result)
    return result;
  if (variation == UC_UNIFORM)
    result =
        uc_splat(pass->builder, resize(pass, uc_scalar(pass, value, 0), bits, false), pass->width);
  else if (variation == UC_PERIODIC)
    result = repeat(pass, value, bits);
  else if (variation == UC_COUNTED && LLVMIsAPHINode(value))
    result = widen_counter(pass, value, bits);
  else if ((result = *memory_of(pass, value, VECTOR_TAGS + integer_bits(value))) &&
           (LLVMIsALoadInst(value) || LLVMIsAPHINode(value) ||
            uc_lane_value(pass->lanes, value)->is_carried))
    result = resize(pass, result, bits, false);
  else if (LLVMIsAPHINode(value))
    result = resize(pass, widen_delay(pass, value), bits, false);
  else if (!bits || !(result = widen_narrowly(pass, value, bits)))
    result =
        resize(pass,
               widen_as_is(pass, value,
                           integer_bits(LLVMGetOperand(value, LLVMIsASelectInst(value) != NULL))),
               bits, false);
  return *memory_of(pass, value, VECTOR_TAGS + bits) = result;
}

/* Memory */

static LLVMValueRef in_memory_order(struct uc_pass *pass, LLVMValueRef vector, bool is_reversed) {
  return is_reversed ? uc_shuffle(pass->builder, vector, NULL, pass->width, pass->width - 1, -1)
                     : vector;
}

static void widen_access(struct uc_pass *pass, LLVMValueRef access) {
  bool is_reversed = uc_lane_value(pass->lanes, access)->stride < 0;
  LLVMSetCurrentDebugLocation2(pass->builder, LLVMInstructionGetDebugLoc(access));
  LLVMValueRef wide;
  LLVMValueRef address = uc_scalar(pass, uc_address_of(access), is_reversed ? pass->width - 1 : 0);
  if (LLVMIsAStoreInst(access)) {
    LLVMValueRef data = uc_vector(pass, LLVMGetOperand(access, 0));
    wide = LLVMBuildStore(pass->builder, in_memory_order(pass, data, is_reversed), address);
  } else {
    wide =
        LLVMBuildLoad2(pass->builder, LLVMVectorType(LLVMTypeOf(access), pass->width), address, "");
    uc_bind_vector(pass, access, in_memory_order(pass, wide, is_reversed));
  }
  LLVMSetAlignment(wide, LLVMGetAlignment(access));
  unsigned types = LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(access)), "tbaa", 4);
  LLVMSetMetadata(wide, types, LLVMGetMetadata(access, types));
}

void uc_widen_accesses(struct uc_pass *pass, bool leading_loads) {
  bool is_leading = true;
  for (LLVMValueRef at = LLVMGetFirstInstruction(pass->lanes->block); at;
       at = LLVMGetNextInstruction(at)) {
    is_leading &= !LLVMIsAStoreInst(at);
    if (is_leading == leading_loads && uc_lane_value(pass->lanes, at)->stride)
      widen_access(pass, at);
  }
  /* Code after the loop may ask for a delayed value, when it is too late for a phi. */
  UC_EACH_PHI(phi, pass->lanes->block) {
    const struct uc_lane_value *facts = uc_lane_value(pass->lanes, phi);
    if (leading_loads && facts->variation == UC_VARYING && !facts->is_carried)
      uc_vector(pass, phi);
  }
}
