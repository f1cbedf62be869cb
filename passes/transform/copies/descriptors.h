/* A struct that a caller fills on its stack, partly with constants, for a callee to read. */
#ifndef UCLANG_PASSES_TRANSFORM_COPIES_DESCRIPTORS_H
#define UCLANG_PASSES_TRANSFORM_COPIES_DESCRIPTORS_H

#include "passes/bridge.h"

/* Whether it is the address of constant data. */
bool uc_is_table(LLVMValueRef value);

/* The integers and tables that lie behind the argument throughout the call, or NULL. They come as
 * one constant struct of offsets and values in turn, so equal sets are one LLVMValueRef. */
LLVMValueRef uc_constant_fields(struct uc_session *session, struct uc_pool *pool, LLVMValueRef call,
                                unsigned index);

/* Puts them in the place of the loads through a parameter. */
void uc_bind_fields(struct uc_function *function, LLVMValueRef parameter, LLVMValueRef fields);

#endif
