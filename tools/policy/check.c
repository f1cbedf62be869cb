/* `uclang-policy check`: validates a policy, and lists its rules that match nothing in a build. */
#include "common/support.h"
#include "policy/paths.h"
#include "tools/common/cli.h"
#include "tools/common/directory.h"
#include "tools/policy/commands.h"
#include "tools/policy/database.h"
#include "tools/policy/print.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DATABASE_NAME "compile_commands.json"

/* What is inlined where is not known before the optimizer. So `inlined_into` has only to name some
 * function of the build, and the other selectors some place. */
enum { DESTINATION = 1 << UC_SELECT_INLINED_INTO, OTHERS = UC_ALL_SELECTORS & ~DESTINATION };

struct coverage {
  struct uc_policy *policy;
  unsigned *matched; /* For each rule, which of the two have matched. */
};

static void note_match(void *context, size_t rule, unsigned failing) {
  ((struct coverage *)context)->matched[rule] |=
      (failing & DESTINATION ? 0 : DESTINATION) | (failing & OTHERS ? 0 : OTHERS);
}

static void note_place(void *context, const struct uc_place *place) {
  struct uc_place own = *place;
  own.destination = place->names;
  own.destination_count = place->name_count;
  uc_policy_visit(((struct coverage *)context)->policy, &own, UC_ALL_SELECTORS, note_match,
                  context);
}

static const char *find_database(struct uc_arena *pool, const char *given, const char *project) {
  struct stat status;
  if (given)
    return stat(given, &status) == 0 && S_ISDIR(status.st_mode)
               ? uc_join_path(pool, given, DATABASE_NAME)
               : given;
  const char *directories[] = {".", "build", project, uc_join_path(pool, project, "build")};
  for (size_t i = 0; i < sizeof directories / sizeof *directories; i++) {
    const char *path = uc_join_path(pool, directories[i], DATABASE_NAME);
    if (access(path, F_OK) == 0)
      return uc_real_path(pool, path);
  }
  return NULL;
}

/* Inherited rules are left out: they may well be meant for other parts of a larger tree. */
static size_t list_unmatched(const struct coverage *coverage) {
  const struct uc_policy *policy = coverage->policy;
  size_t count = 0;
  for (size_t i = 0; i < policy->rule_count; i++) {
    const struct uc_rule *rule = policy->rules[i];
    if (coverage->matched[i] == UC_ALL_SELECTORS || rule->file != policy->files ||
        !rule->choice_count)
      continue;
    printf("%s:%u: warning: rule matches nothing: ", uc_short_path(rule->file->path), rule->line);
    uc_print_selectors(rule, UC_ALL_SELECTORS);
    putchar('\n');
    count++;
  }
  return count;
}

static int check_against(struct uc_policy *policy, const char *database) {
  struct coverage coverage = {policy, uc_allocated(calloc(policy->rule_count, sizeof(unsigned)))};
  struct uc_survey survey = uc_survey_database(database, note_place, &coverage);
  size_t unmatched = list_unmatched(&coverage);
  free(coverage.matched);
  printf("%zu of %zu rules match something in %s\n", policy->files->rule_count - unmatched,
         policy->files->rule_count, uc_short_path(database));
  fflush(stdout);
  if (survey.failed)
    uc_fatal("%zu of %zu compile commands failed, so rules for those files may be listed wrongly",
             survey.failed, survey.failed + survey.parsed);
  return unmatched != 0;
}

int uc_check(const struct uc_request *request) {
  const char *path = request->operands[0];
  struct uc_policy *policy = path ? uc_policy_load_file(path, uc_print_error, NULL)
                                  : uc_policy_load(NULL, uc_print_error, NULL);
  if (!policy)
    return 1;
  uc_print_warnings(policy);
  if (!policy->files)
    uc_fatal("no policy applies here; `uclang-policy init` writes a " UC_POLICY_NAME);
  for (size_t i = 0; uc_policy_file(policy, i); i++)
    printf("%s: valid\n", uc_short_path(uc_policy_file(policy, i)));
  fflush(stdout);
  const char *database = find_database(&policy->pool, request->database, policy->files->directory);
  int status = 0;
  if (policy->files->rule_count && database)
    status = check_against(policy, database);
  else if (policy->files->rule_count)
    puts("found no " DATABASE_NAME "; name one with -p to list the rules that match nothing");
  uc_policy_free(policy);
  return status;
}
