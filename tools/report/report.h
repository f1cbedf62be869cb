/* What every form of the report shows, and the writers of those forms. */
#ifndef UCLANG_TOOLS_REPORT_REPORT_H
#define UCLANG_TOOLS_REPORT_REPORT_H

#include "tools/records/records.h"
#include <jansson.h>
#include <stdio.h>

/* Prints 17.46 as that, not as the nearest double. */
enum { UC_JSON_DIGITS = JSON_REAL_PRECISION(15) };

struct uc_row {
  const struct uc_source_loop *loop;
  const char *path;   /* Of its file, from the working directory if it lies below that. */
  const char *policy; /* The file that `rule` is written for, likewise. It may not exist yet. */
  const char *rule;   /* NULL if no selector names the loop. */
};

struct uc_record_fault {
  const char *file, *message;
  unsigned line;
  struct uc_record_fault *next;
};

struct uc_report {
  struct uc_row *rows; /* In source order, without the hidden loops. */
  size_t row_count, hidden_count, file_count;
  struct uc_record_fault *faults;
};

/* Fills in `policy` and `rule` for every row. */
void uc_suggest_rules(struct uc_report *report, struct uc_arena *pool);

/* Lists at most `top` loops under each heading. */
void uc_write_summary(FILE *out, const struct uc_report *report, size_t top);
json_t *uc_report_as_json(const struct uc_report *report);
void uc_write_page(FILE *out, const struct uc_report *report);

/* A JSON string, whatever the encoding of the bytes. */
json_t *uc_json_text(const char *bytes, size_t length);

/* For each file of the report, the lines around its loops. */
json_t *uc_source_excerpts(const struct uc_report *report);

#endif
