#include "passes/transform/rewriting.h"
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/llvm/evolution.h"
#include "passes/llvm/lanes.h"
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { SMALL_BOUND = 16 };

void uc_propose_modelled(struct uc_search *search, struct uc_loop_facts *facts,
                         const struct uc_transformation *transformation, unsigned value,
                         struct uc_gain gain) {
  if (gain.growth <=
      (int64_t)uc_value(&facts->site.settings, UC_MAX_SIZE, 0) * UC_BYTES_PER_INSTRUCTION)
    uc_propose(
        search,
        (struct uc_candidate){
            .plan = uc_extend(facts->tree->pool, NULL, transformation, facts->loop, value),
            .gain = gain,
            .evidence = facts->trips.exact || (facts->trips.max && facts->trips.max <= SMALL_BOUND)
                            ? UC_MODELLED
                            : UC_GUARDED});
}

/* Reading */

bool uc_calls(LLVMValueRef value, const char *intrinsic) {
  return LLVMIsAIntrinsicInst(value) && LLVMGetIntrinsicID(LLVMGetCalledValue(value)) ==
                                            LLVMLookupIntrinsicID(intrinsic, strlen(intrinsic));
}

unsigned uc_argument_count(LLVMValueRef instruction) {
  return LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) != NULL);
}

LLVMValueRef uc_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == from)
      return LLVMGetIncomingValue(phi, i);
  return NULL;
}

/* The source of the only edge to the block, among those from inside or from outside a loop. Without
 * a loop, the block stands for it. */
static LLVMBasicBlockRef only_edge(LLVMBasicBlockRef block, struct uc_loop *loop, bool inside) {
  LLVMBasicBlockRef only = NULL;
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
       use = LLVMGetNextUse(use)) {
    if (!LLVMIsAInstruction(LLVMGetUser(use)))
      return NULL;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
    if ((loop ? uc_loop_contains(loop, from) : from == block) != inside)
      continue;
    if (only)
      return NULL;
    only = from;
  }
  return only;
}

LLVMBasicBlockRef uc_only_predecessor(LLVMBasicBlockRef block) {
  return only_edge(block, NULL, false);
}

LLVMBasicBlockRef uc_preheader_of(struct uc_loop *loop) {
  return only_edge(uc_loop_block(loop, 0), loop, false);
}

LLVMBasicBlockRef uc_latch_of(struct uc_loop *loop) {
  return only_edge(uc_loop_block(loop, 0), loop, true);
}

static LLVMValueRef only_incoming(struct uc_loop *loop, LLVMValueRef phi, bool inside) {
  LLVMValueRef only = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    if (uc_loop_contains(loop, LLVMGetIncomingBlock(phi, i)) != inside)
      continue;
    if (only && only != LLVMGetIncomingValue(phi, i))
      return NULL;
    only = LLVMGetIncomingValue(phi, i);
  }
  return only;
}

LLVMValueRef uc_start_of(struct uc_loop *loop, LLVMValueRef phi) {
  return only_incoming(loop, phi, false);
}

LLVMValueRef uc_next_of(struct uc_loop *loop, LLVMValueRef phi) {
  return only_incoming(loop, phi, true);
}

LLVMValueRef uc_increment_of(struct uc_function *function, struct uc_loop *loop, LLVMValueRef phi) {
  int64_t step;
  LLVMTypeRef type = LLVMTypeOf(phi);
  bool is_pointer = LLVMGetTypeKind(type) == LLVMPointerTypeKind;
  if (uc_is_number(uc_step_of(function, loop, phi), &step))
    return is_pointer ? uc_int64(function, step) : LLVMConstInt(type, step, true);
  LLVMValueRef next = uc_next_of(loop, phi);
  if (!next || LLVMGetInstructionOpcode(next) != LLVMAdd)
    return NULL;
  int own = LLVMGetOperand(next, 1) == phi;
  LLVMValueRef increment = LLVMGetOperand(next, !own);
  return LLVMGetOperand(next, own) == phi && !uc_is_inside(loop, increment) ? increment : NULL;
}

const struct uc_formula *uc_step_of(struct uc_function *function, struct uc_loop *loop,
                                    LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  if (kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind)
    return NULL;
  struct uc_progression progression = uc_progression_of(function, uc_formula_of(function, value));
  return progression.loop == loop ? progression.step : NULL;
}

const struct uc_formula *uc_first_of(struct uc_function *function, LLVMValueRef value) {
  return uc_progression_of(function, uc_formula_of(function, value)).start;
}

/* Building */

