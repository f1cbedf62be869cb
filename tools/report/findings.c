/* The lists that the report draws attention to. Bytes come from trials and cost units from LLVM's
 * model; neither converts to the other, so each has a list of its own. */
#include "tools/report/findings.h"
#include "common/support.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A miss is near if the smaller of value and limit is at least this share of the larger. */
static const double NEAR = 0.5;

static bool was_taken(const struct uc_verdict *verdict) {
  return verdict->speedup > 0 && !uc_trial_was_rejected(verdict);
}

static double gain(const struct uc_verdict *verdict) {
  return was_taken(verdict) ? verdict->speedup - 1 : 0;
}

static double declined_gain(const struct uc_verdict *verdict) {
  return uc_trial_was_rejected(verdict) ? verdict->speedup - 1 : 0;
}

static double growth_in_bytes(const struct uc_verdict *verdict) {
  return was_taken(verdict) ? (double)verdict->growth_bytes : 0;
}

static double growth_in_units(const struct uc_verdict *verdict) {
  return was_taken(verdict) ? 0 : (double)verdict->new_size - (double)verdict->size;
}

static bool met_a_limit(const struct uc_verdict *verdict) {
  return !strcmp(verdict->reason, "limit");
}

/* A pragma that a limit or a switch cut short earns no warning, but still did not get its way. */
static double disappointment(const struct uc_verdict *verdict) {
  bool is_switched_off =
      !strcmp(verdict->reason, "forbidden") && strcmp(verdict->limit, "unroll") != 0;
  return verdict->is_unmet
             ? 2
             : !strcmp(verdict->by, "pragma") && (met_a_limit(verdict) || is_switched_off);
}

static double nearness(const struct uc_verdict *verdict) {
  if (!met_a_limit(verdict) || !verdict->reached || disappointment(verdict) > 0)
    return 0;
  double reached = (double)verdict->reached, allowed = (double)verdict->allowed;
  double share = reached < allowed ? reached / allowed : allowed / reached;
  return share >= NEAR ? share : 0;
}

static struct uc_text speedup(const struct uc_verdict *verdict) {
  return uc_text_of("%.2fx", verdict->speedup);
}

static struct uc_text bytes(const struct uc_verdict *verdict) {
  return uc_text_of("%+" PRId64, verdict->growth_bytes);
}

static struct uc_text units(const struct uc_verdict *verdict) {
  return uc_text_of("%+.0f", growth_in_units(verdict));
}

static struct uc_text against_limit(const struct uc_verdict *verdict) {
  return uc_text_of("%" PRIu64 "/%" PRIu64, verdict->reached, verdict->allowed);
}

const struct uc_topic uc_topics[] = {
    {"gains", "Largest estimated gains", "speed against clang's choice", gain, speedup, false},
    {"growth_bytes", "Largest estimated growth in bytes", "against clang's choice, from trials",
     growth_in_bytes, bytes, false},
    {"growth_units", "Largest estimated growth in cost units",
     "against the rolled loop, where no trial gave bytes", growth_in_units, units, false},
    {"near_misses", "Near misses", "value/limit, within a factor of 2", nearness, against_limit,
     true},
    {"declined_gains", "Estimated gains judged not worth their size", "speed if unrolled",
     declined_gain, speedup, true},
    {"unmet_pragmas", "Pragmas not honoured", NULL, disappointment, NULL, true},
    {0},
};

static int best_first(const void *left, const void *right) {
  const struct uc_finding *a = left, *b = right;
  if (a->score != b->score)
    return a->score > b->score ? -1 : 1;
  return (a->row > b->row) - (a->row < b->row);
}

struct uc_finding *uc_rank(const struct uc_report *report, const struct uc_topic *topic,
                           size_t *count) {
  struct uc_finding *findings = uc_allocated(calloc(report->row_count + 1, sizeof *findings));
  *count = 0;
  for (size_t i = 0; i < report->row_count; i++) {
    struct uc_finding best = {.row = &report->rows[i]};
    for (const struct uc_verdict *each = best.row->loop->verdict; each; each = each->next)
      if (topic->score(each) > best.score)
        best = (struct uc_finding){best.row, each, topic->score(each)};
    if (best.verdict)
      findings[(*count)++] = best;
  }
  qsort(findings, *count, sizeof *findings, best_first);
  return findings;
}
