/* What a trial may hold. */
#ifndef UCLANG_PASSES_COST_CONSTRUCTS_H
#define UCLANG_PASSES_COST_CONSTRUCTS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

bool uc_type_is_modelled(LLVMTypeRef type);
bool uc_block_is_modelled(LLVMBasicBlockRef block);

#ifdef __cplusplus
}
#endif
#endif
