/* Reads the bytes of a policy's files, from the nearest outwards. */
#include "policy/discovery.h"
#include "policy/paths.h"
#include "policy/rules.h"
#include "policy/screen.h"
#include "policy/tuning.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads all of an open file. Returns why it cannot, or NULL. */
static const char *read_all(int descriptor, struct uc_arena *pool, char **text, size_t *size) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return strerror(errno);
  /* Each source file reads the policy anew, and a pipe would be empty for all but the first. */
  if (!S_ISREG(status.st_mode))
    return S_ISDIR(status.st_mode) ? strerror(EISDIR) : "not a regular file";
  /* One byte past the limit is enough for the parser to refuse the file. */
  size_t wanted = status.st_size > UC_MAX_FILE_SIZE ? UC_MAX_FILE_SIZE + 1 : (size_t)status.st_size;
  *text = uc_arena_take(pool, wanted);
  for (*size = 0; *size < wanted;) {
    ssize_t count = read(descriptor, *text + *size, wanted - *size);
    if (count <= 0)
      return count ? strerror(errno) : "it shrank while being read";
    *size += (size_t)count;
  }
  return NULL;
}

/* `text` is the screened text of the file that was added last. */
static void drop_tuned_rules(struct uc_policy *policy, const char *text) {
  struct uc_document *file = policy->files;
  while (file->outer)
    file = file->outer;
  size_t count = 0;
  unsigned line = 1;
  for (size_t i = 0; i < file->rule_count; i++) {
    for (; line < file->rules[i].line; line++)
      text = strchr(text, '\n') + 1;
    if (!uc_is_tuned_line(text))
      file->rules[count++] = file->rules[i];
  }
  file->rule_count = count;
}

static const struct uc_document *add_file(struct uc_policy *policy, const char *path,
                                          bool without_tuned_rules, uc_error_handler *report,
                                          void *context) {
  struct uc_arena pool = {0};
  char *text = NULL;
  size_t size = 0;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const char *fault = descriptor < 0 ? strerror(errno) : read_all(descriptor, &pool, &text, &size);
  if (descriptor >= 0)
    close(descriptor);
  const struct uc_document *file = NULL;
  if (fault) {
    report(context, path, 0, uc_text_of("cannot read the policy: %s", fault).at);
  } else {
    const char *directory = uc_real_path(&pool, dirname(uc_arena_copy(&pool, path)));
    file = uc_policy_parse(policy, path, directory, text, size, report, context);
    if (file && without_tuned_rules)
      drop_tuned_rules(policy, uc_screen(&pool, text, size, &(struct uc_fault){0}));
  }
  uc_arena_free(&pool);
  return file;
}

/* Fills in `policy`, or frees it after an error. */
static struct uc_policy *load(struct uc_policy *policy, const char *path,
                              struct uc_discovery *discovery, uc_error_handler *report,
                              void *context) {
  const char *trial = getenv(UC_TRIAL_VARIABLE);
  bool is_trial = trial && *trial;
  if (is_trial && !add_file(policy, trial, false, report, context)) {
    uc_policy_free(policy);
    return NULL;
  }
  for (bool is_nearest = true; path; is_nearest = false) {
    const struct uc_document *file =
        add_file(policy, path, is_trial && is_nearest, report, context);
    if (!file) {
      uc_policy_free(policy);
      return NULL;
    }
    path = file->inherits ? uc_discover_inherited(discovery, file) : NULL;
  }
  policy->warnings = discovery->warnings;
  uc_policy_finish(policy);
  return policy;
}

struct uc_policy *uc_policy_load_file(const char *path, uc_error_handler *report, void *context) {
  struct uc_policy *policy = uc_policy_new();
  struct uc_discovery discovery = uc_start_discovery(&policy->pool, path);
  return load(policy, path, &discovery, report, context);
}

struct uc_policy *uc_policy_load(const char *source, uc_error_handler *report, void *context) {
  struct uc_policy *policy = uc_policy_new();
  struct uc_discovery discovery = uc_start_discovery(&policy->pool, source);
  const char *path = uc_discover_first(&discovery, source, getenv("UCLANG_POLICY"));
  return load(policy, path, &discovery, report, context);
}
