// Copies a loop nest into a module of its own, in time proportional to the nest. Values from
// outside become arguments, except what the optimizer learns from: how addresses and bounds were
// computed, which objects cannot alias, and what tables hold. The copy is costed, never run.
#include "passes/llvm/extract.h"
#include "passes/analysis/locals.h"
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace uclang {
namespace {

// How many steps of arithmetic before the nest are copied along.
constexpr unsigned sliceDepth = 6;

class Extractor final : ValueMaterializer {
public:
  Extractor(FunctionContext &in, Loop *nest, ArrayRef<BasicBlock *> blocks)
      : in(in), nest(nest), blocks(blocks), context(in.function().getContext()), entry(context) {}

  Extract run() {
    Module &source = *in.function().getParent();
    result.module = std::make_unique<Module>("", context);
    result.module->setTargetTriple(source.getTargetTriple());
    result.module->setDataLayout(source.getDataLayout());
    result.module->setPICLevel(source.getPICLevel());
    result.module->setPIELevel(source.getPIELevel());
    result.module->getOrInsertNamedMetadata(loopSitesName); // Lets siteOf look for stamps.
    draft = declare({});
    entry.SetInsertPoint(BasicBlock::Create(context, "", draft));
    copyBlocks();
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block)
        connect(instruction);
    entry.CreateBr(cast<BasicBlock>(copies[blocks.front()]));
    finish();
    return std::move(result);
  }

private:
  bool contains(const BasicBlock *block) const { return !nest || nest->contains(block); }

  Function *declare(ArrayRef<Type *> parameters) {
    return Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                            GlobalValue::ExternalLinkage, "", *result.module);
  }

  Value *input(Type *type, AttributeSet attributes = {}) {
    inputAttributes.push_back(attributes);
    return inputs.emplace_back(std::make_unique<Argument>(type)).get();
  }

  Value *privateBuffer(uint64_t size, Align alignment) {
    AttrBuilder attributes(context);
    attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::Writable);
    attributes.addAlignmentAttr(alignment).addDereferenceableAttr(size);
    return input(entry.getPtrTy(), AttributeSet::get(context, attributes));
  }

  GlobalVariable *table(Type *type, MaybeAlign alignment) {
    auto *global = new GlobalVariable(*result.module, type, true, GlobalValue::ExternalLinkage,
                                      nullptr, "table");
    global->setAlignment(alignment);
    global->setSection(tableSection);
    global->setDSOLocal(true);
    return global;
  }

  Value *materialize(Value *value) override {
    // A table of labels must not lead back into the real function.
    if (isa<BlockAddress>(value))
      return Constant::getNullValue(value->getType());
    auto *global = dyn_cast<GlobalValue>(value);
    if (!global)
      return nullptr;
    if (auto *callee = dyn_cast<Function>(global)) {
      Function *copy = Function::Create(callee->getFunctionType(), GlobalValue::ExternalLinkage,
                                        callee->getName(), *result.module);
      copy->setAttributes(callee->getAttributes());
      copy->setCallingConv(callee->getCallingConv());
      return copy;
    }
    if (uc_constant_contents(wrap(global)) && !global->getAddressSpace() &&
        !global->isThreadLocal()) {
      auto *original = cast<GlobalVariable>(global);
      return unfilled.emplace_back(original, table(global->getValueType(), original->getAlign()))
          .second;
    }
    Type *type = global->getValueType()->isSized() ? global->getValueType() : entry.getInt8Ty();
    auto *copy = new GlobalVariable(*result.module, type, false, GlobalValue::ExternalLinkage,
                                    nullptr, "global", nullptr, global->getThreadLocalMode(),
                                    global->getAddressSpace());
    copy->setDSOLocal(global->isDSOLocal());
    return copy;
  }

  Value *copyLocal(AllocaInst &local) {
    uc_local facts = uc_examine_local(&in, wrap(nest), llvm::wrap(&local));
    if (facts.contents) {
      auto *contents = llvm::unwrap<Constant>(facts.contents);
      GlobalVariable *global = table(contents->getType(), local.getAlign());
      global->setInitializer(contents);
      return global;
    }
    if (facts.size && !facts.used_outside)
      return entry.Insert(new AllocaInst(local.getAllocatedType(), local.getAddressSpace(),
                                         local.getArraySize(), local.getAlign()));
    return facts.size ? privateBuffer(facts.size, local.getAlign()) : input(local.getType());
  }

  Value *copyOutsider(Value *value, unsigned depth) {
    if (auto *argument = dyn_cast<Argument>(value)) {
      AttrBuilder kept(context);
      for (Attribute::AttrKind kind : {Attribute::NoAlias, Attribute::Alignment, Attribute::NoUndef,
                                       Attribute::Dereferenceable, Attribute::Range})
        if (argument->hasAttribute(kind))
          kept.addAttribute(argument->getAttribute(kind));
      return input(value->getType(), AttributeSet::get(context, kept));
    }
    if (auto *local = dyn_cast<AllocaInst>(value))
      return copyLocal(*local);
    if (depth < sliceDepth &&
        isa<GetElementPtrInst, CastInst, BinaryOperator, MinMaxIntrinsic>(value)) {
      Instruction *copy = bareCopy(*cast<Instruction>(value));
      for (Use &operand : cast<Instruction>(value)->operands())
        copy->setOperand(operand.getOperandNo(), map(operand, depth + 1));
      return entry.Insert(copy);
    }
    if (value->getType()->isPointerTy())
      if (Value *object = llvm::unwrap(uc_object_of(wrap(value)));
          object != value && object->getType() == value->getType())
        return entry.CreatePtrAdd(map(object, sliceDepth), input(entry.getInt64Ty()));
    return input(value->getType());
  }

  Value *map(Value *value, unsigned depth = 0) {
    if (Value *copy = copies.lookup(value))
      return copy;

    if (isa<Constant>(value))
      return MapValue(value, copies, RF_None, nullptr, this);
    if (!isa<Instruction, Argument>(value))
      return value;
    Value *copy = copyOutsider(value, depth);
    copies[value] = copy;
    return copy;
  }

  // Debug information is left behind, so that -g and remarks cannot sway a trial.
  Instruction *bareCopy(Instruction &original) {
    Instruction *copy = original.clone();
    copy->dropAllReferences(); // The original's operands must not gain users.
    copy->setDebugLoc({});
    copy->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    copy->setMetadata("heapallocsite", nullptr);
    copy->setMetadata(LLVMContext::MD_callees, nullptr);
    if (MDNode *id = copy->getMetadata(LLVMContext::MD_loop)) {
      auto [known, isNew] = loopIDs.try_emplace(id);
      if (isNew)
        known->second = editLoopID(context, id, [](const Metadata *property) {
          return propertyName(property).empty() || propertyName(property).contains("followup");
        });
      copy->setMetadata(LLVMContext::MD_loop, known->second);
    }
    return copy;
  }

  void copyBlocks() {
    for (BasicBlock *block : blocks) {
      BasicBlock *copy = BasicBlock::Create(context, "", draft);
      copies[block] = copy;
      unsigned index = result.blockIndex.size() + 1;
      result.blockIndex[block] = index;
      for (Instruction &instruction : *block) {
        Instruction *twin = bareCopy(instruction);
        // Locals must stay in the entry block to become registers.
        if (auto *local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
          entry.Insert(twin);
        else
          twin->insertInto(copy, copy->end());
        copies[&instruction] = twin;
        if (any_of(instruction.users(),
                   [&](User *user) { return !contains(cast<Instruction>(user)->getParent()); }))
          results.push_back(&instruction);
      }
    }
  }

  // Leaves the function, handing out each result of the nest that is known by then.
  BasicBlock *exitFrom(BasicBlock *exiting, Value *returned = nullptr) {
    IRBuilder<> exit(BasicBlock::Create(context, "", draft));
    if (!output)
      output = input(exit.getPtrTy());
    for (Instruction *value : results)
      if (in.dominators().dominates(value->getParent(), exiting))
        exit.CreateStore(map(value), output, true);
    if (returned)
      exit.CreateStore(map(returned), output, true);
    exit.CreateRetVoid();
    return exit.GetInsertBlock();
  }

  void connectPhi(PHINode &original, PHINode &copy) {
    while (copy.getNumIncomingValues())
      copy.removeIncomingValue(0U, false);
    Value *initial = nullptr;
    for (auto [block, value] : zip(original.blocks(), original.incoming_values()))
      if (contains(block))
        copy.addIncoming(map(value), cast<BasicBlock>(copies[block]));
      else
        initial = !initial || initial == map(value) ? map(value) : input(value->getType());
    if (initial && original.getParent() == blocks.front())
      copy.addIncoming(initial, entry.GetInsertBlock());
  }

  void connect(Instruction &original) {
    auto *copy = cast<Instruction>(copies[&original]);
    if (auto *phi = dyn_cast<PHINode>(&original))
      return connectPhi(*phi, *cast<PHINode>(copy));
    if (auto *end = dyn_cast<ReturnInst>(&original)) {
      IRBuilder<>(copy).CreateBr(exitFrom(end->getParent(), end->getReturnValue()));
      copy->eraseFromParent();
      return;
    }
    for (Use &operand : original.operands()) {
      auto *block = dyn_cast<BasicBlock>(operand);
      copy->setOperand(operand.getOperandNo(),
                       block && !contains(block) ? exitFrom(original.getParent()) : map(operand));
    }
    if (copy->isLifetimeStartOrEnd() && !isa<AllocaInst>(cast<CallInst>(copy)->args().end()[-1]))
      copy->eraseFromParent();
  }

  void finish() {
    while (!unfilled.empty()) {
      auto [original, copy] = unfilled.pop_back_val();
      copy->setInitializer(cast<Constant>(map(original->getInitializer())));
    }
    Function *function =
        declare(to_vector(map_range(inputs, [](const auto &each) { return each->getType(); })));
    function->setName("nest");
    AttrBuilder attributes(context);
    for (Attribute attribute : in.function().getAttributes().getFnAttrs())
      if (attribute.isStringAttribute() || attribute.hasAttribute(Attribute::OptimizeForSize) ||
          attribute.hasAttribute(Attribute::MinSize) ||
          attribute.hasAttribute(Attribute::MustProgress) ||
          attribute.hasAttribute(Attribute::VScaleRange) ||
          attribute.hasAttribute(Attribute::StrictFP) ||
          attribute.hasAttribute(Attribute::NoImplicitFloat))
        attributes.addAttribute(attribute);
    attributes.addAttribute(Attribute::NoUnwind);
    function->setAttributes(
        AttributeList::get(context, AttributeSet::get(context, attributes), {}, inputAttributes));
    function->splice(function->end(), draft);
    draft->eraseFromParent();
    for (auto [placeholder, argument] : zip(inputs, function->args()))
      placeholder->replaceAllUsesWith(&argument);
  }

  FunctionContext &in;
  Loop *nest;
  ArrayRef<BasicBlock *> blocks; // The first is the entry.
  LLVMContext &context;
  Extract result;
  IRBuilder<> entry;
  Function *draft = nullptr; // Holds the blocks until the arguments are known.
  SmallVector<std::unique_ptr<Argument>> inputs;
  SmallVector<AttributeSet> inputAttributes;
  Value *output = nullptr;
  SmallVector<Instruction *> results;
  SmallVector<std::pair<GlobalVariable *, GlobalVariable *>> unfilled;
  DenseMap<MDNode *, MDNode *> loopIDs;
  ValueToValueMapTy copies;
};

bool standsAlone(const BasicBlock *block) {
  return isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(block->getTerminator()) &&
         !block->isEHPad() && !block->hasAddressTaken() && !block->getTerminatingMustTailCall() &&
         none_of(*block, [](const Instruction &instruction) {
           const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
           return instruction.getType()->isTokenTy() ||
                  (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::vastart);
         });
}

} // namespace

Extract extractNest(FunctionContext &in, Loop *nest) {
  SmallVector<BasicBlock *> blocks;
  if (nest)
    append_range(blocks, nest->blocks());
  else
    append_range(blocks, make_pointer_range(in.function()));
  if (!all_of(blocks, standsAlone))
    return Extract();
  return Extractor(in, nest, blocks).run();
}

} // namespace uclang
