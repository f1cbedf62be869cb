/* What the user has asked of a loop, through clang's pragmas or through the policy. */
#ifndef UCLANG_PASSES_REQUESTS_REQUEST_H
#define UCLANG_PASSES_REQUESTS_REQUEST_H

#include "passes/remarks/decision.h"

enum uc_wish { UC_WISH_NONE, UC_WISH_OFF, UC_WISH_SOME, UC_WISH_FULL, UC_WISH_COUNT };

struct uc_request {
  enum uc_wish wish;
  unsigned count;
  bool is_hint;  /* It stands in LLVM's own metadata, which LLVM reads itself. */
  unsigned rank; /* Caps of a lower rank give way to it. */
};

struct uc_request uc_request_of(struct uc_function *function, struct uc_loop *loop,
                                const struct uc_site *site);

/* The request that settings make by themselves. */
struct uc_request uc_request_in(struct uc_function *function, const struct uc_settings *settings);

/* Whether the request is for a factor, rather than for or against unrolling at large. */
static inline bool uc_is_explicit(const struct uc_request *request) {
  return request->wish == UC_WISH_FULL || request->wish == UC_WISH_COUNT;
}

/* Drops the request of one of clang's pragmas. LLVM would warn of one that is left over, without a
 * cause and once for each copy of the loop. */
void uc_withdraw_pragma(struct uc_loop *loop);

/* Who made the request. */
enum uc_author uc_author_of(const struct uc_request *request, const struct uc_site *site);

/* Whether the loop is to be compiled as clang would, but for what the policy asks. */
bool uc_heuristic_is_set_off(struct uc_function *function, const struct uc_settings *settings);
/* Whether uclang's own judgement is on for a loop with these settings. */
bool uc_heuristic_is_asked_for(struct uc_function *function, const struct uc_settings *settings);
/* And the cost model knows the target. */
bool uc_heuristic_is_on(struct uc_function *function, const struct uc_settings *settings);

/* Whether the user has said how to vectorize the loop. */
bool uc_has_vector_hints(struct uc_loop *loop);

/* Whether the heuristic may unroll the loop, or keep it from being unrolled. */
bool uc_is_open(struct uc_function *function, struct uc_loop *loop, const struct uc_site *site);

/* Whether size counts for more than speed in this loop. */
bool uc_is_cold(struct uc_function *function, struct uc_loop *loop);

#endif
