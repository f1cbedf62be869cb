/* The lists that the report draws attention to. Each ranks loops by one measure in one unit. */
#ifndef UCLANG_TOOLS_REPORT_FINDINGS_H
#define UCLANG_TOOLS_REPORT_FINDINGS_H

#include "policy/values.h"
#include "tools/report/report.h"

struct uc_topic {
  const char *key; /* In JSON. */
  const char *title, *measure;
  /* Higher comes first, and only a positive score is listed. */
  double (*score)(const struct uc_verdict *verdict);
  struct uc_text (*figure)(const struct uc_verdict *verdict);
  bool wants_rule; /* The reader is likely to act on it. */
};

/* Ends with a NULL key. */
extern const struct uc_topic uc_topics[];

struct uc_finding {
  const struct uc_row *row;
  const struct uc_verdict *verdict; /* The loop's highest scoring. */
  double score;
};

/* A new array, best first. */
struct uc_finding *uc_rank(const struct uc_report *report, const struct uc_topic *topic,
                           size_t *count);

#endif
