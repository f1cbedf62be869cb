// The mark is an empty node of a metadata kind of our own.
#include "passes/llvm/scalar.h"
#include "passes/llvm/stamp.h"
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace uclang {
namespace {

// The name of a kind is written to bitcode once it is used, so it is not looked up without need.
constexpr StringLiteral markName = "uclang.scalar";

std::optional<unsigned> markKind(const LLVMContext &context) {
  SmallVector<StringRef, 64> names;
  context.getMDKindNames(names);
  const auto *name = find(names, markName);
  return name == names.end() ? std::nullopt : std::optional<unsigned>(name - names.begin());
}

} // namespace

void markIfScalar(const Loop &loop) {
  const uc_site site = siteOf(loop);
  if (uc_value(&site.settings, UC_VECTORIZE, true) || awaitsInlining(loop))
    return;
  MDNode *mark = MDNode::get(loop.getHeader()->getContext(), {});
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      instruction.setMetadata(markName, mark);
}

bool holdsScalarCode(const Function &function) {
  const std::optional<unsigned> kind = markKind(function.getContext());
  return kind && any_of(instructions(function), [&](const Instruction &instruction) {
           return instruction.hasMetadata(*kind);
         });
}

void unmarkScalarCode(Function &function) {
  if (const std::optional<unsigned> kind = markKind(function.getContext()))
    for (Instruction &instruction : instructions(function))
      instruction.setMetadata(*kind, nullptr);
}

} // namespace uclang
