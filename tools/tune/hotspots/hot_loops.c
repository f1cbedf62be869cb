/* The hotness of a loop comes from samples where there are enough, else from the times that the
 * workload reports for its functions, else from the decision records alone. */
#include "tools/tune/hotspots/hot_loops.h"
#include "tools/common/cli.h"
#include "tools/profile/command.h"
#include "tools/profile/shares.h"
#include "tools/tune/core/groups.h"
#include <math.h>
#include <string.h>

enum {
  SAMPLES_PER_RUN = 4000,
  ENOUGH_SAMPLES = 1000,
  FEWEST_SAMPLES = 20, /* Fewer say nothing. */
  MOST_RUNS = 8,
  MOST_GUESSED_NESTS = 100
};

/* In seconds. More often, and sampling itself disturbs the workload. */
static const double shortest_period = 100e-6, longest_period = 10e-3;
/* Of the budget, for runs beyond the first two. */
static const double profile_share = 0.1;
/* A function below this share of the time has too little to give. */
static const double least_share = 0.015;
/* How much a caller's loop counts for the time in a function inlined into it. */
static const double caller_weight = 0.4;

struct uc_observations uc_observe_baseline(struct uc_tuner *tuner) {
  struct uc_observations seen = {.reported = json_object()};
  double enough = uc_now() + profile_share * tuner->options.budget;
  tuner->period = tuner->options.samples ? 4 * shortest_period : 0;
  uc_progress(tuner, "running the baseline");
  for (int runs = 0; runs < 2 || (tuner->period && seen.samples < ENOUGH_SAMPLES &&
                                  runs < MOST_RUNS && uc_now() + tuner->run_seconds < enough);
       runs++) {
    const char *failure;
    double start = uc_now();
    if (!uc_run_workload(tuner, tuner->baseline, &(struct uc_times){0}, &seen, &failure))
      uc_fatal("the budget ran out before the workload had run twice; raise --budget, or shorten "
               "the workload");
    if (runs)
      tuner->run_seconds = uc_now() - start;
    if (tuner->period)
      tuner->period =
          fmin(fmax(tuner->run_seconds / SAMPLES_PER_RUN, shortest_period), longest_period);
  }
  return seen;
}

/* Deep loops tend to be hot, and those that the compiler saw something in are worth a look. */
static double guess_hotness(const struct uc_tuner *tuner, size_t number) {
  const struct uc_source_loop *loop = tuner->loops.at[number].source;
  double hotness = uc_end_of_loop(tuner, number) == number + 1 ? 1 : 0.1;
  for (const char *dot = loop->position; (dot = strchr(dot + 1, '.'));)
    hotness *= 2;
  if (loop->verdict->table_loads || loop->verdict->speedup || loop->notes)
    hotness *= 2;
  return loop->is_system || loop->verdict->outcome == UC_OUTCOME_REMOVED ? hotness / 4 : hotness;
}

static void take_reported_shares(struct uc_tuner *tuner, const struct uc_observations *seen) {
  const char *name;
  const json_t *time;
  json_object_foreach(seen->reported, name, time) {
    double sum = 0;
    for (size_t i = 0; i < tuner->loops.count; i++)
      sum += json_object_get(tuner->loops.at[i].names, name) ? guess_hotness(tuner, i) : 0;
    if (!sum) {
      uc_say("warning: the workload reports a time for '%s', which names no function with a loop",
             name);
      continue;
    }
    for (size_t i = 0; i < tuner->loops.count; i++)
      if (json_object_get(tuner->loops.at[i].names, name))
        tuner->loops.at[i].share +=
            json_real_value(time) / seen->whole * guess_hotness(tuner, i) / sum;
  }
}

struct ranked {
  const char *name;
  size_t number;
  double share;
};

static int hottest_first(const void *left, const void *right) {
  const struct ranked *a = left, *b = right;
  return a->share != b->share ? UC_ORDER(b->share, a->share) : UC_ORDER(a->number, b->number);
}