LLVMValueRef uc_compute_before(struct uc_function *function, const struct uc_formula *formula,
                               struct uc_loop *loop) {
  return uc_expand_formula(function, formula, LLVMGetBasicBlockTerminator(uc_preheader_of(loop)));
}

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

LLVMBuilderRef uc_builder_at(LLVMBasicBlockRef block, LLVMBasicBlockRef like) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(LLVMBasicBlockAsValue(block)));
  LLVMPositionBuilder(builder, block, LLVMGetBasicBlockTerminator(block));
  LLVMSetCurrentDebugLocation2(builder,
                               LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(like)));
  return builder;
}

LLVMValueRef uc_int64(struct uc_function *function, int64_t count) {
  return LLVMConstInt(LLVMInt64TypeInContext(context_of(function->ir)), count, true);
}

LLVMValueRef uc_truth(struct uc_function *function, bool truth) {
  return LLVMConstInt(LLVMInt1TypeInContext(context_of(function->ir)), truth, false);
}

LLVMValueRef uc_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMValueRef *arguments,
                                unsigned count) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef type = LLVMTypeOf(arguments[0]);
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(module, id, &type, 1);
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

LLVMValueRef uc_build_fence(LLVMBuilderRef builder, LLVMValueRef value) {
  static const char name[] = "llvm.annotation";
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef types[] = {LLVMTypeOf(value), LLVMPointerTypeInContext(context, 0)};
  LLVMValueRef callee =
      LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), types, 2);
  LLVMValueRef arguments[] = {value, LLVMConstNull(types[1]), LLVMConstNull(types[1]),
                              LLVMConstNull(LLVMInt32TypeInContext(context))};
  LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments,
                                     LLVMCountParams(callee), "");
  unsigned memory = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateEnumAttribute(context, memory, 0));
  return call;
}

LLVMValueRef uc_build_choice(LLVMBuilderRef builder, LLVMIntPredicate predicate, LLVMValueRef a,
                             LLVMValueRef b) {
  return LLVMBuildSelect(builder, LLVMBuildICmp(builder, predicate, a, b, ""), a, b, "");
}

LLVMValueRef uc_build_advance(LLVMBuilderRef builder, LLVMValueRef start, LLVMValueRef increment,
                              LLVMValueRef count) {
  if (LLVMIsNull(count))
    return start;
  LLVMValueRef sum = LLVMBuildMul(
      builder, LLVMBuildIntCast2(builder, count, LLVMTypeOf(increment), false, ""), increment, "");
  return LLVMGetTypeKind(LLVMTypeOf(start)) == LLVMPointerTypeKind
             ? LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context_of(start)), start, &sum, 1, "")
             : LLVMBuildAdd(builder, start, sum, "");
}

LLVMValueRef uc_build_multiple(LLVMBuilderRef builder, LLVMValueRef count, unsigned of) {
  LLVMValueRef rest = LLVMBuildURem(builder, count, LLVMConstInt(LLVMTypeOf(count), of, false), "");
  return LLVMBuildSub(builder, count, rest, "");
}

void uc_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
  LLVMAddIncoming(phi, &value, &from, 1);
}

LLVMValueRef uc_build_phi(LLVMBuilderRef builder, LLVMValueRef start, LLVMBasicBlockRef from) {
  LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(start), "");
  uc_add_incoming(phi, start, from);
  return phi;
}

void uc_expect(LLVMValueRef branch, bool outcome) {
  enum { ODDS = 127 };
  static const char KIND[] = "prof", NAME[] = "branch_weights";
  LLVMContextRef context = context_of(branch);
  LLVMTypeRef type = LLVMInt32TypeInContext(context);
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, NAME, strlen(NAME)),
                             LLVMValueAsMetadata(LLVMConstInt(type, outcome ? ODDS : 1, false)),
                             LLVMValueAsMetadata(LLVMConstInt(type, outcome ? 1 : ODDS, false))};
  LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, KIND, strlen(KIND)),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, parts, 3)));
}

/* Detours */

struct uc_new_loop {
  LLVMBasicBlockRef header;
  struct uc_new_loop *next;
  bool is_final;
};

bool uc_can_detour(struct uc_loop *loop) {
  LLVMBasicBlockRef preheader = uc_preheader_of(loop);
  if (!preheader || !uc_latch_of(loop))
    return false;
  LLVMValueRef end = LLVMGetBasicBlockTerminator(preheader);
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(preheader));
  return LLVMIsABranchInst(end) && !LLVMIsConditional(end) &&
         LLVMPointerSize(LLVMGetModuleDataLayout(module)) == sizeof(uint64_t);
}

