/* Neither ccache nor sccache tells a compiler that it is there, so they are found among its
 * ancestors. */
#include "driver/caches.h"
#include "driver/process.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* sccache's server has no arguments. Its client runs what cannot be cached, such as a user's -E.
 * The server names the language, except for the file by which it identifies the compiler. */
static bool runs_for_sccache(const struct uc_invocation *invocation) {
  pid_t sccache = invocation->language ? uc_find_ancestor("sccache") : 0;
  return sccache && !uc_process_arguments(sccache).count;
}

/* Given what it cannot cache, ccache becomes the compiler. So it is an ancestor only of what it
 * runs for itself, directly or through a script. */
bool uc_preprocesses_for_cache(const struct uc_invocation *invocation) {
  return invocation->only_preprocesses &&
         (uc_find_ancestor("ccache") || runs_for_sccache(invocation));
}

/* Compares last parts alone, since ccache rewrites the paths under its base_dir. */
static bool has_argument(pid_t process, const char *argument) {
  struct uc_strings words = uc_process_arguments(process);
  bool found = false;
  for (size_t i = 0; i < words.count && !found; i++)
    found = !strcmp(basename(words.at[i]), basename(argument));
  free((void *)words.at);
  return found;
}

/* ccache alone knows all its configuration files. */
static bool is_configured_for_depend_mode(pid_t ccache) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    uc_fatal("cannot ask ccache for its depend_mode: %s", strerror(errno));
  char *program = uc_format("/proc/%d/exe", ccache), answer[sizeof "false\n"] = "";
  char *const command[] = {"ccache", "--get-config", "depend_mode", NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child;
  if (posix_spawn(&child, program, &actions, NULL, command, environ) == 0)
    waitpid(child, NULL, 0);
  posix_spawn_file_actions_destroy(&actions);
  free(program);
  close(ends[1]);
  bool is_on = read(ends[0], answer, sizeof answer - 1) > 0 && !strcmp(answer, "true\n");
  close(ends[0]);
  return is_on;
}

static bool writes_regular_file(const struct uc_invocation *invocation) {
  struct stat status;
  return invocation->output && !invocation->only_checks && !invocation->only_preprocesses &&
         (stat(invocation->output, &status) != 0 || S_ISREG(status.st_mode));
}

enum uc_omission uc_omission_for_ccache(const struct uc_invocation *invocation) {
  if (!invocation->has_preprocessed_input && !invocation->lists_dependencies)
    return UC_OMIT_NOTHING;
  pid_t ccache = uc_find_ancestor("ccache");
  /* Another input is a temporary file, of ccache's or of a program between it and us. */
  if (!ccache || !invocation->input || !has_argument(ccache, invocation->input))
    return UC_OMIT_NOTHING;
  if (invocation->has_preprocessed_input)
    return writes_regular_file(invocation) ? UC_OMIT_OBJECT : UC_OMIT_NOTHING;
  if (!has_argument(ccache, "depend_mode=true") && !is_configured_for_depend_mode(ccache))
    return UC_OMIT_NOTHING;
  /* A program in between, such as distcc, may count on the object or not leave it to us. */
  if (ccache != getppid())
    return UC_OMIT_DEPFILE;
  return writes_regular_file(invocation) ? UC_OMIT_OBJECT : UC_OMIT_NOTHING;
}
