/* What every form of the report shows, and the writers of those forms. */
#ifndef UCLANG_TOOLS_REPORT_REPORT_H
#define UCLANG_TOOLS_REPORT_REPORT_H

#include "tools/records/records.h"
#include <jansson.h>
#include <stdio.h>

enum {
  UC_JSON_VERSION = 1,
  UC_JSON_DIGITS = JSON_REAL_PRECISION(15) /* Prints 17.46 as that, not as the nearest double. */
};

struct uc_row {
  const struct uc_source_loop *loop;
  const char *path;   /* Of its file, from the working directory if it lies below that. */
  const char *policy; /* The file that `rule` is written for, likewise. It may not exist yet. */
  const char *rule;   /* NULL if no selector names the loop. */
  const struct uc_verdict *suggestion; /* The remark with the most promising remedy, or NULL. */
  const char *suggested_rule;          /* NULL unless that remedy is a setting. */

  /* In a report with heat. */
  unsigned last_line;    /* 0 if unknown. */
  struct uc_row *parent; /* The loop around it. */
  double share;          /* Of all the time, without the loops inside it. */
  double share_within;   /* With them. */

  const struct uc_row *earlier; /* The same loop in the earlier build, if there is one. */
};

struct uc_record_fault {
  const char *file, *message;
  unsigned line;
  struct uc_record_fault *next;
};

enum uc_heat { UC_NO_HEAT, UC_SAMPLED, UC_COUNTED };

struct uc_report {
  struct uc_row *rows; /* In source order, without the hidden loops. */
  size_t row_count, hidden_count, file_count;
  struct uc_record_fault *faults;
  enum uc_heat heat;
  size_t samples;
  const struct uc_report *earlier; /* With --diff. */
  size_t paired_count;             /* The loops that both have. */
};

/* Fills in the policy, the rules and the suggestion for every row. */
void uc_suggest_rules(struct uc_report *report, struct uc_arena *pool);

/* These fill in the shares: by running a shell command, or from a profile if there are counts. */
void uc_sample_heat(struct uc_report *report, const char *command);
void uc_count_heat(struct uc_report *report, const struct uc_count *counts);

/* Returns false if `path` is no JSON file, and stops the program if it is an unfit one. */
bool uc_read_saved_report(const char *path, struct uc_records *records);

/* Fills in `earlier` for the report and its rows. */
void uc_compare(struct uc_report *report, const struct uc_report *earlier);
bool uc_has_changed(const struct uc_row *row);

/* Lists at most `top` loops under each heading. */
void uc_write_summary(FILE *out, const struct uc_report *report, size_t top);
json_t *uc_report_as_json(const struct uc_report *report);
void uc_write_page(FILE *out, const struct uc_report *report);

/* A JSON string, whatever the encoding of the bytes. */
json_t *uc_json_text(const char *bytes, size_t length);

/* For each file of the report, the lines around its loops. */
json_t *uc_source_excerpts(const struct uc_report *report);

#endif
