/* A local counts the passes through a loop's header, and each exit hands it to the recorder and
 * clears it. An exit block that is also reached from elsewhere then records nothing. */
#include "passes/instrument/trip_counts.h"
#include "passes/instrument/recorder.h"
#include "policy/paths.h"
#include "policy/tuning.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct instrumenter {
  struct uc_function *function;
  const char *directory;
  LLVMBuilderRef builder;
  LLVMTypeRef word;
  bool has_changed;
};

/* Returns false unless the tuner asks about the loop, and its count is not a constant. */
static bool find_histogram(const struct instrumenter *self, struct uc_loop *loop,
                           char path[PATH_MAX]) {
  struct uc_site site = uc_site_of(loop);
  if (!site.id || !site.file || !site.position)
    return false;
  struct uc_arena pool = {0};
  int length = snprintf(path, PATH_MAX, "%s" UC_LOOP_KEY_FORMAT, self->directory,
                        uc_real_path(&pool, site.file), site.line, site.position);
  uc_arena_free(&pool);
  if (length >= PATH_MAX || access(path, F_OK) != 0)
    return false;
  return !uc_trips_of(self->function, loop).exact;
}

static void move_to_start(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first))
    first = LLVMGetNextInstruction(first);
  LLVMPositionBuilderBefore(builder, first);
}

static void instrument(struct instrumenter *self, struct uc_loop *loop, const char *path) {
  LLVMBuilderRef builder = self->builder;
  LLVMValueRef start = LLVMConstInt(self->word, -(uint64_t)uc_tests_first(loop), false);
  move_to_start(builder, LLVMGetEntryBasicBlock(self->function->ir));
  LLVMValueRef counter = LLVMBuildAlloca(builder, self->word, "trips");
  LLVMBuildStore(builder, start, counter);
  struct uc_histogram histogram = uc_add_histogram(LLVMGetGlobalParent(self->function->ir), path);

  move_to_start(builder, uc_loop_block(loop, 0));
  LLVMValueRef count = LLVMBuildLoad2(builder, self->word, counter, "");
  LLVMBuildStore(builder, LLVMBuildAdd(builder, count, LLVMConstInt(self->word, 1, false), ""),
                 counter);

  LLVMBasicBlockRef block;
  for (size_t i = 0; (block = uc_loop_block(loop, i)); i++) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++) {
      if (uc_loop_contains(loop, LLVMGetSuccessor(branch, j)))
        continue;
      move_to_start(builder, LLVMGetSuccessor(branch, j));
      uc_build_recording(builder, histogram, LLVMBuildLoad2(builder, self->word, counter, ""));
      LLVMBuildStore(builder, start, counter);
    }
  }
  self->has_changed = true;
}

static void instrument_within(struct instrumenter *self, struct uc_loop *parent) {
  struct uc_loop *loop;
  for (size_t i = 0; (loop = uc_child_loop(self->function, parent, i)); i++) {
    char path[PATH_MAX];
    if (find_histogram(self, loop, path))
      instrument(self, loop, path);
    instrument_within(self, loop);
  }
}

void uc_instrument_trip_counts(struct uc_function *function) {
  const char *directory = getenv(UC_HISTOGRAMS_VARIABLE);
  LLVMModuleRef module = LLVMGetGlobalParent(function->ir);
  if (!directory || !*directory || !uc_can_record(module))
    return;
  LLVMContextRef context = LLVMGetModuleContext(module);
  struct instrumenter self = {.function = function,
                              .directory = directory,
                              .builder = LLVMCreateBuilderInContext(context),
                              .word = LLVMInt64TypeInContext(context)};
  instrument_within(&self, NULL);
  LLVMDisposeBuilder(self.builder);
  if (self.has_changed)
    uc_run_passes(function, "mem2reg");
}
