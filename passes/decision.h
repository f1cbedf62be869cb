/* What became of one copy of one loop, and why. Remarks, the report and the tuner all draw on this
 * record and derive nothing again. */
#ifndef UCLANG_PASSES_DECISION_H
#define UCLANG_PASSES_DECISION_H

#include "passes/simulate.h"

enum uc_action {
  UC_KEPT,
  UC_UNROLLED_COMPLETELY,
  UC_UNROLLED_PARTIALLY,
  UC_UNROLLED_AT_RUN_TIME,
  UC_PEELED,
  UC_VECTORIZED,
  UC_REMOVED,
  UC_LEFT_TO_LINKER,
};

enum uc_author { UC_BY_LLVM, UC_BY_HEURISTIC, UC_BY_POLICY, UC_BY_PRAGMA };

enum uc_reason {
  UC_NO_REASON,
  UC_WHY_LIMIT,     /* `limit` has the value `allowed`, and the loop `reached` past it. */
  UC_WHY_FORBIDDEN, /* `limit` is false, or off. */
  UC_WHY_PRAGMA,    /* One of clang's pragmas forbids it. */
  UC_WHY_LEVEL,     /* clang does not unroll at this level, or was told not to. */
  UC_WHY_JAMMED,    /* These four follow enum uc_obstacle. */
  UC_WHY_IRREGULAR,
  UC_WHY_UNCOPYABLE,
  UC_WHY_INLINING,
  UC_WHY_UNKNOWN_TRIPS,
  UC_WHY_NO_REMAINDER, /* The trip count cannot be had on entry, or only at a cost. */
  UC_WHY_SHORT,        /* It runs `reached` times at most. */
  UC_WHY_NO_GAIN,
  UC_WHY_NO_TRIAL,
  UC_WHY_ONLY_CONSTANTS,
  UC_WHY_COLD,
  UC_WHY_MINOR,
  UC_WHY_CALLS,
  UC_WHY_VECTORIZES,
  UC_WHY_SPILLS,
};

struct uc_decision {
  enum uc_action action;
  enum uc_author author;
  enum uc_reason reason; /* Why it was kept, or its factor lowered. */
  uint64_t trips;        /* 0 if unknown. */
  unsigned factor;       /* Copies of the body, or iterations peeled. */
  unsigned vector_step;  /* Iterations per pass of a vectorized loop, if it is still a loop. */
  bool is_bound;         /* `trips` is an upper bound. */
  bool with_nest;        /* It went as part of an enclosing loop. */
  bool is_unmet;         /* A request was not carried out, which earns a warning. */

  enum uc_key limit;
  uint64_t reached, allowed;
  const char *measure; /* What `reached` counts. */

  bool has_remedy; /* Setting `remedy` to `remedy_value` changes the outcome. */
  enum uc_key remedy;
  uint64_t remedy_value;

  uint64_t size, new_size;     /* In cost units. */
  struct uc_estimate estimate; /* Empty unless the loop was simulated. */
  double speedup;              /* Over clang's choice, from a trial; else 0. */
  int64_t growth;              /* In bytes, likewise. */
};

static inline void uc_suggest(struct uc_decision *decision, enum uc_key key, uint64_t value) {
  decision->has_remedy = true;
  decision->remedy = key;
  decision->remedy_value = value;
}

static inline void uc_blame(struct uc_decision *decision, enum uc_key limit, const char *measure,
                            uint64_t reached, uint64_t allowed) {
  decision->reason = UC_WHY_LIMIT;
  decision->limit = limit;
  decision->measure = measure;
  decision->reached = reached;
  decision->allowed = allowed;
}

#endif
