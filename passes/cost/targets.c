/* The model was checked against 64-bit x86 and Arm cores. Other back ends may lack a scheduling
 * model, registers or an object writer, and some abort on code that their front end never makes. */
#include "passes/cost/targets.h"
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct target {
  const char *architecture; /* As the triple spells it. */
  /* Generic Arm code is scheduled for a small in-order core, but mostly runs on large ones. */
  const char *usual_processor;
  /* Generic x86 code is scheduled for an old, narrow core, and runs on wide ones as well. */
  const char *second_processor;
} targets[] = {
    {"x86_64", NULL, "znver4"},     {"x86_64h", NULL, "znver4"},
    {"amd64", NULL, "znver4"},      {"aarch64", "neoverse-n1", NULL},
    {"arm64", "neoverse-n1", NULL}, {"arm64e", "neoverse-n1", NULL},
};

/* Arm's streaming mode runs on another unit, with other instructions. */
static const char *const streaming[] = {"aarch64_pstate_sm_enabled", "aarch64_pstate_sm_body",
                                        "aarch64_pstate_sm_compatible"};

/* What bears on the code of a loop, by the start of its name. The other attributes are about how a
 * function is entered and left, and may not suit the signature of a trial. */
static const char *const inherited[] = {
    "target-cpu",
    "target-features",
    "tune-cpu",
    "min-legal-vector-width",
    "prefer-vector-width",
    "use-soft-float",
    "frame-pointer",
    "no-jump-tables",
    "no-builtin",
    "no-trapping-math",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "approx-func-fp-math",
    "unsafe-fp-math",
    "denormal-fp-math",
    "reciprocal-estimates",
    "uclang.",
};

static const struct target *target_of(LLVMValueRef function) {
  const char *triple = LLVMGetTarget(LLVMGetGlobalParent(function));
  size_t length = strcspn(triple, "-");
  for (size_t i = 0; i < COUNT(targets); i++)
    if (strlen(targets[i].architecture) == length &&
        !strncmp(triple, targets[i].architecture, length))
      return &targets[i];
  return NULL;
}

bool uc_target_is_modelled(struct uc_function *function) {
  for (size_t i = 0; i < COUNT(streaming); i++)
    if (LLVMGetStringAttributeAtIndex(function->ir, LLVMAttributeFunctionIndex, streaming[i],
                                      strlen(streaming[i])))
      return false;
  return target_of(function->ir);
}

bool uc_trial_inherits(const char *attribute, size_t length) {
  for (size_t i = 0; i < COUNT(inherited); i++)
    if (strlen(inherited[i]) <= length && !memcmp(attribute, inherited[i], strlen(inherited[i])))
      return true;
  return false;
}

const char *uc_timing_processor(LLVMValueRef function, const char *tuned_for, const char *features,
                                unsigned index) {
  static const char LEVEL[] = "x86-64";
  const struct target *target = target_of(function);
  /* The usual processor has no timings for scalable vectors. */
  bool is_generic = (!strcmp(tuned_for, "generic") || !strncmp(tuned_for, LEVEL, strlen(LEVEL))) &&
                    !strstr(features, "+sve");
  if (index)
    return is_generic && index == 1 ? target->second_processor : NULL;
  return is_generic && target->usual_processor ? target->usual_processor : tuned_for;
}

/* Only their names tell x86's gathers and scatters from other accesses. */
unsigned uc_scattered_lanes(const char *opcode, unsigned bits) {
  if (!strstr(opcode, "GATHER") && !strstr(opcode, "SCATTER"))
    return 0;
  return bits / (strchr(opcode, 'Q') || strstr(opcode, "PD") ? 64 : 32);
}
