/* Finds and reads the policy files that apply to a source file, and matches their rules. */
#ifndef UCLANG_POLICY_POLICY_H
#define UCLANG_POLICY_POLICY_H

#include "policy/settings.h"
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct uc_policy;

/* Receives one fault in a policy. `line` is 0 where the whole file is at fault. */
typedef void uc_error_handler(void *context, const char *file, unsigned line, const char *message);

/* The policy for `source`, or for the working directory if that is NULL: the file that
 * UCLANG_POLICY names, else the nearest uclang.cfg, with all that it inherits. Where no file
 * applies the policy is empty. Returns NULL after reporting at least one error. */
struct uc_policy *uc_policy_load(const char *source, uc_error_handler *report, void *context);
void uc_policy_free(struct uc_policy *policy);

/* The files that were read, nearest first; NULL past the last. */
const char *uc_policy_file(const struct uc_policy *policy, size_t index);

/* Says of each file that was passed over why; NULL past the last. */
const char *uc_policy_warning(const struct uc_policy *policy, size_t index);

/* What selectors are matched against. */
struct uc_place {
  const char *file;         /* Where the loop is written, as the compiler opened it. */
  const char *const *names; /* Every spelling of the function's name. */
  size_t name_count;
  const char *position; /* "2.1". NULL for the function itself, which no `loop` rule matches. */
  unsigned line;        /* 0 likewise. */
  const char *triple;
  const char *cpu; /* From uc_cpu_name. */
  /* Every spelling of the function in which the loop ends up. With none, no `inlined_into` rule
   * matches. */
  const char *const *destination;
  size_t destination_count;
};

/* Whether some rule's `inlined_into` matches a function with these spellings. */
bool uc_policy_names_destination(const struct uc_policy *policy, const char *const *names,
                                 size_t name_count);

/* Lays `defaults` and then each matching rule on `settings`. What comes from a group that sets
 * override_pragmas, and no later group replaces, is also laid on `overriding`: the caller puts that
 * on top of the pragmas. Both borrow strings from the policy. */
void uc_policy_match(struct uc_policy *policy, const struct uc_place *place,
                     struct uc_settings *settings, struct uc_settings *overriding);

#ifdef __cplusplus
}
#endif
#endif
