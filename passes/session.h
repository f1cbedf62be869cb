/* The state of one run of the optimizer over one module. */
#ifndef UCLANG_PASSES_SESSION_H
#define UCLANG_PASSES_SESSION_H

#include <stdbool.h>
#include <stdint.h>

struct uc_session {
  unsigned level;         /* 1 to 3; -Os and -Oz count as 2. */
  bool forced_only;       /* clang unrolls only on request: -O1 or -fno-unroll-loops. */
  bool vectorizes;        /* The loop vectorizer is on. */
  bool explaining;        /* Somebody reads the remarks. */
  bool in_trial;          /* The module is a scratch copy. */
  bool in_rehearsal;      /* It is a copy of all of the real one: see growth/allot.c. */
  bool for_link;          /* The module will be optimized again at link time. */
  bool nests_wait;        /* Some loop has a request for the nest stage, which is still to come. */
  bool has_ended;         /* The stamps are gone. Passes still follow for a fat LTO object. */
  uint64_t budget, spent; /* See planner/budget.h. */
  struct uc_verdicts *verdicts;
  struct uc_claims *claims; /* NULL unless max_growth is set. */
};

#endif
