/* What became of one copy of one loop, and why. Remarks, the report and the tuner all draw on this
 * record and derive nothing again. */
#ifndef UCLANG_PASSES_REMARKS_DECISION_H
#define UCLANG_PASSES_REMARKS_DECISION_H

#include "passes/analysis/estimate.h"
#include "passes/bridge.h"
#include <stdio.h>

enum uc_action {
  UC_KEPT,
  UC_UNROLLED_COMPLETELY,
  UC_UNROLLED_PARTIALLY,
  UC_UNROLLED_AT_RUN_TIME,
  UC_PEELED,
  UC_VECTORIZED,
  UC_TRANSFORMED, /* In the way that `describe` words. */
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
  UC_WHY_SANITIZED,   /* The same, in a loop with a sanitizer's checks. */
  UC_WHY_UNCOUNTABLE, /* These four follow enum uc_counting. */
  UC_WHY_EARLY_EXITS,
  UC_WHY_DIVISION,
  UC_WHY_UNROTATED,
  UC_WHY_SHORT, /* It runs `reached` times at most. */
  UC_WHY_FLAT,  /* A profile shows few iterations. */
  UC_WHY_UNOPTIMIZED,
  UC_WHY_NO_GAIN,
  UC_WHY_NO_TRIAL,
  UC_WHY_NO_MODEL,
  UC_WHY_BUDGET,
  UC_WHY_GROWTH, /* `speedup` and `growth` are what max_growth had no room for. */
  UC_WHY_ONLY_CONSTANTS,
  UC_WHY_COLD,
  UC_WHY_MINOR,
  UC_WHY_ROUNDING,
  UC_WHY_CALLS,
  UC_WHY_VECTORIZES,
  UC_WHY_SPILLS,
  UC_WHY_MERGED,
};

/* What about a loop makes it meet a limit. */
enum uc_burden { UC_NO_BURDEN, UC_HOLDS_LOOPS, UC_MAKES_CALLS };

/* A change to the source that would help. */
enum uc_change {
  UC_NO_CHANGE,
  UC_MAKE_CONST,   /* `remedy_value` tables, of which `table` is the first. */
  UC_LIST_TRIPS,   /* The estimate is for `remedy_value` iterations. */
  UC_ADD_RESTRICT, /* So that the trip count need not be loaded again after each store. */
};

/* The estimated speed-up from which a setting is suggested for its gain. */
#define UC_WORTH_SUGGESTING 1.05

/* What stood in the way of transforming a nest: its name in a record, and in words. */
struct uc_obstacle_text {
  const char *name, *text;
};

struct uc_decision {
  enum uc_action action;
  enum uc_author author;
  enum uc_reason reason; /* Why it was kept, or its factor lowered. */
  uint64_t trips;        /* 0 if unknown. */
  unsigned factor;       /* Copies of the body, or iterations peeled. */
  unsigned fewest;       /* If not 0, the factors of merged copies range from this. */
  unsigned peeled;       /* Iterations peeled off earlier. */
  bool is_bound;         /* `trips` is an upper bound. */
  bool with_nest;        /* It went as part of an enclosing loop. */
  bool is_unmet;         /* A request was not carried out, which earns a warning. */

  const char *outcome; /* For UC_TRANSFORMED: its name in a record. */
  void (*describe)(FILE *out, unsigned value);
  unsigned value;
  const struct uc_obstacle_text *obstacle;

  unsigned vector_step;  /* Iterations per pass after the vectorizer; 1 for scalable vectors. */
  unsigned chosen_width; /* By the heuristic, where 1 keeps the vectorizer away. */
  bool is_scalar;        /* The vectorizer only interleaved it. */
  bool is_straight;      /* No loop is left of the vector code. */
  bool is_narrowed;

  enum uc_key limit;
  uint64_t reached, allowed;
  const char *measure; /* What `reached` counts. */
  enum uc_burden burden;
  bool is_over_limit; /* `limit` stops LLVM, and the reason is the heuristic's. */
  bool is_opinion;    /* The reason is only against unrolling it completely. */

  bool has_remedy;     /* Setting `remedy` to `remedy_value` changes the outcome. */
  bool needs_override; /* In a rule, it takes override_pragmas. */
  enum uc_key remedy;
  uint64_t remedy_value;
  enum uc_change change; /* In place of a setting. */
  const char *table;
  double remedy_speedup; /* What either is expected to gain, or 0. */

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

/* Whether what stopped the loop is a setting of the user's. */
static inline bool uc_meets_own_limit(const struct uc_settings *settings,
                                      const struct uc_decision *decision) {
  return (decision->reason == UC_WHY_LIMIT || decision->reason == UC_WHY_FORBIDDEN ||
          decision->is_over_limit) &&
         uc_is_set(settings, decision->limit);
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
