#include "passes/polly/alias_scopes.h"
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace uclang {

HiddenScopes::HiddenScopes(Region &region) {
  SmallPtrSet<const Metadata *, 8> scopes;
  for (BasicBlock *block : region.blocks())
    for (Instruction &each : make_early_inc_range(*block))
      if (const auto *declaration = dyn_cast<NoAliasScopeDeclInst>(&each)) {
        scopes.insert(declaration->getScopeList()->getOperand(0));
        declarations.push_back({&each, each.getNextNode()});
        each.removeFromParent();
      }
  if (scopes.empty())
    return;
  const auto namesOne = [&](const MDNode *list) {
    return list && any_of(list->operands(), [&](Metadata *one) { return scopes.contains(one); });
  };
  for (Instruction &each : instructions(region.getEntry()->getParent()))
    if (const AAMDNodes nodes = each.getAAMetadata(); namesOne(nodes.Scope)) {
      promises.emplace_back(&each, nodes);
      each.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    }
}

HiddenScopes::~HiddenScopes() {
  for (const auto [call, next] : reverse(declarations))
    call->insertBefore(*next->getParent(), next->getIterator());
  for (const auto &[instruction, nodes] : promises)
    instruction->setAAMetadata(nodes);
}

void HiddenScopes::discard() {
  for (const Declaration &each : declarations)
    each.call->deleteValue();
  declarations.clear();
  promises.clear();
}

void declarePollyScopes(BasicBlock &start, DominatorTree &dominators) {
  SmallVector<BasicBlock *> blocks;
  dominators.getDescendants(&start, blocks);
  SetVector<Metadata *> scopes;
  for (const BasicBlock *block : blocks)
    for (const Instruction &each : *block)
      if (const MDNode *list = each.getMetadata(LLVMContext::MD_alias_scope))
        for (Metadata *scope : list->operands())
          if (AliasScopeNode(cast<MDNode>(scope)).getName().starts_with("polly."))
            scopes.insert(scope);
  IRBuilder<> builder(&start, start.getFirstInsertionPt());
  for (Metadata *scope : scopes)
    builder.CreateNoAliasScopeDeclaration(MDNode::get(start.getContext(), scope));
}

} // namespace uclang
