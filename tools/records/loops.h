/* What the optimization records of a build say of its loops. */
#ifndef UCLANG_TOOLS_RECORDS_LOOPS_H
#define UCLANG_TOOLS_RECORDS_LOOPS_H

#include "policy/arena.h"
#include "policy/policy.h"
#include <time.h>

/* Where translation units disagree about a loop, the earlier outcome leads. */
enum uc_outcome {
  UC_OUTCOME_COMPLETE,
  UC_OUTCOME_PARTIAL,
  UC_OUTCOME_RUN_TIME,
  UC_OUTCOME_PEELED,
  UC_OUTCOME_VECTORIZED,
  UC_OUTCOME_TRANSFORMED, /* In any other way. */
  UC_OUTCOME_KEPT,
  UC_OUTCOME_REMOVED,
  UC_OUTCOME_LEFT_TO_LINKER,
  UC_OUTCOME_COUNT
};

/* A field that has no member in struct uc_verdict. */
struct uc_other_field {
  const char *key, *value;
  struct uc_other_field *next;
};

/* What became of a loop. A field that the record lacks is 0, or "": no string is NULL. */
struct uc_verdict {
  enum uc_outcome outcome;
  const char *name;    /* The record's word for the outcome. */
  const char *message; /* As -Rpass prints it, for one fate. */
  const char *symbol;  /* The function that holds the code, after inlining. */
  const char *by;      /* "llvm", "heuristic", "policy" or "pragma". */
  uint64_t copies, trips, max_trips, factor, vector_step;
  bool is_unmet;   /* A pragma or rule was not carried out. */
  bool is_partial; /* A further fate, of which the record gives only the message. */

  const char *reason; /* Why it was kept or its factor lowered: "limit", "no-gain", ... */
  const char *limit;  /* The key to blame, where that is set, and how far the loop went past it. */
  const char *set_at;
  uint64_t reached, allowed;
  const char *remedy;    /* A setting such as "max_size = 5210", or a change to the source. */
  double remedy_speedup; /* What it is expected to gain, or 0. */
  bool needs_override;
  const char *request; /* The setting that a note answers. */

  /* Estimates in LLVM's cost units. */
  uint64_t size, new_size;
  uint64_t unrolled_size, simplified_size, savings_percent, table_loads;

  /* Estimates from a trial, against clang's choice; `speedup` is 0 if none ran. Where
   * uc_trial_was_rejected, they describe the unrolling that was not done. */
  double speedup;
  int64_t growth_bytes;

  struct uc_other_field *other_fields;
  unsigned units;          /* The translation units that gave this message. */
  struct uc_verdict *next; /* Another unit's or another copy's, with another message. */
};

bool uc_trial_was_rejected(const struct uc_verdict *verdict);

/* Whether a pragma had a say, so that a rule needs override_pragmas. */
bool uc_has_pragma(const struct uc_verdict *verdict);

/* The setting that the remedy names. Returns false if there is none. */
bool uc_read_remedy(const struct uc_verdict *verdict, enum uc_key *key, uint64_t *value);

/* Any other remark: an estimate, the cost of a candidate, a hint, or what became of a loop-nest
 * key. */
struct uc_note {
  const char *message;
  const struct uc_verdict *fields; /* It has no `by`. */
  struct uc_note *next;
};

struct uc_source_loop {
  const char *file; /* Absolute, with symlinks resolved; "" if unknown. */
  unsigned line, column;
  const char *function; /* The one that it is written in. */
  const char *position; /* "2.1"; "" for a loop that no selector names, as one made of gotos. */
  const char *unit;     /* A source file compiled with it, if one is known; else `file`. */
  bool is_system;       /* `file` lies in a system include directory. */
  unsigned namesakes;   /* Other loops with this file, function and position, as in overloads. */
  unsigned twins;       /* Those of them that also have this line. */
  unsigned units;
  time_t recorded_at;         /* When the first record that names it was written. */
  struct uc_verdict *verdict; /* Never NULL. An unmet request leads, else the earliest outcome. */
  struct uc_note *notes;
};

/* How often a piece of code ran, by the profile of a build with -fprofile-use. LLVM's remarks tell
 * that for each block of machine code, and for the head of each innermost loop. */
struct uc_count {
  const char *file; /* Where it starts, in the form of a loop's. */
  unsigned line;
  uint64_t runs;
  uint64_t instructions; /* 0 for the head of a loop. */
  const char *symbol;
  size_t record;         /* Tells the translation units apart. */
  struct uc_count *next; /* A function's blocks are in the order of its code. */
};

struct uc_records {
  struct uc_source_loop **loops; /* By file, line and column. */
  size_t loop_count;
  size_t file_count, fault_count;
  struct uc_count *counts;
  struct uc_arena pool;
};

#endif
