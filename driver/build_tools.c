/* ccache and distcc know a compile only by its preprocessed source, so the policy has to be part of
 * that. It is added to their own runs of the preprocessor alone: any -E that a user asks for, also
 * through them, stays clang's. */
#include "driver/build_tools.h"
#include "common/options.h"
#include "driver/hook.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_one_of(const char *option, const char *const *list) {
  while (*list && strcmp(option, *list) != 0)
    list++;
  return *list;
}

void uc_note_preprocessing(struct uc_preprocessing *preprocessing, const char *option) {
  static const char *const only[] = {"-E", "--preprocess", NULL};
  static const char *const listing[] = {"-M", "-MM", "--dependencies", "--user-dependencies", NULL};
  static const char *const writing[] = {"-MD", "-MMD", "--write-dependencies",
                                        "--write-user-dependencies", NULL};
  bool lists = is_one_of(option, listing);
  preprocessing->only |= is_one_of(option, only);
  preprocessing->dependencies |= lists || is_one_of(option, writing) || uc_after(option, "-Wp,-M");
  const char *name = uc_after(option, "--") ? option + 1 : option;
  preprocessing->separate |=
      lists || uc_after(name, "-save-temps") || !strcmp(name, "-no-integrated-cpp");
}

/* Whether a link in /proc leads to a file whose name starts with `prefix`. */
static bool leads_to(const char *link, const char *prefix) {
  char path[PATH_MAX] = "";
  return readlink(link, path, sizeof path - 1) > 0 && uc_after(basename(path), prefix);
}

/* 0 if it has none, or that cannot be told. */
static long parent_of(long process) {
  char *path = uc_format("/proc/%ld/status", process);
  FILE *status = fopen(path, "re");
  free(path);
  if (!status)
    return 0;
  const char *parent = NULL;
  char line[128];
  while (!parent && fgets(line, sizeof line, status))
    parent = uc_after(line, "PPid:");
  fclose(status);
  return parent ? strtol(parent, NULL, 10) : 0;
}

/* Given a command that it cannot cache, such as a user's -E, ccache becomes the compiler. So it is
 * an ancestor only of what it runs for itself, directly or through a script. */
static bool runs_for_ccache(void) {
  bool found = false;
  for (long process = getppid(); process && !found; process = parent_of(process)) {
    char *link = uc_format("/proc/%ld/exe", process);
    found = leads_to(link, "ccache");
    free(link);
  }
  return found;
}

/* distcc marks all its children, but collects only its own -E in a temporary file. */
static bool runs_for_distcc(void) {
  return getenv("_DISTCC_SAFEGUARD") && leads_to("/proc/self/fd/1", "distcc_");
}

/* Without a parser, clang calls a plugin only for a pragma. -U is the one way to give it a pragma
 * without -include, whose file would show in the output and among the dependencies. */
#define HOOK "-U" UC_HOOK_PRAGMA "\n#pragma " UC_HOOK_PRAGMA

void uc_add_preprocessor_hook(const struct uc_preprocessing *preprocessing,
                              struct uc_strings *line) {
  bool wants_parcel = preprocessing->only && (runs_for_distcc() || runs_for_ccache());
  if (!wants_parcel && !(preprocessing->separate && preprocessing->dependencies))
    return;
  uc_push(line, "-Xclang");
  uc_push(line, wants_parcel ? HOOK " " UC_HOOK_PARCEL : HOOK);
}
