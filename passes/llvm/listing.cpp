// Asks the code generator: for machine code in the terms of machine.h, and what it fuses.
#include "passes/llvm/listing.h"
#include "passes/cost/targets.h"
#include "passes/llvm/addresses.h"
#include "passes/llvm/compat.h"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>
#include <llvm/CodeGen/MachineBranchProbabilityInfo.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineLoopInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/CodeGen/TargetSchedule.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace uclang {
namespace {

// The processors whose scheduling models time the code; null past the last.
const TargetSubtargetInfo *timedOn(MachineFunction &function, unsigned index) {
  const TargetSubtargetInfo &own = function.getSubtarget();
  std::string tunedFor = own.getTuneCPU().str();
  const char *processor = uc_timing_processor(wrap(&function.getFunction()), tunedFor.c_str(),
                                              own.getFeatureString().str().c_str(), index);
  if (!processor || processor == tunedFor)
    return processor ? &own : nullptr;
  Module holder("", function.getFunction().getContext());
  Function *probe = Function::Create(function.getFunction().getFunctionType(),
                                     GlobalValue::ExternalLinkage, "", holder);
  probe->addFnAttr("tune-cpu", processor);
  probe->addFnAttr("target-features", own.getFeatureString());
  return function.getTarget().getSubtargetImpl(*probe);
}

class ListingPass final : public MachineFunctionPass {
public:
  explicit ListingPass(const CodeGenerator::Output &output)
      : MachineFunctionPass(identity), output(output) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<MachineBlockFrequencyInfoWrapperPass>();
    usage.addRequired<MachineBranchProbabilityInfoWrapperPass>();
    usage.addRequired<MachineLoopInfoWrapperPass>();
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    uc_machine_code *code = output.code;
    for (unsigned i = 0; const TargetSubtargetInfo *processor = timedOn(function, i); i++) {
      if (i) {
        uc_machine_code *next = UC_NEW(output.pool, uc_machine_code, 1);
        std::exchange(code, next)->elsewhere = next;
      }
      model.init(processor);
      list(function, *code);
    }
    return false;
  }

private:
  void list(MachineFunction &function, uc_machine_code &code) {
    auto &frequencies = getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI();
    auto &odds = getAnalysis<MachineBranchProbabilityInfoWrapperPass>().getMBPI();
    auto &loopInfo = getAnalysis<MachineLoopInfoWrapperPass>().getLI();
    locations.clear();
    auto probability = [&](MachineBasicBlock *from, MachineBasicBlock *to) {
      return double(odds.getEdgeProbability(from, to).getNumerator()) /
             BranchProbability::getDenominator();
    };

    std::vector<uc_machine_block> blocks;
    std::vector<uc_machine_loop> loops = {{0, 0, 1}};
    DenseMap<MachineLoop *, size_t> loopIndex;
    Addresses addresses(function);
    for (MachineBasicBlock *block : ReversePostOrderTraversal<MachineFunction *>(&function)) {
      MachineLoop *loop = loopInfo.getLoopFor(block);
      if (loop && loop->getHeader() == block) {
        double entries = 0;
        for (MachineBasicBlock *from : block->predecessors())
          if (!loop->contains(from))
            entries +=
                frequencies.getBlockFreqRelativeToEntryBlock(from) * probability(from, block);
        loopIndex[loop] = loops.size();
        addresses.addLoop(*block, loops.size());
        loops.push_back({loopIndex.lookup(loop->getParentLoop()), blocks.size(), entries});
      }
      double leastEdge = 1;
      for (MachineBasicBlock *to : block->successors())
        leastEdge = std::min(leastEdge, probability(block, to));
      std::vector<uc_instruction> instructions;
      for (MachineInstr &instruction : block->instrs())
        if (!instruction.isMetaInstruction() && !instruction.isBundle())
          instructions.push_back(describe(instruction, addresses));
      blocks.push_back({frequencies.getBlockFreqRelativeToEntryBlock(block), leastEdge,
                        loop && loop->isLoopExiting(block), loopIndex.lookup(loop),
                        instructions.size(), keep(instructions)});
    }
    code.issue_width = model.getIssueWidth();
    code.window = model.getMicroOpBufferSize();
    code.port_count = model.getNumProcResourceKinds();
    code.location_count = locations.size();
    code.block_count = blocks.size();
    code.blocks = keep(blocks);
    code.loop_count = loops.size();
    code.loops = keep(loops);
  }

  template <typename List> const typename List::value_type *keep(const List &list) {
    using Item = typename List::value_type;
    Item *kept = UC_NEW(output.pool, Item, list.size());
    copy(list, kept);
    return kept;
  }

  unsigned location(bool isSlot, int number) {
    return locations.try_emplace({isSlot, number}, locations.size()).first->second;
  }

  // Registers that overlap share their first unit.
  unsigned location(Register name) {
    return location(false, static_cast<int>(*registers().regunits(name.asMCReg()).begin()));
  }

  const TargetRegisterInfo &registers() { return *model.getSubtargetInfo()->getRegisterInfo(); }

