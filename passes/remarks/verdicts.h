/* Collects the decisions on every copy of every loop, and at the end gives each source loop one
 * verdict. */
#ifndef UCLANG_PASSES_REMARKS_VERDICTS_H
#define UCLANG_PASSES_REMARKS_VERDICTS_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

struct uc_decision;

struct uc_verdicts *uc_verdicts_new(void);
void uc_verdicts_free(struct uc_verdicts *verdicts);

/* Announces a source loop, which gets a verdict even if no decision is ever made on it. */
void uc_verdicts_expect(struct uc_verdicts *verdicts, const struct uc_site *site);

/* Announces IR for input, where loops without metadata or a line share their function's verdict. */
void uc_verdicts_expect_ir(struct uc_verdicts *verdicts);

/* Records the fate of one copy of a loop. */
void uc_record(struct uc_function *function, const struct uc_site *site,
               const struct uc_decision *decision);

/* Stands for the trip count of a loop that was held back, which it stays in every caller. */
#define UC_ROLLED UINT64_MAX
/* Stands for it in an opinion that only names an `obstacle`. */
#define UC_AS_NEST (UINT64_MAX - 1)
/* And in one that gives the gain for which max_growth had no room. */
#define UC_AS_REFUSED (UINT64_MAX - 2)
/* And in one that only names a `change`. */
#define UC_AS_ADVICE (UINT64_MAX - 3)

/* Records why the heuristic does not unroll a loop completely, for its verdict to draw on. `trips`
 * tells the copies in one function apart: it is the exact trip count, 0 or UC_ROLLED. */
void uc_record_opinion(struct uc_function *function, const struct uc_site *site, uint64_t trips,
                       const struct uc_decision *decision);
/* The opinion on a copy that now has `trips` passes of `step` iterations each, or NULL. */
const struct uc_decision *uc_opinion(struct uc_function *function, const struct uc_site *site,
                                     uint64_t trips, unsigned step);

/* Notes that the loop is still there at the end, for the case that no stage has met it. */
void uc_record_survivor(struct uc_function *function, const struct uc_site *site,
                        bool is_optimized);

/* Records a fate that stands only if the same function records no other for the loop. */
void uc_record_default(struct uc_function *function, const struct uc_site *site,
                       const struct uc_decision *decision);

/* Adds a clause to the loop's verdict, which speaks of no one copy. The same text stands once. */
void uc_record_note(struct uc_function *function, const struct uc_site *site, const char *text);
/* The same for a clause that tells of a request that was not carried out. It earns no warning. */
void uc_record_unmet_note(struct uc_function *function, const struct uc_site *site,
                          const char *text);

/* Emits the verdicts, and a warning for each loop on which a request was not met. */
void uc_verdicts_publish(struct uc_session *session, LLVMContextRef context);

#ifdef __cplusplus
}
#endif
#endif
