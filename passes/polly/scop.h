/* What the C code needs from Polly: its model of a nest as isl objects, and code for a schedule.
 * The caller frees the isl objects that these functions return. */
#ifndef UCLANG_PASSES_POLLY_SCOP_H
#define UCLANG_PASSES_POLLY_SCOP_H

#include "passes/nests/nest.h"
#include <isl/id.h>
#include <isl/map.h>
#include <isl/schedule.h>

#ifdef __cplusplus
extern "C" {
#endif

bool uc_can_span(struct uc_function *function, struct uc_loop *first, struct uc_loop *last);

/* Polly's model of the nest, or NULL with an `obstacle`. With `by_store`, every store ends a
 * statement; otherwise code that shares a value stays together. */
struct uc_scop *uc_scop_new(struct uc_nest *nest, bool by_store, enum uc_answer *obstacle);
void uc_scop_free(struct uc_scop *scop);

/* The order as written. */
isl_schedule *uc_scop_schedule(struct uc_scop *scop);
/* Which instances of statements must precede which. NULL past Polly's budget for finding out. */
isl_union_map *uc_scop_dependences(struct uc_scop *scop);
/* Leaves these values of the parameters to the original code. */
void uc_scop_exclude(struct uc_scop *scop, isl_set *parameters);
/* The values of the parameters for which the new code may run. */
isl_set *uc_scop_context(struct uc_scop *scop);

/* A statement is named by the set of its instances, which has a dimension for each loop. */
struct uc_loop *uc_statement_loop(isl_set *instances, unsigned dimension);
/* The elements that each instance reads or writes in one access to an array; NULL past the last. */
isl_map *uc_statement_access(isl_set *instances, size_t index, bool *is_write);

/* A mark that gives the loop below it the metadata that `model` has now. `model` then gets back
 * what it had when the nest was modelled. */
isl_id *uc_scop_mark(struct uc_scop *scop, struct uc_loop *model);

/* Prepares code for the schedule, which it takes. Returns false if isl fails or runs out. */
bool uc_scop_prepare(struct uc_scop *scop, isl_schedule *schedule);
/* Puts that code beside the original. Returns false if the original will always run. */
bool uc_scop_emit(struct uc_scop *scop, bool *is_checked);

#ifdef __cplusplus
}
#endif
#endif
