/* The lists that the report draws attention to. Bytes come from trials and cost units from LLVM's
 * model; neither converts to the other, so each has a list of its own. */
#include "tools/report/findings.h"
#include "common/support.h"
#include "tools/records/outcomes.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A miss is near if the smaller of value and limit is at least this share of the larger. */
static const double NEAR = 0.5;
/* Below this share of the time, a loop is cold. */
static const double HOT = 0.01;
/* A smaller estimated speedup is no reason to try a change. */
static const double WORTH_TRYING = 1.05;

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

static bool has_reason(const struct uc_verdict *verdict, const char *reason) {
  return !strcmp(verdict->reason, reason);
}

static bool met_a_limit(const struct uc_verdict *verdict) { return has_reason(verdict, "limit"); }

/* A reason tells why a request got less than it asked, unless the request was not to unroll. */
static bool fell_short(const struct uc_verdict *verdict) {
  if (*verdict->request)
    return *verdict->reason && !has_reason(verdict, "no-change") &&
           !has_reason(verdict, "no-partner");
  if (!strcmp(verdict->by, "policy"))
    return *verdict->reason && !has_reason(verdict, "forbidden");
  bool is_obeyed = has_reason(verdict, "pragma") || !strcmp(verdict->limit, "unroll");
  return !strcmp(verdict->by, "pragma") && *verdict->reason && !is_obeyed;
}

enum { CUT_SHORT = 1, REFUSED };

/* Only some of these earn a warning from the compiler. */
static double disappointment(const struct uc_verdict *verdict) {
  if (!verdict->is_unmet && !fell_short(verdict))
    return 0;
  return uc_is_transformed(verdict) ? CUT_SHORT : REFUSED;
}

/* The verdict on an outer loop leaves out clang's limit, as unrolling it alone gains nothing. */
static bool limit_is_no_news(const struct uc_verdict *verdict) {
  return strstr(verdict->message, "it holds inner loops; ");
}

static double nearness(const struct uc_verdict *verdict) {
  if (!met_a_limit(verdict) || limit_is_no_news(verdict) || !verdict->reached ||
      disappointment(verdict) > 0)
    return 0;
  double reached = (double)verdict->reached, allowed = (double)verdict->allowed;
  double share = reached < allowed ? reached / allowed : allowed / reached;
  return share >= NEAR ? share : 0;
}

static double heat(const struct uc_row *row) { return row->share >= HOT ? row->share : 0; }

static double change(const struct uc_row *row) {
  return uc_has_changed(row) ? 1 + row->share_within : 0;
}

static struct uc_text speedup(const struct uc_finding *finding) {
  return uc_text_of("%.2fx", finding->verdict->speedup);
}

static struct uc_text growth(const struct uc_finding *finding) {
  return uc_text_of("%+.0f", finding->score);
}

static struct uc_text against_limit(const struct uc_finding *finding) {
  return uc_text_of("%" PRIu64 "/%" PRIu64, finding->verdict->reached, finding->verdict->allowed);
}

static struct uc_text shortfall(const struct uc_finding *finding) {
  return uc_text_of(finding->score == REFUSED ? "refused" : "cut short");
}

static struct uc_text percentage(const struct uc_finding *finding) {
  return uc_text_of("%.1f%%", 100 * finding->row->share);
}

const struct uc_topic uc_topics[UC_TOPIC_COUNT] = {
    [UC_CHANGED] = {"changed", "Changed outcomes", .score_row = change},
    [UC_HOTTEST] = {"hottest", "Hottest loops", "share of the time, without inner loops", "Time",
                    .score_row = heat, .figure = percentage},
    [UC_GAINS] = {"gains", "Largest estimated gains", "speed against clang's choice", "Est. speed",
                  gain, .figure = speedup},
    [UC_GROWTH_BYTES] = {"growth_bytes", "Largest estimated growth in bytes",
                         "against clang's choice, from trials", "Est. bytes", growth_in_bytes,
                         .figure = growth},
    [UC_GROWTH_UNITS] = {"growth_units", "Largest estimated growth in cost units",
                         "against the rolled loop, where no trial gave bytes", "Est. cost units",
                         growth_in_units, .figure = growth},
    [UC_NEAR_MISSES] = {"near_misses", "Near misses", "value/limit, within a factor of 2",
                        "Value / limit", nearness, .figure = against_limit, .wants_rule = true,
                        .skips_cold = true},
    [UC_DECLINED_GAINS] = {"declined_gains", "Estimated gains judged not worth their size",
                           "speed if unrolled", "Speed if unrolled", declined_gain,
                           .figure = speedup, .wants_rule = true, .skips_cold = true},
    [UC_UNMET] = {"unmet_pragmas", "Pragmas and rules not honoured", NULL, "Request",
                  disappointment, .figure = shortfall, .wants_rule = true, .reads_notes = true},
};

