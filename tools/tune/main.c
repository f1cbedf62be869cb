/* uclang-tune. Each folder is a stage, and uses only those before it:
 *
 *   core/      what a run knows, and its state file; tuner.h explains the terms
 *   builds/    runs the user's build, and swaps what that makes
 *   measure/   runs the workload, and tells gains from noise
 *   hotspots/  finds the hot loops and their usual trip counts
 *   search/    tries candidates, and confirms the best
 *   output/    prints or writes the rules */
#include "common/hash.h"
#include "policy/paths.h"
#include "tools/common/cli.h"
#include "tools/profile/command.h"
#include "tools/tune/builds/build.h"
#include "tools/tune/core/files.h"
#include "tools/tune/core/state.h"
#include "tools/tune/hotspots/hot_loops.h"
#include "tools/tune/hotspots/trip_counts.h"
#include "tools/tune/options.h"
#include "tools/tune/output/results.h"
#include "tools/tune/search/confirm.h"
#include "tools/tune/search/search.h"
#include <math.h>
#include <stdio.h>

/* The last build is never cut short, so it is given more than it should need. */
static const double last_build_margin = 1.2;

static void clean_up(void *context) {
  const struct uc_tuner *tuner = context;
  uc_restore_tree(tuner);
  for (size_t i = 0; i < tuner->policies.count; i++)
    uc_remove_temporary(tuner->policies.at[i]);
  uc_remove_directory(tuner->scratch);
}

/* The baseline's build has put in the sources, the policies and the code. */
static void complete_identity(struct uc_tuner *tuner) {
  const struct uc_options *options = &tuner->options;
  const char *texts[] = {UCLANG_VERSION, tuner->directory, options->build, options->run,
                         options->check};
  uint64_t hash = uc_hash(tuner->identity, &options->max_growth, sizeof options->max_growth);
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    hash = uc_hash_text(hash, texts[i]);
  for (size_t i = 0; i < options->products.count; i++)
    hash = uc_hash_text(hash, options->products.at[i]);
  UC_EACH(loop, tuner->loops) { hash = uc_hash_text(hash, loop->key); }
  hash = uc_hash_number(hash, options->check ? 0 : tuner->output_hash);
  tuner->identity = uc_hash_number(hash, tuner->period != 0);
}

static void choose_loops(struct uc_tuner *tuner, json_t *state) {
  struct uc_observations seen = uc_observe_baseline(tuner);
  complete_identity(tuner);
  if (uc_resume(tuner, state)) {
    uc_locate_groups(tuner, tuner->baseline);
    size_t count = 0;
    for (size_t i = 0; i < tuner->group_count; i++)
      count += tuner->groups[i].trials.count;
    uc_say("going on from %zu candidates that were tried before", count);
  } else {
    uc_find_hot_loops(tuner, &seen);
  }
  for (size_t i = 0; i < tuner->group_count && tuner->timing != UC_AS_A_WHOLE; i++)
    uc_progress(tuner, "  hot: %s, %.0f%% of the time", tuner->groups[i].name,
                100 * tuner->groups[i].share);
  if (tuner->timing != UC_BY_SAMPLES)
    tuner->period = 0;
  free(seen.hits.at);
  json_decref(seen.reported);
}

static void search(struct uc_tuner *tuner) {
  double build = tuner->build_seconds, run = tuner->run_seconds;
  unsigned builds = tuner->options.max_builds;
  tuner->deadline = tuner->end - last_build_margin * build;
  tuner->most_builds =
      builds - 1 - (builds > 2 * (UC_CONFIRMING_BUILDS + 1) ? UC_CONFIRMING_BUILDS : 1);
  if (!tuner->is_exhausted)
    uc_find_usual_trips(tuner);
  unsigned before = tuner->builds;
  uc_search(tuner);
  if (tuner->builds == before && !tuner->is_exhausted && !uc_improved_groups(tuner))
    uc_say("warning: the budget leaves no time for a trial, as a build takes %.1f s and a run "
           "%.1f s; raise --budget",
           build, run);
}

static void confirm(struct uc_tuner *tuner) {
  double build = tuner->build_seconds;
  tuner->deadline =
      tuner->end - fmax(last_build_margin * build, fmin(tuner->slowest_build_seconds, 2 * build));
  tuner->most_builds = tuner->options.max_builds - 1;
  uc_confirm(tuner);
  uc_save_state(tuner);
}

static void conclude(struct uc_tuner *tuner) {
  bool writes = tuner->confirmation.accepted && tuner->options.writes;
  uc_summarize(tuner);
  if (tuner->confirmation.accepted)
    uc_print_rules(tuner);
  if (writes)
    uc_write_rules(tuner);
  else if (tuner->confirmation.accepted)
    uc_say("the same command with --write adds these rules to the policy");
  uint64_t code_hash = uc_build_finally(tuner);
  if (writes && !uc_leaves_earlier_rules(tuner) && code_hash != tuner->confirmation.code_hash)
    uc_say("warning: the last build's code is not the code that was measured; did a source or "
           "policy change during the run?");
  uc_remove_directory(tuner->scratch);
}

int main(int argc, char **argv) {
  static struct uc_tuner tuner;
  tuner.options = uc_read_options(argc, argv);
  tuner.deadline = tuner.end = uc_now() + tuner.options.budget;
  tuner.directory = uc_real_path(&tuner.pool, ".");
  tuner.timing = UC_AS_A_WHOLE;
  uc_prepare_commands("stopped; the same command goes on from the measurements so far");
  json_t *state = uc_open_state(&tuner);
  uc_post_guard(clean_up, &tuner);
  uc_build_baseline(&tuner);
  uc_post_guard(clean_up, &tuner); /* This one knows the products. */
  choose_loops(&tuner, state);
  if (tuner.options.writes)
    uc_check_writable(&tuner);
  search(&tuner);
  confirm(&tuner);
  conclude(&tuner);
  return 0;
}
