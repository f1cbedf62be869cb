/* Finds lines, and the ends of loops, in source text. */
#ifndef UCLANG_TOOLS_REPORT_SOURCE_H
#define UCLANG_TOOLS_REPORT_SOURCE_H

#include "tools/report/report.h"

/* The limit that uclang-report(1) states. */
enum { UC_LARGEST_SOURCE = 256 << 20 };

const char *uc_after_byte_order_mark(const char *text);

/* Where the line that holds `at` ends. The start of the following one goes to `next`. */
const char *uc_end_of_line(const char *at, const char *end, const char **next);

/* The end of the run of rows that share the file of `row`. */
struct uc_row *uc_end_of_file(const struct uc_report *report, struct uc_row *row);

/* Sets `last_line` of each row whose source can be read and is as it was compiled. */
void uc_find_last_lines(struct uc_report *report);

#endif
