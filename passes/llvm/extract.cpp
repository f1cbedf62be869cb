// Copies a loop nest into a module of its own, in time proportional to the nest. Values from
// outside become arguments, except what the optimizer learns from: how addresses and bounds were
// computed, which objects cannot alias, and what tables hold. The copy is costed, never run.
#include "passes/llvm/extract.h"
#include "passes/analysis/locals.h"
#include "passes/cost/constructs.h"
#include "passes/cost/targets.h"
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace uclang {
namespace {

// How many steps of arithmetic before the nest are copied along.
constexpr unsigned sliceDepth = 6;

// Tables of addresses cannot be shared between trials. Each copies this many bytes of them at most.
constexpr uint64_t addressTableBytes = 1 << 16;

// The metadata of LLVM's own that a copy keeps: what optimizations read. Debug information is not
// among it, so that -g and remarks cannot sway a trial.
constexpr unsigned keptMetadata[] = {
    LLVMContext::MD_tbaa,           LLVMContext::MD_tbaa_struct,
    LLVMContext::MD_alias_scope,    LLVMContext::MD_noalias,
    LLVMContext::MD_access_group,   LLVMContext::MD_range,
    LLVMContext::MD_nonnull,        LLVMContext::MD_noundef,
    LLVMContext::MD_align,          LLVMContext::MD_dereferenceable,
    LLVMContext::MD_invariant_load, LLVMContext::MD_nontemporal,
    LLVMContext::MD_prof,           LLVMContext::MD_unpredictable,
    LLVMContext::MD_fpmath,         LLVMContext::MD_loop};

bool isModelled(const Value *value) { return uc_type_is_modelled(wrap(value->getType())); }

bool isInherited(Attribute attribute) {
  StringRef name = attribute.getKindAsString();
  return uc_trial_inherits(name.data(), name.size());
}

// Of a call or its callee. The string attributes left out are about other functions or conventions.
AttributeList plainAttributes(LLVMContext &context, AttributeList all) {
  AttributeMask unknown;
  for (Attribute attribute : all.getFnAttrs())
    if (attribute.isStringAttribute() && !isInherited(attribute))
      unknown.addAttribute(attribute);
  return all.removeFnAttributes(context, unknown);
}

class Extractor final : ValueMaterializer {
public:
  Extractor(FunctionContext &in, Loop *nest, ArrayRef<BasicBlock *> blocks, Tables &tables)
      : in(in), nest(nest), blocks(blocks), tables(tables), context(in.function().getContext()),
        layout(in.function().getDataLayout()), entry(context) {
    SmallVector<StringRef, 64> kinds;
    context.getMDKindNames(kinds);
    for (auto [kind, name] : enumerate(kinds))
      if (name.starts_with("uclang.") || is_contained(keptMetadata, kind))
        keptKinds.push_back(kind);
  }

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
    for (const Exit &exit : exits)
      fill(exit);
    entry.CreateBr(cast<BasicBlock>(copies[blocks.front()]));
    finish();
    return std::move(result);
  }

private:
  // An edge out of the nest, or with a null `to` out of the function.
  struct Exit {
    BasicBlock *from, *to, *copy;
  };

  // A read or write of a local by the code around the nest.
  struct Access {
    Instruction *original;
    Value *address; // In the copy.
  };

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

  // Null if it is too large to copy.
  GlobalVariable *table(Constant *contents, MaybeAlign alignment) {
    Constant *imported = tables.import(contents);
    uint64_t size = imported ? 0 : layout.getTypeAllocSize(contents->getType());
    if (copiedBytes + size > addressTableBytes)
      return nullptr;
    copiedBytes += size;
    auto *global = new GlobalVariable(*result.module, contents->getType(), true,
                                      GlobalValue::ExternalLinkage, nullptr, "uclang.table");
    global->setAlignment(alignment);
    global->setDSOLocal(true);
    if (imported)
      result.tables.push_back(imported);
    else
      unfilled.emplace_back(contents, global);
    return global;
  }

  Function *copyCallee(Function &callee) {
    LibFunc known = {};
    bool isKnown = callee.isIntrinsic() || in.library().getLibFunc(callee, known);
    Function *copy = Function::Create(callee.getFunctionType(), GlobalValue::ExternalLinkage,
                                      isKnown ? callee.getName() : "uclang.callee", *result.module);
    copy->setAttributes(plainAttributes(context, callee.getAttributes()));
    copy->setCallingConv(callee.getCallingConv());
    return copy;
  }

  Value *materialize(Value *value) override {
    // A table of labels must not lead back into the real function.
    if (isa<BlockAddress>(value))
      return Constant::getNullValue(value->getType());
    auto *global = dyn_cast<GlobalValue>(value);
    if (!global)
      return nullptr;
    if (auto *callee = dyn_cast<Function>(global); callee && !callee->getAddressSpace())
      return copyCallee(*callee);
    auto *contents = llvm::unwrap(uc_constant_contents(wrap(global)));
    if (contents && !global->getAddressSpace() && !global->isThreadLocal())
      if (Value *copy = table(cast<Constant>(contents), cast<GlobalVariable>(global)->getAlign()))
        return copy;
    Type *type = global->getValueType()->isSized() ? global->getValueType() : entry.getInt8Ty();
    auto *copy = new GlobalVariable(*result.module, type, false, GlobalValue::ExternalLinkage,
                                    nullptr, "uclang.global", nullptr, global->getThreadLocalMode(),
                                    global->getAddressSpace());
    copy->setDSOLocal(global->isDSOLocal());
    return copy;
  }

  void findAccesses(Value *address, AllocaInst *copy, SmallVectorImpl<Access> &writes) {
    for (User *each : address->users()) {
      auto *user = cast<Instruction>(each);
      if (isa<GetElementPtrInst>(user))
        findAccesses(user, copy, writes);
      if (!isa<LoadInst, StoreInst, MemIntrinsic>(user) || contains(user->getParent()))
        continue;
      int64_t offset = 0;
      GetPointerBaseWithConstantOffset(address, offset, layout);
      Access access = {user, entry.CreatePtrAdd(copy, entry.getInt64(offset))};
      auto *transfer = dyn_cast<MemTransferInst>(user);
      if (isa<LoadInst>(user) || (transfer && transfer->getRawSource() == address)) {
        if (nest->getParentLoop() || !precedes(user))
          reads.push_back(access);
      } else if (nest->getParentLoop() ||
                 !in.dominators().dominates(nest->getHeader(), user->getParent())) {
        writes.push_back(access);
      }
    }
  }

  bool precedes(Value *value) const {
    return !isa<Instruction>(value) || uc_precedes(&in, wrap(value), wrap(nest));
  }

  // Whether each entry to the nest finds what the instruction wrote.
  bool isFresh(Instruction *write) const {
    return precedes(write) && (!nest->getParentLoop() || nest->getParentLoop()->contains(write));
  }

  // The copy of an address outside the stack that is known before the nest, or null.
  Value *knownAddress(Value *address) {
    int64_t offset = 0;
    Value *base = GetPointerBaseWithConstantOffset(address, offset, layout);
    if (!isModelled(base) || !precedes(base) || isa<AllocaInst>(getUnderlyingObject(base)))
      return nullptr;
    return entry.CreatePtrAdd(map(base, sliceDepth), entry.getInt64(offset));
  }

  Value *lengthOf(MemIntrinsic &fill) {
    Value *length = fill.getLength();
    return isa<ConstantInt>(length) ? length : input(length->getType());
  }

  // Values that come straight from memory may be loaded with their neighbours, as a vector.
  void repeatWrite(Access write) {
    bool fresh = isFresh(write.original);
    if (auto *store = dyn_cast<StoreInst>(write.original)) {
      Value *value = store->getValueOperand();
      if (!isModelled(value))
        return;
      auto *load = fresh ? dyn_cast<LoadInst>(value) : nullptr;
      if (Value *from = load ? knownAddress(load->getPointerOperand()) : nullptr)
        value = entry.CreateAlignedLoad(load->getType(), from, load->getAlign());
      else
        value = fresh && isa<ConstantData>(value) ? value : input(value->getType());
      entry.CreateAlignedStore(value, write.address, store->getAlign());
      return;
    }
    auto *fill = cast<MemIntrinsic>(write.original);
    if (fresh && isa<MemSetInst>(fill)) {
      entry.CreateMemSet(write.address, map(fill->getArgOperand(1), sliceDepth), lengthOf(*fill),
                         fill->getDestAlign());
      return;
    }
    Value *from = fresh ? knownAddress(fill->getArgOperand(1)) : nullptr;
    entry.CreateMemCpy(write.address, fill->getDestAlign(), from ? from : outside(), {},
                       lengthOf(*fill));
  }

  // A local that the real function could keep in registers stays a local, with what is done to it
  // before and after the nest. Otherwise a trial would not see its vectors fall apart into scalars.
  Value *copyLocal(AllocaInst &local) {
    uc_local facts = uc_examine_local(&in, wrap(nest), llvm::wrap(&local));
    if (facts.contents)
      return table(llvm::unwrap<Constant>(facts.contents), local.getAlign());
    if (!facts.size)
      return input(local.getType());
    if (facts.used_outside && facts.pinned)
      return privateBuffer(facts.size, local.getAlign());
    auto *copy = entry.Insert(new AllocaInst(local.getAllocatedType(), local.getAddressSpace(),
                                             local.getArraySize(), local.getAlign()));
    SmallVector<Access> writes;
    size_t firstRead = reads.size();
    findAccesses(&local, copy, writes);
    for (bool stores : {false, true}) // They count as later than fills.
      for (Access write : writes)
        if (isa<StoreInst>(write.original) == stores)
          repeatWrite(write);
    // What an enclosing loop carries arrives one value at a time.
    if (!all_of(writes, [&](Access write) { return isFresh(write.original); }))
      for (Access read : drop_begin(reads, firstRead))
        if (auto *load = dyn_cast<LoadInst>(read.original); load && isModelled(load))
          entry.CreateAlignedStore(input(load->getType()), read.address, load->getAlign());
    return copy;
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
        isa<GetElementPtrInst, CastInst, BinaryOperator, MinMaxIntrinsic>(value) &&
        all_of(cast<User>(value)->operand_values(), isModelled)) {
      Instruction *copy = bareCopy(*cast<Instruction>(value));
      for (Use &operand : cast<Instruction>(value)->operands())
        copy->setOperand(operand.getOperandNo(), map(operand, depth + 1));
      return entry.Insert(copy);
    }
    // Hoisted coefficients can be loaded as a vector, which arguments cannot.
    if (auto *load = dyn_cast<LoadInst>(value); load && load->isSimple() && nest &&
                                                load->getType()->isIntegerTy() &&
                                                load->getParent() == nest->getLoopPredecessor())
      if (Value *from = knownAddress(load->getPointerOperand()))
        return entry.CreateAlignedLoad(load->getType(), from, load->getAlign());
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

  // Of a stamp, only the settings bear on the code.
  MDNode *withoutPlace(Metadata *stamp) {
    uc_site site = {};
    site.id = 1;
    site.settings = decodeSite(*cast<MDNode>(stamp)).settings;
    return encodeSite(context, site);
  }

  MDNode *plainLoopID(MDNode *id) {
    auto [known, isNew] = loopIDs.try_emplace(id);
    if (!isNew)
      return known->second;
    Properties properties = propertiesOf(id);
    erase_if(properties, [](const Metadata *property) {
      return propertyName(property).empty() || propertyName(property).contains("followup");
    });
    for (Metadata *&property : properties)
      if (isSite(property))
        property = withoutPlace(property);
    return known->second = makeLoopID(context, properties);
  }

  Instruction *bareCopy(Instruction &original) {
    auto *invoke = dyn_cast<InvokeInst>(&original);
    Instruction *copy = invoke ? createCallMatchingInvoke(invoke) : original.clone();
    copy->dropAllReferences(); // The original's operands must not gain users.
    copy->setDebugLoc({});
    copy->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    copy->dropUnknownNonDebugMetadata(keptKinds);
    if (MDNode *id = copy->getMetadata(LLVMContext::MD_loop))
      copy->setMetadata(LLVMContext::MD_loop, plainLoopID(id));
    if (auto *call = dyn_cast<CallInst>(copy))
      call->setAttributes(plainAttributes(context, call->getAttributes()));
    return copy;
  }

  // What the unwinder would supply.
  static bool isUnwindingValue(const Instruction &instruction) {
    const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    return isa<LandingPadInst>(instruction) ||
           (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::eh_typeid_for);
  }

  // A phi just past an exit has its value handed out on that edge alone.
  bool isResult(const Use &use) const {
    const auto *user = cast<Instruction>(use.getUser());
    const auto *phi = dyn_cast<PHINode>(user);
    return !contains(phi ? phi->getIncomingBlock(use) : user->getParent());
  }

  void copyBlocks() {
    for (BasicBlock *block : blocks) {
      BasicBlock *copy = BasicBlock::Create(context, "", draft);
      copies[block] = copy;
      unsigned index = result.blockIndex.size() + 1;
      result.blockIndex[block] = index;
      for (Instruction &instruction : *block) {
        if (isUnwindingValue(instruction)) {
          copies[&instruction] = input(instruction.getType());
          continue;
        }
        Instruction *twin = bareCopy(instruction);
        // Locals must stay in the entry block to become registers.
        if (auto *local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
          entry.Insert(twin);
        else
          twin->insertInto(copy, copy->end());
        copies[&instruction] = twin;
        if (any_of(instruction.uses(), [&](const Use &use) { return isResult(use); }))
          results.push_back(&instruction);
      }
    }
  }

  // Stands for the memory through which the copy talks to the code around it.
  Value *outside() {
    if (!output)
      output = input(entry.getPtrTy());
    return output;
  }

  BasicBlock *successor(BasicBlock *from, BasicBlock *to) {
    if (to && contains(to))
      return cast<BasicBlock>(copies[to]);
    targets.try_emplace(to, targets.size());
    return exits.emplace_back(Exit{from, to, BasicBlock::Create(context, "", draft)}).copy;
  }

  // Values that go straight to memory may be stored with their neighbours, as a vector.
  void repeatRead(Access read, IRBuilder<> &code) {
    if (auto *transfer = dyn_cast<MemTransferInst>(read.original)) {
      code.CreateMemCpy(input(code.getPtrTy()), {}, read.address, transfer->getSourceAlign(),
                        lengthOf(*transfer));
      return;
    }
    auto *load = cast<LoadInst>(read.original);
    if (!isModelled(load))
      return;
    auto *store = load->hasOneUse() ? dyn_cast<StoreInst>(load->user_back()) : nullptr;
    Value *to = store ? knownAddress(store->getPointerOperand()) : nullptr;
    code.CreateAlignedStore(code.CreateAlignedLoad(load->getType(), read.address, load->getAlign()),
                            to ? to : outside(), to ? store->getAlign() : MaybeAlign(), !to);
  }

  // Hands out what the code after an exit learns: which exit it was, and each result known by then.
  void fill(const Exit &exit) {
    IRBuilder<> code(exit.copy);
    SmallVector<Value *> handed;
    for (Instruction *value : results)
      if (in.dominators().dominates(value->getParent(), exit.from))
        handed.push_back(value);
    if (exit.to)
      for (PHINode &phi : exit.to->phis())
        if (Value *value = phi.getIncomingValueForBlock(exit.from); !is_contained(results, value))
          handed.push_back(value);
    if (auto *end = dyn_cast<ReturnInst>(exit.from->getTerminator()); end && end->getReturnValue())
      handed.push_back(end->getReturnValue());
    if (targets.size() > 1)
      handed.push_back(code.getInt8(targets[exit.to] % UINT8_MAX));
    for (Value *value : make_filter_range(handed, isModelled))
      code.CreateStore(map(value), outside(), true);
    if (!exit.to || !exit.to->isEHPad())
      for (Access read : to_vector(reads))
        repeatRead(read, code);
    code.CreateRetVoid();
  }

  // The call is followed by a rare branch to its handler. That needs no unwinder, whose tables
  // differ from system to system.
  void connectInvoke(InvokeInst &original, CallInst &copy) {
    for (Use &argument : original.args())
      copy.setArgOperand(argument.getOperandNo(), map(argument));
    copy.setCalledOperand(map(original.getCalledOperand()));
    IRBuilder<> code(copy.getParent());
    BasicBlock *normal = successor(original.getParent(), original.getNormalDest());
    BasicBlock *handler = successor(original.getParent(), original.getUnwindDest());
    Value *returned = code.CreateIsNull(code.CreateLoad(code.getInt8Ty(), outside(), true));
    code.CreateCondBr(returned, normal, handler, MDBuilder(context).createLikelyBranchWeights())
        ->copyMetadata(copy, LLVMContext::MD_loop);
    copy.setMetadata(LLVMContext::MD_loop, nullptr);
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
    if (isUnwindingValue(original))
      return;
    auto *copy = cast<Instruction>(copies[&original]);
    if (auto *phi = dyn_cast<PHINode>(&original))
      return connectPhi(*phi, *cast<PHINode>(copy));
    if (auto *invoke = dyn_cast<InvokeInst>(&original))
      return connectInvoke(*invoke, *cast<CallInst>(copy));
    if (isa<ReturnInst, ResumeInst>(original)) {
      IRBuilder<>(copy).CreateBr(successor(original.getParent(), nullptr));
      copy->eraseFromParent();
      return;
    }
    for (Use &operand : original.operands()) {
      auto *block = dyn_cast<BasicBlock>(operand);
      copy->setOperand(operand.getOperandNo(),
                       block ? successor(original.getParent(), block) : map(operand));
    }
    if (copy->isLifetimeStartOrEnd() && !isa<AllocaInst>(cast<CallInst>(copy)->args().end()[-1]))
      copy->eraseFromParent();
  }

  void finish() {
    while (!unfilled.empty()) {
      auto [contents, copy] = unfilled.pop_back_val();
      copy->setInitializer(cast<Constant>(map(contents)));
      copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
    }
    Function *function =
        declare(to_vector(map_range(inputs, [](const auto &each) { return each->getType(); })));
    function->setName(extractName);
    AttrBuilder attributes(context);
    for (Attribute attribute : in.function().getAttributes().getFnAttrs())
      if ((attribute.isStringAttribute() && isInherited(attribute)) ||
          attribute.hasAttribute(Attribute::OptimizeForSize) ||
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
  Tables &tables;
  LLVMContext &context;
  const DataLayout &layout;
  SmallVector<unsigned> keptKinds;
  Extract result;
  IRBuilder<> entry;
  Function *draft = nullptr; // Holds the blocks until the arguments are known.
  SmallVector<std::unique_ptr<Argument>> inputs;
  SmallVector<AttributeSet> inputAttributes;
  Value *output = nullptr;
  SmallVector<Instruction *> results;
  SmallVector<Exit> exits;
  DenseMap<BasicBlock *, unsigned> targets; // Numbers the blocks that exits lead to.
  SmallVector<Access> reads;
  SmallVector<std::pair<Constant *, GlobalVariable *>> unfilled;
  uint64_t copiedBytes = 0;
  DenseMap<MDNode *, MDNode *> loopIDs;
  ValueToValueMapTy copies;
};

} // namespace

Extract extractNest(FunctionContext &in, Loop *nest, Tables &tables) {
  SmallVector<BasicBlock *> blocks;
  if (nest)
    append_range(blocks, nest->blocks());
  else
    append_range(blocks, make_pointer_range(in.function()));
  if (!all_of(blocks, [](BasicBlock *block) { return uc_block_is_modelled(wrap(block)); }))
    return Extract();
  return Extractor(in, nest, blocks, tables).run();
}

} // namespace uclang
