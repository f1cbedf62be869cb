// Calls LLVM's cloning, and hands its map of twins to the C code.
#include "passes/llvm/cloning.h"
#include "passes/llvm/context.h"
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace uclang;

LLVMBasicBlockRef uc_preheader(uc_loop *loop) {
  return unwrap(loop).isLoopSimplifyForm() ? wrap(unwrap(loop).getLoopPreheader()) : nullptr;
}

LLVMBasicBlockRef uc_clone_nest(uc_loop *handle, uc_pool *pool) {
  Loop &nest = unwrap(handle);
  Function *function = nest.getHeader()->getParent();
  BasicBlock *preheader = BasicBlock::Create(function->getContext(), "", function);
  ValueToValueMapTy twins;
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock *block : nest.blocks())
    twins[block] = blocks.emplace_back(CloneBasicBlock(block, twins, ".copy", function));
  remapInstructionsInBlocks(blocks, twins);
  IRBuilder<>(preheader).CreateBr(blocks.front());
  for (PHINode &phi : blocks.front()->phis())
    for (unsigned i = 0; i < phi.getNumIncomingValues(); i++)
      if (!is_contained(blocks, phi.getIncomingBlock(i)))
        phi.setIncomingBlock(i, preheader);

  SmallVector<Loop::Edge> exits;
  nest.getExitEdges(exits);
  for (auto [from, to] : exits)
    for (PHINode &phi : to->phis()) {
      Value *value = phi.getIncomingValueForBlock(from), *twin = twins.lookup(value);
      phi.addIncoming(twin ? twin : value, cast<BasicBlock>(twins[from]));
    }
  for (const auto &pair : twins)
    *uc_slot(pool, preheader, reinterpret_cast<uintptr_t>(pair.first)) = pair.second;
  return wrap(preheader);
}

uc_function *uc_open_function(uc_session *handle, LLVMValueRef ir) {
  auto &session = *static_cast<Session *>(handle);
  auto *in = new FunctionContext(session, *unwrap<Function>(ir), *session.analyses);
  in->usePrivateEvolution();
  return in;
}

void uc_close_function(uc_function *function) {
  if (context(function).changed)
    context(function).invalidate();
  delete &context(function);
}

// Assembly may define symbols, and the address of a label leads back into the original.
static bool isUnique(const BasicBlock &block) {
  return block.hasAddressTaken() || any_of(block, [](const Instruction &instruction) {
           const auto *call = dyn_cast<CallBase>(&instruction);
           return call && (call->isInlineAsm() || call->cannotDuplicate() ||
                           call->getIntrinsicID() == Intrinsic::localescape);
         });
}

// LLVM may inline a function that a shared library exports, but a call that stays can be
// interposed.
bool uc_can_clone(LLVMValueRef handle) {
  const auto &function = *unwrap<Function>(handle);
  return !function.isDeclarationForLinker() && !function.isInterposable() &&
         (function.isDSOLocal() || function.hasLinkOnceODRLinkage() ||
          function.hasWeakODRLinkage()) &&
         !function.isVarArg() && !function.hasOptNone() && !function.hasOptSize() &&
         !function.hasFnAttribute(Attribute::NoDuplicate) && none_of(function, isUnique);
}

LLVMValueRef uc_clone_function(LLVMValueRef handle, const char *suffix) {
  auto *function = unwrap<Function>(handle);
  ValueToValueMapTy twins;
  Function *clone = CloneFunction(function, twins);
  clone->setName(function->getName() + suffix);
  clone->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  clone->setLinkage(GlobalValue::InternalLinkage);
  return wrap(clone);
}

void uc_delete_function(uc_session *session, LLVMValueRef handle) {
  auto *function = unwrap<Function>(handle);
  static_cast<Session *>(session)->analyses->clear(*function, "");
  function->eraseFromParent();
}

// A struct that is passed by value is the callee's own, to write to and to tell apart by address.
bool uc_can_bind_address(LLVMValueRef handle, unsigned index) {
  const auto &call = *unwrap<CallBase>(handle);
  const Argument &parameter = *call.getCalledFunction()->getArg(index);
  return !parameter.hasPassPointeeByValueCopyAttr() ||
         (parameter.hasByValAttr() && parameter.onlyReadsMemory() && parameter.hasNoCaptureAttr() &&
          call.getArgOperand(index)->getPointerAlignment(call.getDataLayout()) >=
              parameter.getPointerAlignment(call.getDataLayout()));
}

bool uc_is_profiled_cold(uc_function *function, LLVMBasicBlockRef block) {
  FunctionContext &in = context(function);
  return in.profile() && in.profile()->isColdBlock(unwrap(block), in.frequencies());
}

LLVMValueRef uc_case_value(LLVMValueRef instruction, unsigned index) {
  return wrap((unwrap<SwitchInst>(instruction)->case_begin() + (index - 1))->getCaseValue());
}
