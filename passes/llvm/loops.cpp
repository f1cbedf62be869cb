// Facts about loops, and their metadata.
#include "passes/hints.h"
#include "passes/llvm/context.h"
#include "passes/llvm/stamp.h"
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;
using namespace uclang;

uc_loop *uc_child_loop(uc_function *function, uc_loop *parent, size_t index) {
  if (parent) {
    const auto &children = unwrap(parent).getSubLoops();
    return index < children.size() ? wrap(children[index]) : nullptr;
  }
  // LoopInfo lists the outermost loops last to first.
  const auto &outermost = context(function).loops().getTopLevelLoops();
  return index < outermost.size() ? wrap(outermost[outermost.size() - 1 - index]) : nullptr;
}

uc_loop *uc_parent_loop(uc_loop *loop) { return wrap(unwrap(loop).getParentLoop()); }

uc_loop *uc_loop_of(uc_function *function, LLVMBasicBlockRef block) {
  return wrap(context(function).loops().getLoopFor(unwrap(block)));
}

bool uc_loop_contains(uc_loop *loop, LLVMBasicBlockRef block) {
  return unwrap(loop).contains(unwrap(block));
}

LLVMBasicBlockRef uc_loop_block(uc_loop *loop, size_t index) {
  return index < unwrap(loop).getNumBlocks() ? wrap(unwrap(loop).getBlocks()[index]) : nullptr;
}

LLVMBasicBlockRef *uc_ordered_blocks(uc_function *function, uc_loop *loop, uc_pool *pool) {
  LoopBlocksRPO order(&unwrap(loop));
  order.perform(&context(function).loops());
  auto *blocks = UC_NEW(pool, LLVMBasicBlockRef, unwrap(loop).getNumBlocks() + 1);
  transform(order, blocks, [](BasicBlock *block) { return wrap(block); });
  return blocks;
}

bool uc_precedes(uc_function *function, LLVMValueRef instruction, uc_loop *loop) {
  return context(function).dominators().properlyDominates(
      unwrap<Instruction>(instruction)->getParent(), unwrap(loop).getHeader());
}

uc_trips uc_trips_of(uc_function *function, uc_loop *handle) {
  Loop &loop = unwrap(handle);
  ScalarEvolution &evolution = context(function).evolution();
  uc_trips trips = exactTrips(loop, evolution);
  trips.max = evolution.getSmallConstantMaxTripCount(&loop);
  trips.countable = !isa<SCEVCouldNotCompute>(evolution.getBackedgeTakenCount(&loop));
  return trips;
}

uc_trips uclang::exactTrips(Loop &loop, ScalarEvolution &evolution) {
  uc_trips trips = {};
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  trips.early_exits = exiting.size() > 1;
  for (BasicBlock *block : exiting) {
    unsigned count = evolution.getSmallConstantTripCount(&loop, block);
    if (count && (!trips.exact || count < trips.exact))
      trips.exact = count;
  }
  trips.multiple = trips.exact ? trips.exact : 1;
  BasicBlock *latch = loop.getLoopLatch();
  BasicBlock *test = is_contained(exiting, latch) ? latch : loop.getExitingBlock();
  if (!trips.exact && test)
    trips.multiple = evolution.getSmallConstantTripMultiple(&loop, test);
  return trips;
}

bool uc_ask_aside(uc_function *function, bool aside) {
  return context(function).usePrivateEvolution(aside);
}

bool uc_tests_first(uc_loop *handle) {
  Loop &loop = unwrap(handle);
  return !loop.isRotatedForm() && loop.isLoopExiting(loop.getHeader()) &&
         none_of(*loop.getHeader(), std::mem_fn(&Instruction::mayHaveSideEffects));
}

bool uc_can_copy(uc_loop *handle) {
  Loop &loop = unwrap(handle);
  if (!loop.isSafeToClone() || !loop.getLoopLatch())
    return false;
  for (BasicBlock *block : loop.blocks()) {
    if (block->hasAddressTaken())
      return false;
    for (Instruction &instruction : *block) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (instruction.getType()->isTokenTy() || (call && call->isConvergent()))
        return false;
    }
  }
  return true;
}

bool uc_profiled_cold(uc_function *function, uc_loop *loop) {
  FunctionContext &in = context(function);
  return in.profile() && in.profile()->isColdBlock(unwrap(loop).getHeader(), in.frequencies());
}

bool uc_profiled_hot(uc_function *function, uc_loop *loop) {
  FunctionContext &in = context(function);
  return in.profile() && in.profile()->isHotBlock(unwrap(loop).getHeader(), in.frequencies());
}

uc_site uc_site_of(uc_loop *handle) {
  Loop &loop = unwrap(handle);
  uc_site site = siteOf(loop);
  site.version = uc_hint(handle, UC_HINT_VERSION, 0);
  if (site.id)
    return site;
  if (const DILocation *start = locationOf(loop); start && !start->getFilename().empty()) {
    site.file = pathOf(*start);
    site.line = start->getLine();
    site.column = start->getColumn();
  }
  return site;
}

MDNode *uclang::editLoopID(LLVMContext &context, MDNode *id,
                           function_ref<bool(const Metadata *)> unwanted, MDNode *added) {
  Properties properties = propertiesOf(id);
  if (!added && none_of(properties, unwanted))
    return id;
  erase_if(properties, unwanted);
  if (added)
    properties.push_back(added);
  return makeLoopID(context, properties);
}

uint64_t uc_hint(uc_loop *loop, const char *name, uint64_t absent) {
  MDNode *hint = findOptionMDForLoop(&unwrap(loop), name);
  if (!hint)
    return absent;
  auto *value = hint->getNumOperands() == 2
                    ? mdconst::dyn_extract_or_null<ConstantInt>(hint->getOperand(1))
                    : nullptr;
  return value ? value->getLimitedValue() : 1;
}

static void setProperty(Loop &loop, StringRef name, Metadata *value) {
  LLVMContext &context = loop.getHeader()->getContext();
  SmallVector<Metadata *, 2> parts = {MDString::get(context, name)};
  if (value)
    parts.push_back(value);
  auto sameName = [&](const Metadata *property) { return propertyName(property) == name; };
  loop.setLoopID(editLoopID(context, loop.getLoopID(), sameName, MDNode::get(context, parts)));
}

void uc_set_hint(uc_loop *loop, const char *name, unsigned value) {
  Type *type = Type::getInt32Ty(unwrap(loop).getHeader()->getContext());
  setProperty(unwrap(loop), name, ConstantAsMetadata::get(ConstantInt::get(type, value)));
}

void uc_set_flag(uc_loop *loop, const char *name) { setProperty(unwrap(loop), name, nullptr); }

void uc_drop_hints(uc_loop *handle, const char *prefix) {
  Loop &loop = unwrap(handle);
  if (MDNode *id = loop.getLoopID())
    loop.setLoopID(editLoopID(id->getContext(), id, [&](const Metadata *property) {
      return propertyName(property).starts_with(prefix);
    }));
}

bool uc_has_hints(uc_loop *loop) {
  MDNode *id = unwrap(loop).getLoopID();
  return id && any_of(drop_begin(id->operands()),
                      [](const MDOperand &property) { return !propertyName(property).empty(); });
}
