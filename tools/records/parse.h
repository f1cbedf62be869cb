/* Picks uclang's remarks, and a profile's counts, out of one record file. */
#ifndef UCLANG_TOOLS_RECORDS_PARSE_H
#define UCLANG_TOOLS_RECORDS_PARSE_H

#include "tools/records/loops.h"

/* Its strings last only as long as the call that receives it. */
struct uc_parsed_remark {
  const char *directory,
      *file; /* Where the compiler ran, if recorded, and the path that it used. */
  unsigned line, column;
  const char *function, *position;
  enum { UC_PARSED_VERDICT, UC_PARSED_NOTE, UC_PARSED_COUNT } kind;
  struct uc_verdict verdict;   /* For a count, only its symbol. */
  uint64_t runs, instructions; /* Of a count. */
};

struct uc_remark_sink {
  void (*take)(void *context, const struct uc_parsed_remark *remark);
  void (*fault)(void *context, unsigned line, const char *message);
  void *context;
};

/* `bytes` is followed by a NUL. */
void uc_parse_record(const char *bytes, size_t size, const struct uc_remark_sink *sink);

#endif
