/* The lists that the report draws attention to. Each ranks loops by one measure in one unit. */
#ifndef UCLANG_TOOLS_REPORT_FINDINGS_H
#define UCLANG_TOOLS_REPORT_FINDINGS_H

#include "policy/values.h"
#include "tools/report/report.h"

struct uc_finding {
  const struct uc_row *row;
  const struct uc_verdict *verdict; /* The loop's highest scoring. */
  double score;
};

struct uc_topic {
  const char *key; /* In JSON. */
  const char *title, *measure;
  const char *label; /* For a column of its figures. */
  /* Higher comes first, and only a positive score is listed. One of the two is NULL. */
  double (*score)(const struct uc_verdict *verdict);
  double (*score_row)(const struct uc_row *row);
  struct uc_text (*figure)(const struct uc_finding *finding);
  bool wants_rule;  /* The reader is likely to act on it. */
  bool reads_notes; /* As well as verdicts. */
  bool skips_cold;
};

enum uc_topic_number {
  UC_CHANGED,
  UC_HOTTEST,
  UC_GAINS,
  UC_GROWTH_BYTES,
  UC_GROWTH_UNITS,
  UC_NEAR_MISSES,
  UC_DECLINED_GAINS,
  UC_UNMET,
  UC_TOPIC_COUNT
};

extern const struct uc_topic uc_topics[UC_TOPIC_COUNT];

/* False for changes without an earlier build, and for the hottest loops without heat. */
bool uc_has_topic(const struct uc_report *report, enum uc_topic_number topic);

struct uc_findings {
  struct uc_finding *at; /* A new array, best first. */
  size_t count;
  size_t cold_count; /* Left out. */
};

struct uc_findings uc_rank(const struct uc_report *report, const struct uc_topic *topic);

/* The remark whose remedy is likeliest to make the loop faster, or NULL if none is likely. */
const struct uc_verdict *uc_best_suggestion(const struct uc_row *row);

/* The row with the best suggestion among `row` and the loops around it, or NULL. */
const struct uc_row *uc_row_to_change(const struct uc_row *row);

/* The share of the time in all the report's loops. */
double uc_share_in_loops(const struct uc_report *report);

/* Writes each finding as a compiler would an error. Returns whether there were any. */
bool uc_write_errors(FILE *out, const struct uc_report *report, enum uc_topic_number topic);

#endif
