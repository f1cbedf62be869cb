#include "passes/transform/steps/iteration.h"
#include "passes/hints.h"
#include "passes/requests/caps.h"
#include <llvm-c/DebugInfo.h>

static bool is_copyable(LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction))
    return LLVMIsAIntrinsicInst(instruction) && !uc_has_effects(instruction);
  return !LLVMIsATerminatorInst(instruction) || LLVMIsABranchInst(instruction);
}

bool uc_can_write_iterations(struct uc_loop *loop) {
  UC_EACH_INSTRUCTION(each, loop) {
    if (!is_copyable(each.at))
      return false;
  }
  return uc_can_detour(loop);
}

unsigned uc_size_to_copy(struct uc_loop_facts *facts, enum uc_key key, unsigned copies,
                         unsigned largest) {
  struct uc_function *function = facts->tree->function;
  const struct uc_settings *settings = &facts->site.settings;
  struct uc_loop *loop = facts->loop;
  unsigned size = 0;
  UC_EACH_INSTRUCTION(each, loop) {
    size += uc_size_of(function, each.at);
    if (size > largest || !is_copyable(each.at) || uc_is_real_call(function, each.at))
      return 0;
  }
  bool is_allowed = uc_value(settings, key, true) && uc_value(settings, UC_REMAINDER, true) &&
                    uc_value(settings, facts->trips.exact ? UC_PARTIAL : UC_RUNTIME, true) &&
                    !uc_has_vector_hints(loop) && !uc_hint(loop, UC_HINT_SETTLED, 0) &&
                    uc_can_copy(loop) &&
                    uc_cap(function, loop, settings, 0, UC_SHAPE_WITH_REMAINDER, copies,
                           &(struct uc_decision){0}) == copies;
  return is_allowed ? size : 0;
}

static void **copy_slot(const struct uc_iteration *iteration, const void *original) {
  return uc_slot(iteration->detour->pool, iteration, (uintptr_t)original);
}

LLVMValueRef uc_copy_of(const struct uc_iteration *iteration, LLVMValueRef value) {
  LLVMValueRef copy = *copy_slot(iteration, value);
  return copy ? copy : value;
}

void uc_substitute(struct uc_iteration *iteration, LLVMValueRef value, LLVMValueRef copy) {
  *copy_slot(iteration, value) = copy;
}

struct uc_iteration *uc_iteration_after(struct uc_detour *detour,
                                        const struct uc_iteration *before) {
  struct uc_iteration *iteration = UC_NEW(detour->pool, struct uc_iteration, 1);
  iteration->detour = detour;
  UC_EACH_PHI(phi, uc_loop_block(detour->loop, 0)) {
    uc_substitute(iteration, phi,
                  before ? uc_copy_of(before, uc_next_of(detour->loop, phi))
                         : uc_start_of(detour->loop, phi));
  }
  return iteration;
}

LLVMValueRef uc_open_loop(struct uc_iteration *iteration) {
  struct uc_detour *detour = iteration->detour;
  LLVMBasicBlockRef from = LLVMGetInsertBlock(detour->builder), header = uc_add_block(detour);
  LLVMBuildBr(detour->builder, header);
  LLVMPositionBuilderAtEnd(detour->builder, header);
  UC_EACH_PHI(phi, uc_loop_block(detour->loop, 0)) {
    uc_substitute(iteration, phi, uc_build_phi(detour->builder, uc_copy_of(iteration, phi), from));
  }
  return uc_build_phi(detour->builder, uc_int64(detour->function, 0), from);
}

void uc_loop_back(const struct uc_iteration *first, const struct uc_iteration *next) {
  UC_EACH_PHI(phi, uc_loop_block(first->detour->loop, 0)) {
    uc_add_incoming(uc_copy_of(first, phi), uc_copy_of(next, phi),
                    LLVMGetInsertBlock(first->detour->builder));
  }
}

void uc_resume_at(const struct uc_iteration *iteration) {
  struct uc_detour *detour = iteration->detour;
  UC_EACH_PHI(phi, uc_loop_block(detour->loop, 0)) {
    uc_resume_with(detour, phi, uc_copy_of(iteration, phi), LLVMGetInsertBlock(detour->builder));
  }
}

static LLVMBasicBlockRef copy_of_block(const struct uc_iteration *iteration,
                                       LLVMBasicBlockRef block) {
  return *copy_slot(iteration, block);
}

