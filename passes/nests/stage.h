/* The stage that transforms loop nests, after inlining and before the unroll decision. */
#ifndef UCLANG_PASSES_NESTS_STAGE_H
#define UCLANG_PASSES_NESTS_STAGE_H

#include "passes/nests/nest.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the settings ask for any transformation of nests. */
bool uc_has_nest_request(const struct uc_settings *settings);

/* Whether the loop must keep its form until this stage has seen it. */
bool uc_awaits_nest_stage(struct uc_function *function, struct uc_loop *loop);

/* Whether some loop of the function does. */
bool uc_has_waiting_nest(struct uc_function *function);

/* Whether early unrolling is to wait for this stage, which then makes up for it. */
bool uc_defer_for_nest(struct uc_function *function, struct uc_loop *loop);

void uc_transform_nests(struct uc_function *function);

/* Jams the first loop of the nest that can be, which ends the life of every uc_loop. */
bool uc_jam_without_polly(struct uc_nest *nest, bool looks_inside);
bool uc_asks_only_for_jam(const struct uc_nest *nest, bool or_interchange);

/* Emits a remark on each request of the nest, given what uc_polly.rewrite returned. */
void uc_report_nest(const struct uc_nest *nest, enum uc_answer outcome);

/* Points out the nests that look worth a request. It changes nothing. */
void uc_hint_at_nests(struct uc_function *function);

#ifdef __cplusplus
}
#endif
#endif
