/* Reads the optimization records of a build (-fsave-optimization-record, YAML or bitstream) into
 * one entry for each source loop. Link with uclang-records. */
#ifndef UCLANG_TOOLS_RECORDS_RECORDS_H
#define UCLANG_TOOLS_RECORDS_RECORDS_H

#include "tools/records/loops.h"

/* Reads each path that is a file, and the record files at any depth under each that is a directory.
 * Whatever is missing, truncated or damaged goes to `report`, and the rest is still read. */
struct uc_records uc_read_records(const char *const *paths, size_t path_count,
                                  uc_error_handler *report, void *context);
void uc_free_records(struct uc_records *records);

#endif
