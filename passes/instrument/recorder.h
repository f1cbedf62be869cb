/* The code that adds a trip count to a histogram while the program runs. */
#ifndef UCLANG_PASSES_INSTRUMENT_RECORDER_H
#define UCLANG_PASSES_INSTRUMENT_RECORDER_H

#include <llvm-c/Core.h>
#include <stdbool.h>

/* Whether the module is for Linux on x86-64 or AArch64. */
bool uc_can_record(LLVMModuleRef module);

/* Globals of the module. */
struct uc_histogram {
  LLVMValueRef recorder, path, mapping;
};

struct uc_histogram uc_add_histogram(LLVMModuleRef module, const char *path);

/* `trips` has 64 bits. Below 1 it is ignored. */
void uc_build_recording(LLVMBuilderRef builder, struct uc_histogram histogram, LLVMValueRef trips);

#endif
