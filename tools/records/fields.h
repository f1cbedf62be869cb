/* The names that records give to the fields of a verdict. */
#ifndef UCLANG_TOOLS_RECORDS_FIELDS_H
#define UCLANG_TOOLS_RECORDS_FIELDS_H

#include "tools/records/loops.h"

enum uc_field_type {
  UC_FIELD_TEXT,
  UC_FIELD_COUNT,
  UC_FIELD_SIGNED,
  UC_FIELD_RATIO,
  UC_FIELD_FLAG
};

struct uc_verdict_field {
  const char *key;   /* In a record. */
  const char *label; /* In JSON. */
  size_t offset;     /* In struct uc_verdict. */
  enum uc_field_type type;
};

/* Ends with a NULL key. */
extern const struct uc_verdict_field uc_verdict_fields[];

/* A verdict whose fields are all absent. */
struct uc_verdict uc_blank_verdict(void);

/* Borrows both strings. Returns false if the value does not fit the key. */
bool uc_set_field(struct uc_arena *pool, struct uc_verdict *verdict, const char *key,
                  const char *value);

/* A copy that borrows nothing. */
struct uc_verdict *uc_copy_verdict(struct uc_arena *pool, const struct uc_verdict *verdict);

#endif
