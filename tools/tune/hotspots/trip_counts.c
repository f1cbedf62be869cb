/* The instrumented program adds to one histogram for each loop; see policy/tuning.h. */
#include "tools/tune/hotspots/trip_counts.h"
#include "policy/tuning.h"
#include "policy/values.h"
#include "tools/common/cli.h"
#include "tools/tune/builds/build.h"
#include "tools/tune/core/files.h"
#include "tools/tune/measure/workload.h"
#include <string.h>

/* The counters slow a run down to about this many. */
enum { INSTRUMENTED_RUN_COST = 4 };

/* A count is usual from this share of a loop's iterations, and all usual ones must have this.
 * The four longest runs of a triangular loop have less, unless it is short. */
static const double least_share_of_count = 0.08, least_usual_share = 0.6;

static bool has_unknown_count(const struct uc_known_loop *loop) {
  for (const struct uc_verdict *verdict = loop->source->verdict; verdict; verdict = verdict->next)
    if (!verdict->trips && verdict->outcome != UC_OUTCOME_REMOVED)
      return true;
  return false;
}

/* Returns whether any loop needs one. */
static bool create_histograms(struct uc_tuner *tuner) {
  static const uint64_t empty[UC_HISTOGRAM_BINS];
  bool is_needed = false;
  UC_EACH(loop, tuner->loops) {
    if (loop->group == UC_NO_GROUP || !uc_is_worth_tuning(tuner, loop->nest) ||
        !has_unknown_count(loop))
      continue;
    loop->histogram = uc_format("%s/" UC_HISTOGRAMS_NAME "%s", tuner->scratch, loop->key);
    uc_make_parents(loop->histogram);
    uc_write_scratch_file(loop->histogram, empty, sizeof empty);
    is_needed = true;
  }
  return is_needed;
}

static void choose_counts(struct uc_known_loop *loop, uint64_t bins[UC_HISTOGRAM_BINS]) {
  double total = 0, usual = 0;
  for (size_t i = 0; i < UC_HISTOGRAM_BINS; i++)
    total += (double)bins[i];
  bool is_usual[UC_HISTOGRAM_BINS] = {0};
  for (int i = 0; i < UC_MOST_SIZES; i++) {
    size_t commonest = 0;
    for (size_t count = 1; count < UC_HISTOGRAM_BINS - 1; count++)
      commonest = bins[count] > bins[commonest] ? count : commonest;
    if (!commonest || (double)bins[commonest] < least_share_of_count * total)
      break;
    is_usual[commonest] = true;
    usual += (double)bins[commonest];
    bins[commonest] = 0;
  }
  if (!usual || usual < least_usual_share * total)
    return;
  loop->usual_share = usual / total;
  for (unsigned count = 1, index = 0; count < UC_HISTOGRAM_BINS; count++)
    if (is_usual[count])
      uc_set_number(UC_TRIPS, &loop->usual_trips, index++, count);
}

static void read_histogram(const struct uc_tuner *tuner, struct uc_known_loop *loop) {
  uint64_t bins[UC_HISTOGRAM_BINS] = {0};
  struct uc_file file = uc_read_file(loop->histogram);
  memcpy(bins, file.bytes, file.size < sizeof bins ? file.size : sizeof bins);
  free(file.bytes);
  choose_counts(loop, bins);
  if (loop->usual_share && uc_is_worth_tuning(tuner, (size_t)(loop - tuner->loops.at)))
    uc_progress(tuner, "  %s loop %s: %.0f%% of its iterations are in runs of %s",
                loop->source->function, loop->source->position, 100 * loop->usual_share,
                uc_print_value(UC_TRIPS, loop->usual_trips, false).at);
}

void uc_find_usual_trips(struct uc_tuner *tuner) {
  /* The counts are of no use without a build to try them. */
  if (tuner->builds + 1 >= tuner->most_builds || !uc_can_build(tuner, INSTRUMENTED_RUN_COST) ||
      !create_histograms(tuner))
    return;
  uc_progress(tuner, "build %u: counting trips", tuner->builds + 1);
  const char *failure;
  struct uc_variant *variant = uc_build_instrumented(tuner, &failure);
  if (variant)
    uc_run_workload(tuner, variant, &(struct uc_times){0}, NULL, &failure);
  uc_release_variant(tuner, variant);
  /* What a run has counted before it failed is still true. */
  if (failure)
    uc_say("warning: trip counts may be missing, as with the counters %s", failure);
  UC_EACH(loop, tuner->loops) {
    if (loop->histogram)
      read_histogram(tuner, loop);
  }
}
