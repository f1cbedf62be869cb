/* A session's claims on max_growth. */
#ifndef UCLANG_PASSES_GROWTH_LEDGER_H
#define UCLANG_PASSES_GROWTH_LEDGER_H

#include "passes/bridge.h"

enum uc_granting { UC_GRANT_ALL, UC_GRANT_LISTED, UC_WITHOUT_HEURISTIC };

struct uc_claims {
  struct uc_pool *pool;
  struct uc_setting limit;
  enum uc_granting mode;
  unsigned rehearsal; /* Counts the compiles of the module. */
  struct uc_claim *first, **last;
};

static inline void uc_claims_free(struct uc_claims *claims) {
  if (claims)
    uc_pool_free(claims->pool);
}

#endif
