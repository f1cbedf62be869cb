#include "passes/llvm/frequencies.h"
#include "passes/llvm/context.h"
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/IR/CFG.h>

using namespace llvm;
using namespace uclang;

struct uc_frequencies {
  explicit uc_frequencies(FunctionContext &in)
      : odds(in.function(), in.loops(), &in.library(), &in.dominators()),
        blocks(in.function(), odds, in.loops()) {}

  double relative(BlockFrequency frequency) const {
    return double(std::max<uint64_t>(frequency.getFrequency(), 1)) /
           double(blocks.getEntryFreq().getFrequency());
  }

  BranchProbabilityInfo odds;
  BlockFrequencyInfo blocks;
};

uc_frequencies *uc_frequencies_new(uc_function *function) {
  return new uc_frequencies(context(function));
}

void uc_frequencies_free(uc_frequencies *frequencies) { delete frequencies; }

double uc_block_frequency(uc_frequencies *frequencies, LLVMBasicBlockRef block) {
  return frequencies->relative(frequencies->blocks.getBlockFreq(unwrap(block)));
}

double uc_entry_frequency(uc_frequencies *frequencies, uc_loop *loop) {
  BasicBlock *header = unwrap(loop).getHeader();
  BlockFrequency entries(0);
  for (BasicBlock *from : predecessors(header))
    if (!unwrap(loop).contains(from))
      entries += frequencies->blocks.getBlockFreq(from) *
                 frequencies->odds.getEdgeProbability(from, header);
  return frequencies->relative(entries);
}

bool uc_has_profile(uc_function *function) { return context(function).function().hasProfileData(); }

uint64_t uc_module_size(uc_function *function) {
  return context(function).function().getParent()->getInstructionCount();
}
