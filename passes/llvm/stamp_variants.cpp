// Finds where a loop may end up, and after inlining gives it the variant for where it has.
#include "passes/llvm/stamp_variants.h"
#include "passes/llvm/scalar.h"
#include "passes/llvm/stamp.h"
#include "passes/llvm/stamp_hints.h"
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace uclang {
namespace {

constexpr unsigned variantsIndex = 8;
enum { destinationAt, siteAt, editsAt, interleaveAt };

// By bit.
constexpr bool uc_resolution::*edits[] = {
    &uc_resolution::drop_unroll_hints,    &uc_resolution::drop_vectorize_hints,
    &uc_resolution::drop_interleave_hint, &uc_resolution::disable_unrolling,
    &uc_resolution::disable_vectorizing,  &uc_resolution::obeys_nounroll};

uc_resolution resolutionIn(const MDNode &variant) {
  uc_resolution resolution{};
  for (const auto [bit, edit] : enumerate(edits))
    resolution.*edit = numberAt(variant, editsAt) >> bit & 1;
  resolution.interleave = numberAt(variant, interleaveAt);
  return resolution;
}

// Null unless the loop still has to choose.
const MDNode *variantsIn(const MDNode *id) {
  for (const Metadata *property : propertiesOf(id))
    if (isSite(property)) {
      const auto *list =
          dyn_cast_or_null<MDNode>(operandAt(*cast<MDNode>(property), variantsIndex));
      return list && list->getNumOperands() ? list : nullptr;
    }
  return nullptr;
}

const MDNode *variantFor(const Function &function, const MDNode &variants) {
  const StringRef index = function.getFnAttribute(functionSiteAttribute).getValueAsString();
  const MDNode *variant = nullptr;
  for (const Metadata *each : variants.operands()) {
    variant = dyn_cast_or_null<MDNode>(each);
    if (variant && index == std::to_string(numberAt(*variant, destinationAt)))
      break;
  }
  return variant;
}

MDNode *withChosenVariant(MDNode *id, const Function &function) {
  const MDNode *variants = variantsIn(id);
  const MDNode *variant = variants ? variantFor(function, *variants) : nullptr;
  if (!variant || !isSite(operandAt(*variant, siteAt)))
    return id;
  Properties properties = propertiesOf(id);
  editProperties(properties, [](Properties &list) { erase_if(list, isSite); });
  editHints(id->getContext(), properties, resolutionIn(*variant));
  MDNode *site = withVariants(*cast<MDNode>(operandAt(*variant, siteAt)), {});
  editProperties(properties, [&](Properties &list) { list.push_back(site); });
  return makeLoopID(id->getContext(), properties);
}

} // namespace

bool mayBeInlined(const Function &function) {
  return !function.use_empty() && !function.hasFnAttribute(Attribute::NoInline);
}

// A call through a pointer may yet become one of any function whose address is taken.
DenseMap<const Function *, SmallVector<const Destination *, 1>>
reachableDestinations(const Module &module, ArrayRef<Destination> destinations) {
  DenseMap<const Function *, SmallVector<const Destination *, 1>> reachable;
  for (const Destination &destination : destinations) {
    SetVector<const Function *> inlined;
    inlined.insert(destination.function);
    bool callsPointer = false;
    for (size_t i = 0; i < inlined.size(); i++) {
      reachable[inlined[i]].push_back(&destination);
      for (const Instruction &instruction : instructions(*inlined[i])) {
        const auto *call = dyn_cast<CallBase>(&instruction);
        if (!call || call->isInlineAsm())
          continue;
        if (const auto *callee =
                dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases())) {
          if (mayBeInlined(*callee))
            inlined.insert(callee);
        } else if (!std::exchange(callsPointer, true)) {
          for (const Function &function : module)
            if (mayBeInlined(function) && function.hasAddressTaken())
              inlined.insert(&function);
        }
      }
    }
  }
  return reachable;
}

MDNode *encodeVariant(unsigned index, MDNode &site, const uc_resolution &resolution) {
  unsigned bits = 0;
  for (const auto [bit, edit] : enumerate(edits))
    bits |= resolution.*edit << bit;
  LLVMContext &context = site.getContext();
  return MDNode::get(context, {encodeNumber(context, index), &site, encodeNumber(context, bits),
                               encodeNumber(context, resolution.interleave)});
}

MDNode *withVariants(const MDNode &site, ArrayRef<Metadata *> variants) {
  Properties operands(site.op_begin(), site.op_end());
  operands.push_back(MDNode::get(site.getContext(), variants));
  return MDNode::get(site.getContext(), operands);
}

bool dependsOnInlining(const MDNode &site) { return operandAt(site, variantsIndex); }

bool awaitsInlining(const Loop &loop) { return variantsIn(loop.getLoopID()); }

bool chooseVariants(Function &function) {
  if (none_of(function, [](const BasicBlock &block) {
        return variantsIn(block.getTerminator()->getMetadata(LLVMContext::MD_loop));
      }))
    return false;
  replaceLoopIDs(function, [&](MDNode *id) { return withChosenVariant(id, function); });
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder())
    markIfScalar(*loop);
  return true;
}

} // namespace uclang
