/* A rule goes into the policy that governs the sources in which its loop is compiled. */
#include "tools/tune/output/results.h"
#include "policy/paths.h"
#include "policy/rules.h"
#include "tools/common/cli.h"
#include "tools/tune/core/files.h"
#include "tools/tune/core/rules.h"
#include "tools/tune/output/splice.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NEW_POLICY "inherit = true;\n"

static const char *directory_of(struct uc_arena *pool, const char *path) {
  char *directory = uc_arena_copy(pool, path);
  uc_go_up(directory);
  return directory;
}

void uc_check_writable(const struct uc_tuner *tuner) {
  if (tuner->lacks_policy)
    uc_fatal("--write has no file to write to, as the build's policy is 'none'");
  UC_EACH(loop, tuner->loops) {
    for (size_t i = 0; loop->group != UC_NO_GROUP && i < loop->policies.count; i++) {
      struct uc_arena pool = {0};
      const char *path = uc_real_path(&pool, loop->policies.at[i]);
      if ((access(path, W_OK) != 0 && errno != ENOENT) ||
          access(directory_of(&pool, path), W_OK) != 0)
        uc_fatal("cannot write %s: %s", path, strerror(errno));
      uc_arena_free(&pool);
    }
  }
}

static void tally(const struct uc_tuner *tuner) {
  size_t counts[UC_RESULT_COUNT] = {0}, total = 0;
  for (size_t i = 0; i < tuner->group_count; i++) {
    UC_EACH(trial, tuner->groups[i].trials) {
      counts[trial->result]++;
      total++;
      if (trial->result == UC_DROPPED) {
        char *text = uc_describe_config(tuner, &trial->config);
        uc_say("dropped, as %s: %s", trial->cause, text);
        free(text);
      }
    }
  }
  uc_say("%zu candidates: %zu measured, %zu with code already seen, %zu too large, %zu dropped",
         total, counts[UC_BETTER] + counts[UC_NO_BETTER], counts[UC_SAME_CODE],
         counts[UC_TOO_LARGE], counts[UC_DROPPED]);
}

void uc_summarize(const struct uc_tuner *tuner) {
  const struct uc_confirmation *result = &tuner->confirmation;
  bool is_pending = !result->accepted && !result->is_settled && uc_improved_groups(tuner);
  if (!tuner->group_count) {
    uc_say("nothing to gain: no loop that uclang compiled is hot; no rules written");
    return;
  }
  tally(tuner);
  if (result->accepted)
    uc_say("the workload runs %.2fx as fast (%u pairs of runs), with %+.1f%% code", result->speedup,
           result->pairs, 100 * result->growth);
  else if (is_pending)
    uc_say("the budget ended before any gain was confirmed; no rules written");
  else
    uc_say("nothing to gain%s: no candidate stands out from the noise; no rules written",
           tuner->is_exhausted ? "" : " so far");
  if (!tuner->is_exhausted || is_pending)
    uc_say("the search is not finished; the same command goes on from here");
}

/* Those that belong in the file `policy`, or all if `is_only_policy`. */
static struct uc_tuned_rules rules_for(struct uc_tuner *tuner, const char *policy,
                                       bool is_only_policy) {
  const struct uc_confirmation *result = &tuner->confirmation;
  const char *directory = directory_of(&tuner->pool, policy);
  struct uc_config config = uc_best_configs(tuner, result->accepted);
  struct uc_tuned_rules rules = {0};
  for (size_t next = 0; next < config.count;) {
    const struct uc_known_loop *loop = &tuner->loops.at[config.at[next].loop];
    char *rule = uc_next_rule(tuner, &config, &next, directory);
    if (is_only_policy || uc_contains(&loop->policies, policy))
      UC_APPEND(rules, (struct uc_tuned_rule){rule, uc_format("%.2fx for %s",
                                                              result->speedups[loop->group],
                                                              tuner->groups[loop->group].name)});
    else
      free(rule);
  }
  free(config.at);
  return rules;
}

/* Whether this run has the last word on the loop. An earlier rule stays if its loop is cold in this
 * workload, was not reached, or has a gain that is still to be confirmed. */
static bool is_retuned(const struct uc_tuner *tuner, const struct uc_known_loop *loop) {
  const struct uc_confirmation *result = &tuner->confirmation;
  uc_group_set pending = result->is_settled ? 0 : uc_improved_groups(tuner) & ~result->accepted;
  if (loop->group == UC_NO_GROUP || uc_only(loop->group) & pending)
    return false;
  UC_EACH(trial, tuner->groups[loop->group].trials) {
    UC_EACH(edit, trial->config) {
      if (tuner->loops.at[edit->loop].nest == loop->nest)
        return true;
    }
  }
  return false;
}

bool uc_leaves_earlier_rules(const struct uc_tuner *tuner) {
  UC_EACH(loop, tuner->loops) {
    if (loop->earlier.count && !is_retuned(tuner, loop))
      return true;
  }
  return false;
}

/* Returns `text` with the rules, or no bytes if that changes nothing. */
static struct uc_file with_rules(struct uc_tuner *tuner, const char *policy, struct uc_file text,
                                 bool is_only_policy) {
  struct uc_tuned_rules rules = rules_for(tuner, policy, is_only_policy);
  struct uc_retuned_loops retuned = {0};
  UC_EACH(loop, tuner->loops) {
    if (is_retuned(tuner, loop) && uc_contains(&loop->policies, policy))
      UC_APPEND(retuned, (struct uc_retuned_loop){loop->place, loop->names_cpu});
  }
  struct uc_file result = uc_splice(policy, text, &rules, &retuned);
  free(retuned.at);
  UC_EACH(rule, rules) {
    free(rule->rule);
    free(rule->comment);
  }
  free(rules.at);
  if (strcmp(result.bytes, text.bytes) != 0)
    return result;
  free(result.bytes);
  return (struct uc_file){0};
}

static const char *shown(struct uc_tuner *tuner, const char *path) {
  return uc_relative_path(&tuner->pool, tuner->directory, path);
}

static void print_policy(struct uc_tuner *tuner, const char *policy, bool is_only_policy) {
  struct uc_file text = with_rules(tuner, policy, (struct uc_file){.bytes = ""}, is_only_policy);
  if (text.bytes && !is_only_policy)
    printf("# For %s\n", shown(tuner, policy));
  if (text.bytes)
    fputs(text.bytes, stdout);
  free(text.bytes);
}

void uc_print_rules(struct uc_tuner *tuner) {
  if (tuner->lacks_policy)
    print_policy(tuner, uc_join_path(&tuner->pool, tuner->directory, UC_POLICY_NAME), true);
  for (size_t i = 0; !tuner->lacks_policy && i < tuner->policies.count; i++)
    print_policy(tuner, tuner->policies.at[i], false);
  uc_finish_output(stdout, NULL);
}

/* Each file is read anew, as the user may have edited it during the run. A new one inherits, so
 * that it does not hide a policy that is put above it later. */
void uc_write_rules(struct uc_tuner *tuner) {
  for (size_t i = 0; i < tuner->policies.count; i++) {
    const char *path = tuner->policies.at[i];
    struct uc_file old = access(path, F_OK) == 0 ? uc_read_file(path)
                                                 : (struct uc_file){.bytes = uc_format(NEW_POLICY),
                                                                    .size = strlen(NEW_POLICY)};
    struct uc_file text = with_rules(tuner, path, old, false);
    if (text.bytes) {
      uc_replace_file(path, text.bytes, text.size);
      uc_say("wrote %s", shown(tuner, path));
    }
    free(old.bytes);
    free(text.bytes);
  }
}
