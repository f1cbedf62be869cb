/* All that one run of uclang-tune knows.
 *
 * The hot loops fall into groups, each of which can be timed apart from the others: as a rule, the
 * loops of one function. A build tries one configuration for every group at once. What it produces
 * is kept as a variant, so that variants can take turns in the user's tree without being built
 * again. The baseline is the variant with no configuration. */
#ifndef UCLANG_TOOLS_TUNE_CORE_TUNER_H
#define UCLANG_TOOLS_TUNE_CORE_TUNER_H

#include "tools/records/records.h"
#include "tools/tune/core/config.h"
#include <jansson.h>

/* A set of groups has a bit for each. */
enum { UC_MOST_GROUPS = 32, UC_NO_GROUP = -1 };
typedef uint32_t uc_group_set;

static inline uc_group_set uc_only(size_t group) { return (uc_group_set)1 << group; }

#define UC_EACH_GROUP(group, set)                                                                  \
  for (size_t(group) = 0; (group) < UC_MOST_GROUPS; (group)++)                                     \
    if (uc_only(group) & (set))

struct uc_options {
  const char *build, *run, *check, *state;
  struct uc_strings products;
  double budget;
  double max_growth; /* A fraction. */
  unsigned max_builds;
  bool writes, samples;
};

struct uc_known_loop {
  const char *key; /* "file:line:position". */
  const struct uc_source_loop *source;
  const struct uc_verdict *latest; /* Under its group's best configuration. */
  json_t *names;                   /* Every spelling of its function's name, as keys. */
  struct uc_place place;           /* What rules are matched against. */
  struct uc_strings units;         /* The sources that it is compiled with. */
  struct uc_strings policies;      /* Where a rule for it belongs. */
  struct uc_strings cpus;          /* That it is compiled for. */
  bool names_cpu;                  /* The build chooses those. */
  bool has_heuristic;
  bool asks_for[UC_KEY_COUNT]; /* The loop-nest keys that the user's policy turns on. */
  struct uc_config earlier;    /* What an earlier --write set, with no valid `loop`. */
  size_t parent;               /* Itself if it is outermost. */
  size_t nest;                 /* The outermost loop around it. */
  double share;                /* Of the workload's time, without the loops inside it. */
  int group;

  const char *histogram; /* The file in which it counts its iterations, or NULL. */
  uint64_t usual_trips;  /* As a value of UC_TRIPS. */
  double usual_share;    /* Of its iterations, in runs of those lengths. */
};

enum uc_result { UC_BETTER, UC_NO_BETTER, UC_SAME_CODE, UC_TOO_LARGE, UC_DROPPED, UC_RESULT_COUNT };

/* A configuration for one group, and how it did against the best before it. */
struct uc_trial {
  struct uc_config config;
  struct uc_edit focus; /* The main thing that it tries. */
  enum uc_result result;
  double speedup; /* Over the baseline. */
  int64_t growth; /* Bytes. */
  uint64_t fingerprint;
  const char *cause; /* Why it was dropped. */
};

struct uc_group {
  const char *name;
  double share; /* Of the baseline's time. */
  UC_LIST(struct uc_trial) trials;
  struct uc_variant *incumbent; /* One that was built with its best configuration. */
};

/* How the time of a group is known. */
enum uc_timing { UC_BY_SAMPLES, UC_BY_REPORT, UC_AS_A_WHOLE, UC_TIMING_COUNT };

/* What the best configurations did together, against the baseline, in runs of their own. */
struct uc_confirmation {
  bool is_settled;
  uc_group_set accepted;
  double speedup, speedups[UC_MOST_GROUPS];
  double growth; /* A fraction. */
  unsigned pairs;
  uint64_t code_hash;
};

struct uc_tuner {
  struct uc_options options;
  struct uc_arena pool;
  const char *directory, *scratch; /* Real paths: the working directory, and one for our files. */
  double end;                      /* Of the budget, by uc_now. */
  double deadline;                 /* Of the present stage. */
  unsigned builds, most_builds;    /* So far, and by the end of the present stage. */

  uint64_t identity; /* Of the sources, policies and commands. */
  UC_LIST(struct uc_known_loop) loops;
  json_t *loop_numbers;       /* By key. */
  struct uc_strings policies; /* Those that --write may change. */
  bool lacks_policy;          /* Some source is compiled with --unroll-policy=none. */

  struct uc_strings products;          /* The files that a variant consists of, in order. */
  struct uc_strings declared_products; /* Those of them that -o or --product names. */
  struct uc_strings edited;            /* The sources that configurations have touched. */
  struct uc_variant *baseline;         /* Never released. */
  uint64_t *in_tree;                   /* The hash of each product as it is now. */
  double build_seconds, run_seconds, check_seconds; /* The baseline's. */
  double trial_build_seconds; /* A moving average. A trial compiles only the sources it affects. */
  double slowest_build_seconds;

  bool has_result; /* The baseline has run, and gave these. */
  int status;
  uint64_t output_hash;
  double period; /* Between samples; 0 if there is no sampling. */

  enum uc_timing timing;
  struct uc_group groups[UC_MOST_GROUPS];
  size_t group_count;
  json_t *group_of_name; /* Symbols, and unqualified names after a space. */
  struct uc_confirmation confirmation;
  bool is_exhausted; /* No candidate is left. */
};

static inline uc_group_set uc_all_groups(const struct uc_tuner *tuner) {
  return (uc_group_set)(((uint64_t)1 << tuner->group_count) - 1);
}

/* The end of the loops inside `loop`, which follow it. */
size_t uc_end_of_loop(const struct uc_tuner *tuner, size_t loop);

/* Of the baseline's time, with the loops inside it. */
double uc_share_within(const struct uc_tuner *tuner, size_t loop);

/* Whether that share is large enough. */
bool uc_is_worth_tuning(const struct uc_tuner *tuner, size_t loop);

/* The last trial that did better; NULL if the baseline still leads. */
struct uc_trial *uc_best_trial(const struct uc_group *group);

/* The groups that have one. */
uc_group_set uc_improved_groups(const struct uc_tuner *tuner);

/* The best configurations of these groups, as one. The caller frees it. */
struct uc_config uc_best_configs(const struct uc_tuner *tuner, uc_group_set groups);

const char *uc_scratch_path(struct uc_tuner *tuner, const char *name);

/* A line of progress, with the time that is left. */
void uc_progress(const struct uc_tuner *tuner, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