/* The header's phis keep their old starts until the end, so that both can be read meanwhile. */
static void **resumption_of(const struct uc_detour *detour, LLVMValueRef phi) {
  return uc_slot(detour->pool, detour, (uintptr_t)phi);
}

void uc_begin_detour(struct uc_detour *detour, struct uc_function *function, struct uc_loop *loop,
                     struct uc_pool *pool) {
  LLVMBasicBlockRef preheader = uc_preheader_of(loop), header = uc_loop_block(loop, 0);
  *detour = (struct uc_detour){.function = function,
                               .loop = loop,
                               .pool = pool,
                               .resume = uc_split_before(LLVMGetBasicBlockTerminator(preheader))};
  detour->blocks = uc_ordered_blocks(function, loop, pool);
  if (!uc_child_loop(function, loop, 0))
    uc_set_flag(loop, UC_HINT_SETTLED);
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(preheader));
  detour->builder = uc_builder_at(detour->resume, header);
  UC_EACH_PHI(phi, header) {
    LLVMValueRef resumption = LLVMBuildPhi(detour->builder, LLVMTypeOf(phi), "");
    *resumption_of(detour, phi) = resumption;
  }
  LLVMPositionBuilderAtEnd(detour->builder, preheader);
}

void uc_end_detour(struct uc_detour *detour) {
  UC_EACH_PHI(phi, uc_loop_block(detour->loop, 0)) {
    LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 1) == detour->resume,
                   *resumption_of(detour, phi));
  }
  LLVMDisposeBuilder(detour->builder);
  uc_run_passes(detour->function, "no-op-function");
  for (const struct uc_new_loop *each = detour->loops; each; each = each->next) {
    struct uc_loop *loop = uc_loop_of(detour->function, each->header);
    if (!loop || uc_loop_block(loop, 0) != each->header)
      continue;
    uc_set_flag(loop, UC_HINT_SETTLED);
    if (!each->is_final)
      continue;
    uc_set_flag(loop, UC_LLVM_UNROLL_DISABLE);
    uc_set_hint(loop, UC_LLVM_VECTORIZED, 1);
  }
}

LLVMBasicBlockRef uc_add_block(struct uc_detour *detour) {
  return LLVMInsertBasicBlockInContext(context_of(detour->function->ir), detour->resume, "");
}

void uc_resume_with(struct uc_detour *detour, LLVMValueRef phi, LLVMValueRef value,
                    LLVMBasicBlockRef from) {
  uc_add_incoming(*resumption_of(detour, phi), value, from);
}

void uc_resume_at_start(struct uc_detour *detour, LLVMBasicBlockRef from) {
  UC_EACH_PHI(phi, uc_loop_block(detour->loop, 0)) {
    uc_resume_with(detour, phi, uc_start_of(detour->loop, phi), from);
  }
}

void uc_go_on_if(struct uc_detour *detour, LLVMValueRef condition) {
  LLVMBasicBlockRef next = uc_add_block(detour);
  uc_resume_at_start(detour, LLVMGetInsertBlock(detour->builder));
  LLVMBuildCondBr(detour->builder, condition, next, detour->resume);
  LLVMPositionBuilderAtEnd(detour->builder, next);
}

void uc_go_on_if_within(struct uc_detour *detour, LLVMValueRef value, uint64_t least,
                        uint64_t most) {
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMValueRef excess = LLVMBuildSub(detour->builder, value, LLVMConstInt(type, least, false), "");
  uc_go_on_if(detour, LLVMBuildICmp(detour->builder, LLVMIntULE, excess,
                                    LLVMConstInt(type, most - least, false), ""));
}

void uc_note_loop(struct uc_detour *detour, LLVMBasicBlockRef header) {
  struct uc_new_loop *loop = UC_NEW(detour->pool, struct uc_new_loop, 1);
  *loop = (struct uc_new_loop){header, detour->loops, true};
  detour->loops = loop;
}

void uc_leave_to_llvm(struct uc_detour *detour) { detour->loops->is_final = false; }

void uc_close_counted_loop(struct uc_detour *detour, LLVMBuilderRef builder, LLVMValueRef index,
                           unsigned step, LLVMValueRef end) {
  LLVMBasicBlockRef header = LLVMGetInstructionParent(index), after = uc_add_block(detour);
  LLVMValueRef next = LLVMBuildNUWAdd(builder, index, uc_int64(detour->function, step), "");
  uc_add_incoming(index, next, LLVMGetInsertBlock(builder));
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, next, end, ""), after, header);
  LLVMPositionBuilderAtEnd(builder, after);
  uc_note_loop(detour, header);
}
