/* A nest that waits for a request is spared the pass that keeps `y[i] += ...` in a register. This
 * makes up for it. */
#include "passes/transform/jam/shape.h"

static void promote(struct uc_jam_nest *nest, const struct uc_jam_loop *loop, LLVMValueRef load,
                    LLVMValueRef store) {
  LLVMValueRef first_phi = LLVMGetFirstInstruction(loop->header);
  LLVMBasicBlockRef from[] = {LLVMGetIncomingBlock(first_phi, 0),
                              LLVMGetIncomingBlock(first_phi, 1)};
  bool second_enters = from[0] == loop->latch;
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(nest->function->ir)));
  LLVMPositionBuilderBefore(builder, first_phi);
  LLVMValueRef sum = LLVMBuildPhi(builder, LLVMTypeOf(load), ""), values[2];
  LLVMReplaceAllUsesWith(load, sum);
  values[second_enters] = load;
  values[!second_enters] = LLVMGetOperand(store, 0);
  LLVMAddIncoming(sum, values, from, 2);
  LLVMInstructionRemoveFromParent(load);
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(from[second_enters]));
  LLVMInsertIntoBuilder(builder, load);
  LLVMDisposeBuilder(builder);
}

bool uc_promote_sums(struct uc_jam_nest *nest) {
  bool has_promoted = false;
  for (const struct uc_jam_loop *loop = nest->loops + 1; loop < nest->loops + nest->loop_count;
       loop++) {
    LLVMValueRef store = NULL, load;
    unsigned stores = 0;
    UC_EACH_INSTRUCTION(each, loop->loop) {
      stores += uc_writes_memory(each.at);
      store = LLVMIsAStoreInst(each.at) ? each.at : store;
    }
    if (stores != 1 || !store || loop->header != loop->latch ||
        uc_is_inside(loop->loop, uc_address_of(store)))
      continue;
    for (load = store;
         load && !(LLVMIsALoadInst(load) && uc_address_of(load) == uc_address_of(store));)
      load = LLVMGetPreviousInstruction(load);
    if (load && LLVMTypeOf(load) == uc_data_type(store)) {
      promote(nest, loop, load, store);
      has_promoted = true;
    }
  }
  return has_promoted;
}