bool uc_has_topic(const struct uc_report *report, enum uc_topic_number topic) {
  return topic == UC_CHANGED ? report->earlier != NULL : topic != UC_HOTTEST || report->heat;
}

static void consider(struct uc_finding *best, const struct uc_verdict *verdict, double score) {
  if (score > best->score)
    *best = (struct uc_finding){best->row, verdict, score};
}

static struct uc_finding best_remark(const struct uc_row *row,
                                     double (*score)(const struct uc_verdict *), bool reads_notes) {
  struct uc_finding best = {.row = row};
  for (const struct uc_verdict *each = row->loop->verdict; each; each = each->next)
    consider(&best, each, score(each));
  for (const struct uc_note *note = row->loop->notes; note && reads_notes; note = note->next)
    consider(&best, note->fields, score(note->fields));
  return best;
}

static struct uc_finding judge(const struct uc_row *row, const struct uc_topic *topic) {
  return topic->score ? best_remark(row, topic->score, topic->reads_notes)
                      : (struct uc_finding){row, row->loop->verdict, topic->score_row(row)};
}

static int best_first(const void *left, const void *right) {
  const struct uc_finding *a = left, *b = right;
  if (a->score != b->score)
    return a->score > b->score ? -1 : 1;
  return (a->row > b->row) - (a->row < b->row);
}

struct uc_findings uc_rank(const struct uc_report *report, const struct uc_topic *topic) {
  struct uc_findings findings = {
      .at = uc_allocated(calloc(report->row_count + 1, sizeof *findings.at))};
  for (size_t i = 0; i < report->row_count; i++) {
    struct uc_finding finding = judge(&report->rows[i], topic);
    if (finding.score <= 0)
      continue;
    if (topic->skips_cold && report->heat && finding.row->share_within < HOT)
      findings.cold_count++;
    else
      findings.at[findings.count++] = finding;
  }
  qsort(findings.at, findings.count, sizeof *findings.at, best_first);
  return findings;
}

/* An estimated gain ranks first; then a hint, a change to the source or the user's own request;
 * then a near miss. A remedy that only forces unrolling has nothing to speak for it. */
static double promise(const struct uc_verdict *verdict) {
  enum uc_key key;
  uint64_t value;
  bool is_note = !*verdict->by;
  if (!*verdict->remedy)
    return 0;
  /* The estimate for `trips` supposes a count, of which the compiler knows nothing. */
  if (verdict->remedy_speedup > 0)
    return strstr(verdict->remedy, uc_schema[UC_TRIPS].name) ? 1 : verdict->remedy_speedup;
  if (uc_trial_was_rejected(verdict) || (is_note && verdict->speedup > 0))
    return verdict->speedup >= WORTH_TRYING ? verdict->speedup : 0;
  if (is_note || !uc_read_remedy(verdict, &key, &value) || disappointment(verdict) > 0)
    return 1;
  bool lifts_limit = !strcmp(uc_schema[key].name, verdict->limit);
  return lifts_limit && !verdict->speedup ? NEAR * nearness(verdict) : 0;
}

const struct uc_verdict *uc_best_suggestion(const struct uc_row *row) {
  return best_remark(row, promise, true).verdict;
}

/* A near miss further out bears on this code only if no loop is left in between. */
const struct uc_row *uc_row_to_change(const struct uc_row *row) {
  const struct uc_row *best = NULL;
  double least = 0;
  for (; row; row = row->parent) {
    if (row->suggestion && promise(row->suggestion) > least)
      least = promise((best = row)->suggestion);
    if (row->loop->verdict->outcome != UC_OUTCOME_COMPLETE && least < NEAR)
      least = NEAR;
  }
  return best;
}

double uc_share_in_loops(const struct uc_report *report) {
  double share = 0;
  for (size_t i = 0; i < report->row_count; i++)
    share += report->rows[i].share;
  return share;
}