static void guess_hot_loops(struct uc_tuner *tuner) {
  UC_LIST(struct ranked) nests = {0};
  for (size_t i = 0, end; i < tuner->loops.count; i = end) {
    double sum = 0;
    end = uc_end_of_loop(tuner, i);
    for (size_t j = i; j < end; j++)
      sum += tuner->loops.at[j].share = guess_hotness(tuner, j);
    UC_APPEND(nests, (struct ranked){.number = i, .share = sum});
  }
  UC_SORT(nests, hottest_first);
  for (size_t i = 0; i < nests.count && i < MOST_GUESSED_NESTS; i++)
    for (size_t j = nests.at[i].number, end = uc_end_of_loop(tuner, j); j < end; j++)
      tuner->loops.at[j].group = 0;
  free(nests.at);
}

/* Samples cannot tell apart functions that share a short name. */
static struct uc_text name_for_timing(const struct uc_tuner *tuner,
                                      const struct uc_known_loop *loop) {
  const char *name = loop->source->function;
  return tuner->timing == UC_BY_SAMPLES ? uc_short_name(name) : uc_text_of("%s", name);
}

static void assign_function(struct uc_tuner *tuner, const char *name, int group) {
  UC_EACH(loop, tuner->loops) {
    if (!strcmp(name_for_timing(tuner, loop).at, name))
      loop->group = group;
  }
}

/* Each hot function gets a group. */
static void group_hot_functions(struct uc_tuner *tuner) {
  json_t *shares = json_object();
  UC_EACH(loop, tuner->loops) {
    struct uc_text name = name_for_timing(tuner, loop);
    double share = json_real_value(json_object_get(shares, name.at)) + loop->share;
    json_object_set_new_nocheck(shares, name.at, json_real(share));
  }
  UC_LIST(struct ranked) hot = {0};
  const char *name;
  const json_t *share;
  json_object_foreach(shares, name, share) {
    if (json_real_value(share) >= least_share)
      UC_APPEND(hot, (struct ranked){name, hot.count, json_real_value(share)});
  }
  UC_SORT(hot, hottest_first);
  for (size_t i = 0; i < hot.count && i < UC_MOST_GROUPS; i++)
    assign_function(tuner, hot.at[i].name, (int)i);
  free(hot.at);
  json_decref(shares);
}

/* Moves the later group into the earlier, and closes the gap. */
static void merge_groups(struct uc_tuner *tuner, int a, int b) {
  int first = a < b ? a : b, gone = a + b - first;
  UC_EACH(loop, tuner->loops) {
    loop->group = loop->group == gone ? first : loop->group - (loop->group > gone);
  }
}

static bool calls_only(const struct uc_tuner *tuner, const struct uc_shares *shares,
                       const struct uc_call *call) {
  const struct uc_known_loop *loops = tuner->loops.at;
  UC_EACH(other, shares->calls) {
    int group = loops[other->inner].group;
    if (group != UC_NO_GROUP && group != loops[call->inner].group &&
        !strcmp(loops[other->outer].source->function, loops[call->outer].source->function))
      return false;
  }
  return true;
}

/* A loop and a function inlined into it are optimized together, so time moves between them and they
 * must be timed as one. A caller with no time of its own joins only if that merges no groups. */
static void join_callers(struct uc_tuner *tuner, const struct uc_shares *shares) {
  struct uc_known_loop *loops = tuner->loops.at;
  UC_EACH(call, shares->calls) {
    struct uc_known_loop *inner = &loops[call->inner], *outer = &loops[call->outer];
    if (inner->group == UC_NO_GROUP || call->share < least_share)
      continue;
    if (outer->group == UC_NO_GROUP && calls_only(tuner, shares, call))
      assign_function(tuner, name_for_timing(tuner, outer).at, inner->group);
    if (outer->group != UC_NO_GROUP && outer->group != inner->group)
      merge_groups(tuner, inner->group, outer->group);
    if (outer->group != UC_NO_GROUP)
      outer->share += caller_weight * call->share;
  }
}