  unsigned scatteredLanes(const MachineInstr &instruction) {
    if (!instruction.mayLoadOrStore())
      return 0;
    uint64_t bits = 0;
    for (const MachineOperand &operand : instruction.explicit_operands())
      if (operand.isReg() && operand.getReg())
        bits = std::max<uint64_t>(
            bits, registers()
                      .getRegSizeInBits(operand.getReg(), instruction.getMF()->getRegInfo())
                      .getKnownMinValue());
    return uc_scattered_lanes(model.getInstrInfo()->getName(instruction.getOpcode()).str().c_str(),
                              bits);
  }

  uc_instruction describe(MachineInstr &instruction, Addresses &addresses) {
    const MCSchedClassDesc *timing =
        model.hasInstrSchedModel() ? model.resolveSchedClass(&instruction) : nullptr;
    if (timing && !timing->isValid())
      timing = nullptr;
    SmallVector<uc_read> reads;
    SmallVector<unsigned> writes;
    SmallVector<uc_port_use> ports;
    unsigned readIndex = 0;
    for (const MachineOperand &operand : instruction.operands()) {
      if (!operand.isReg())
        continue;
      if (operand.isDef()) {
        if (operand.getReg())
          writes.push_back(location(operand.getReg()));
      } else if (operand.readsReg()) {
        int delay =
            timing ? model.getSubtargetInfo()->getReadAdvanceCycles(timing, readIndex, 0) : 0;
        readIndex++;
        if (operand.getReg())
          reads.push_back({location(operand.getReg()), unsigned(std::max(delay, 0))});
      }
    }
    bool isSpill = false;
    uc_access load = {}, store = {};
    for (const MachineMemOperand *access : instruction.memoperands())
      if (uc_access place = addresses.describe(*access); place.size) {
        load = access->isLoad() ? place : load;
        store = access->isStore() ? place : store;
      } else if (const auto *slot =
                     dyn_cast_or_null<FixedStackPseudoSourceValue>(access->getPseudoValue())) {
        isSpill |=
            instruction.getMF()->getFrameInfo().isSpillSlotObjectIndex(slot->getFrameIndex());
        if (access->isLoad())
          reads.push_back({location(true, slot->getFrameIndex()), 0});
        if (access->isStore())
          writes.push_back(location(true, slot->getFrameIndex()));
      }
    if (timing)
      for (const MCWriteProcResEntry &use :
           make_range(model.getWriteProcResBegin(timing), model.getWriteProcResEnd(timing)))
        ports.push_back(
            {use.ProcResourceIdx, double(use.ReleaseAtCycle - use.AcquireAtCycle) /
                                      model.getProcResource(use.ProcResourceIdx)->NumUnits});
    return {timing ? timing->NumMicroOps : 1U,
            model.computeInstrLatency(&instruction),
            instruction.isCall(),
            isSpill,
            model.getInstrInfo()->isCopyInstr(instruction).has_value(),
            scatteredLanes(instruction),
            reads.size(),
            writes.size(),
            ports.size(),
            keep(reads),
            keep(writes),
            keep(ports),
            load,
            store};
  }

  static inline char identity = 0; // Only its address is used.
  const CodeGenerator::Output &output;
  TargetSchedModel model;
  DenseMap<std::pair<unsigned, int>, unsigned> locations;
};

size_t codeBytes(StringRef image) {
  auto object = expectedToOptional(object::ObjectFile::createObjectFile({image, ""}));
  size_t bytes = 0;
  if (object)
    for (const object::SectionRef &section : (*object)->sections())
      if (section.isBerkeleyText())
        bytes += section.getSize();
  return bytes;
}

} // namespace

CodeGenerator::CodeGenerator(TargetMachine &machine) : out(image) {
  auto *generator = compat::generator(&machine);
  auto *machineModule = new MachineModuleInfoWrapperPass(generator);
  TargetPassConfig *configuration = generator->createPassConfig(passes);
  configuration->setDisableVerify(true);
  passes.add(configuration);
  passes.add(machineModule);
  passes.add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (configuration->addISelPasses())
    return;
  configuration->addMachinePasses();
  configuration->setInitialized();
  passes.add(new ListingPass(output));
  // x86 knows the length of an instruction only by encoding it, and that of a jump by laying it
  // out.
  isComplete = !generator->addAsmPrinter(passes, out, nullptr, CodeGenFileType::ObjectFile,
                                         machineModule->getMMI().getContext());
  passes.add(createFreeMachineFunctionPass());
}

bool CodeGenerator::list(Module &module, Output to) {
  if (!isComplete)
    return false;
  output = to;
  image.clear();
  passes.run(module);
  to.code->bytes = codeBytes(image);
  return to.code->block_count != 0;
}

} // namespace uclang

using namespace uclang;

bool uc_target_fuses(uc_function *function, LLVMTypeRef type) {
  FunctionContext &in = context(function);
  const TargetSubtargetInfo *processor =
      in.machine() ? in.machine()->getSubtargetImpl(in.function()) : nullptr;
  if (!processor)
    return false;
  // The code generator asks with its own kind of type, and only with a function of its own.
  MachineModuleInfo generator(compat::generator(in.machine()));
  auto scratch = compat::machineFunction<MachineFunction>(in.function(), *processor, generator);
  const TargetLowering &lowering = *processor->getTargetLowering();
  return lowering.isFMAFasterThanFMulAndFAdd(
      scratch, lowering.getValueType(in.function().getDataLayout(), llvm::unwrap(type)));
}
