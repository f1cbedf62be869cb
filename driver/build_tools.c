/* Compiler caches and distcc know a compile only by its preprocessed source, so the policy has to
 * be part of that. It is added to their own runs of the preprocessor alone: any -E that a user asks
 * for, also through them, stays clang's. */
#include "driver/build_tools.h"
#include "common/options.h"
#include "driver/caches.h"
#include "driver/hook.h"
#include "driver/process.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The client and the server mark all their children. */
static bool runs_under_distcc(void) { return getenv("_DISTCC_SAFEGUARD"); }

/* distcc collects only its own -E in a temporary file. */
static bool preprocesses_for_distcc(const struct uc_invocation *invocation) {
  return invocation->only_preprocesses && runs_under_distcc() &&
         uc_process_link_is(getpid(), "fd/1", "distcc_");
}

/* distcc tells a server the client's target only for compilers named clang or gcc. Without it the
 * server would compile for its own. */
static void add_client_target(const char *input, struct uc_strings *line) {
  FILE *file = fopen(input, "re");
  if (!file)
    return;
  char *text = NULL, *option = NULL;
  for (size_t capacity = 0; getline(&text, &capacity, file) > 0;) {
    const char *name = text[0] == '#' ? strchr(text, '"') : NULL;
    const char *triple = name ? uc_after(name + 1, UC_TARGET_MARKER) : NULL;
    if (triple) {
      free(option);
      option = uc_format("--target=%.*s", (int)strcspn(triple, ">"), triple);
    }
  }
  free(text);
  fclose(file);
  if (option)
    uc_push(line, option);
}

/* Without a parser, clang calls a plugin only for a pragma. -U is the one way to give it a pragma
 * without -include, whose file would show in the output and among the dependencies. */
static void add_hook(const struct uc_invocation *invocation, bool omits_depfile,
                     struct uc_strings *line) {
  const char *request = preprocesses_for_distcc(invocation)     ? UC_HOOK_EMBED
                        : uc_preprocesses_for_cache(invocation) ? UC_HOOK_DIGEST
                                                                : "";
  if (!*request && !omits_depfile &&
      !(invocation->preprocesses_apart && invocation->lists_dependencies))
    return;
  uc_push(line, "-Xclang");
  uc_push(line, uc_format("-U" UC_HOOK_PRAGMA "\n#pragma " UC_HOOK_PRAGMA " %s %s", request,
                          omits_depfile ? UC_HOOK_NO_DEPFILE : ""));
}

void uc_serve_build_tools(const struct uc_strings *words, struct uc_strings *line) {
  struct uc_invocation invocation = uc_read_invocation(words);
  enum uc_omission omission = uc_omission_for_ccache(&invocation);
  if (omission == UC_OMIT_OBJECT) {
    if (unlink(invocation.output) != 0 && errno != ENOENT)
      uc_fatal("cannot replace %s: %s", invocation.output, strerror(errno));
    exit(0);
  }
  if (runs_under_distcc() && invocation.input && uc_after(basename(invocation.input), "distccd_"))
    add_client_target(invocation.input, line);
  add_hook(&invocation, omission == UC_OMIT_DEPFILE, line);
}