/* Returns false if some group's code cannot be found again by name, as when a lambda is inlined
 * into a template of someone else's. */
static bool share_out_samples(struct uc_tuner *tuner, const struct uc_observations *seen) {
  double expected[UC_MOST_GROUPS] = {0};
  UC_EACH(hit, seen->hits) {
    int group = uc_group_at(hit->image, hit->address);
    if (group != UC_NO_GROUP)
      tuner->groups[group].share += 1 / (double)seen->samples;
  }
  UC_EACH(loop, tuner->loops) {
    if (loop->group != UC_NO_GROUP)
      expected[loop->group] = fmax(expected[loop->group], loop->share);
  }
  for (size_t i = 0; i < tuner->group_count; i++)
    if (tuner->groups[i].share < expected[i] / 2)
      return false;
  return true;
}

static void form_groups(struct uc_tuner *tuner) {
  uc_form_groups(tuner);
  uc_locate_groups(tuner, tuner->baseline);
}

static void time_as_a_whole(struct uc_tuner *tuner, const char *cause) {
  uc_say("%s, so the workload is timed as a whole, one candidate for each build", cause);
  tuner->timing = UC_AS_A_WHOLE;
  UC_EACH(loop, tuner->loops) { loop->group = loop->group == UC_NO_GROUP ? UC_NO_GROUP : 0; }
  form_groups(tuner);
  tuner->groups[0].share = 1;
}

static void group_by_report(struct uc_tuner *tuner, const struct uc_observations *seen) {
  tuner->timing = UC_BY_REPORT;
  take_reported_shares(tuner, seen);
  group_hot_functions(tuner);
  form_groups(tuner);
  UC_EACH(loop, tuner->loops) {
    if (loop->group != UC_NO_GROUP)
      tuner->groups[loop->group].share += loop->share;
  }
}

static struct uc_shares take_sampled_shares(struct uc_tuner *tuner,
                                            const struct uc_observations *seen) {
  UC_LIST(const struct uc_source_loop *) sources = {0};
  UC_EACH(loop, tuner->loops) { UC_APPEND(sources, loop->source); }
  struct uc_shares shares =
      uc_share_out(sources.at, sources.count, seen->hits.at, seen->hits.count, seen->samples);
  for (size_t i = 0; i < sources.count; i++)
    tuner->loops.at[i].share = shares.of_loop[i];
  free((void *)sources.at);
  return shares;
}

/* Returns false if too few samples have a source line. */
static bool group_by_samples(struct uc_tuner *tuner, const struct uc_observations *seen) {
  struct uc_shares shares = take_sampled_shares(tuner, seen);
  bool is_enough = shares.with_line >= FEWEST_SAMPLES;
  if (is_enough) {
    tuner->timing = UC_BY_SAMPLES;
    group_hot_functions(tuner);
    join_callers(tuner, &shares);
    form_groups(tuner);
    if (seen->reports_time)
      time_as_a_whole(tuner, "it reports one time");
    else if (!share_out_samples(tuner, seen))
      time_as_a_whole(tuner, "the code of a hot function cannot be told from its callers'");
  }
  uc_free_shares(&shares);
  return is_enough;
}

void uc_find_hot_loops(struct uc_tuner *tuner, const struct uc_observations *seen) {
  if (json_object_size(seen->reported)) {
    group_by_report(tuner, seen);
  } else if (!group_by_samples(tuner, seen)) {
    guess_hot_loops(tuner);
    time_as_a_whole(tuner, !tuner->period ? "there are no samples"
                           : seen->hits.count < FEWEST_SAMPLES
                               ? "hardly any samples fall in what the build made"
                               : "the hot code is stripped, or was not compiled by uclang");
  }
}