static LLVMValueRef copy_instruction(struct uc_iteration *iteration, LLVMValueRef instruction) {
  LLVMBuilderRef builder = iteration->detour->builder;
  if (LLVMIsAPHINode(instruction)) {
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(instruction), "");
    for (unsigned i = 0; i < LLVMCountIncoming(instruction); i++)
      uc_add_incoming(phi, uc_copy_of(iteration, LLVMGetIncomingValue(instruction, i)),
                      copy_of_block(iteration, LLVMGetIncomingBlock(instruction, i)));
    return phi;
  }
  LLVMValueRef copy = LLVMInstructionClone(instruction);
  for (unsigned i = 0; i < uc_argument_count(instruction); i++)
    LLVMSetOperand(copy, i, uc_copy_of(iteration, LLVMGetOperand(instruction, i)));
  LLVMInsertIntoBuilder(builder, copy);
  return copy;
}

/* Where the copy of an edge leads. Exits are the source's own. */
static LLVMBasicBlockRef follow(struct uc_iteration *iteration, LLVMBasicBlockRef from,
                                LLVMBasicBlockRef to, LLVMBasicBlockRef after) {
  struct uc_loop *loop = iteration->detour->loop;
  if (uc_loop_contains(loop, to))
    return to == uc_loop_block(loop, 0) ? after : copy_of_block(iteration, to);
  UC_EACH_PHI(phi, to) {
    uc_add_incoming(phi, uc_copy_of(iteration, uc_incoming(phi, from)),
                    copy_of_block(iteration, from));
  }
  return to;
}

static void copy_branch(struct uc_iteration *iteration, LLVMValueRef branch, bool may_leave,
                        LLVMBasicBlockRef after) {
  struct uc_detour *detour = iteration->detour;
  LLVMBasicBlockRef from = LLVMGetInstructionParent(branch), targets[2] = {0};
  unsigned count = 0;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
    if (may_leave || uc_loop_contains(detour->loop, LLVMGetSuccessor(branch, i)))
      targets[count++] = follow(iteration, from, LLVMGetSuccessor(branch, i), after);
  if (count == 1) {
    LLVMBuildBr(detour->builder, targets[0]);
    return;
  }
  LLVMValueRef copy = LLVMBuildCondBr(
      detour->builder, uc_copy_of(iteration, LLVMGetCondition(branch)), targets[0], targets[1]);
  unsigned weights = LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(branch)), "prof", 4);
  LLVMSetMetadata(copy, weights, LLVMGetMetadata(branch, weights));
}

void uc_write_iteration(struct uc_iteration *iteration, LLVMBasicBlockRef untested) {
  struct uc_detour *detour = iteration->detour;
  for (LLVMBasicBlockRef *block = detour->blocks; *block; block++) {
    LLVMBasicBlockRef copy =
        block == detour->blocks ? LLVMGetInsertBlock(detour->builder) : uc_add_block(detour);
    *copy_slot(iteration, *block) = copy;
  }
  LLVMBasicBlockRef after = uc_add_block(detour);
  for (LLVMBasicBlockRef *block = detour->blocks; *block; block++) {
    LLVMPositionBuilderAtEnd(detour->builder, copy_of_block(iteration, *block));
    for (LLVMValueRef at = LLVMGetFirstInstruction(*block); at; at = LLVMGetNextInstruction(at)) {
      LLVMSetCurrentDebugLocation2(detour->builder, LLVMInstructionGetDebugLoc(at));
      if (LLVMIsABranchInst(at))
        copy_branch(iteration, at, *block != untested, after);
      else if (!*copy_slot(iteration, at))
        uc_substitute(iteration, at, copy_instruction(iteration, at));
    }
  }
  LLVMPositionBuilderAtEnd(detour->builder, after);
}

void uc_write_rest(struct uc_iteration *iteration) {
  struct uc_detour *detour = iteration->detour;
  LLVMInstructionEraseFromParent(uc_open_loop(iteration));
  LLVMBasicBlockRef header = LLVMGetInsertBlock(detour->builder);
  uc_note_loop(detour, header);
  uc_write_iteration(iteration, NULL);
  uc_loop_back(iteration, uc_iteration_after(detour, iteration));
  LLVMBuildBr(detour->builder, header);
}
