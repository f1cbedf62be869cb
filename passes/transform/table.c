#include "passes/transform/table.h"

extern const struct uc_transformation uc_register_tile, uc_unroll_and_jam;
extern const struct uc_transformation uc_copy_for_trips;
extern const struct uc_transformation uc_unroll_by_period, uc_row_sums, uc_scalar_feedback;
extern const struct uc_transformation uc_ring_runs, uc_few_digits, uc_packed_fields,
    uc_unbounded_steps;
extern const struct uc_transformation uc_short_rows, uc_repeating_lanes, uc_linear_recurrence,
    uc_running_best;

const struct uc_transformation *const uc_transformations[] = {
    &uc_copy_for_trips,    /* copies/trips.c */
    &uc_register_tile,     /* jam/tile.c */
    &uc_unroll_and_jam,    /* jam/ */
    &uc_complete_unroll,   /* complete_unroll.c */
    &uc_unroll_by_period,  /* period.c */
    &uc_ring_runs,         /* steps/rings.c */
    &uc_few_digits,        /* steps/digits.c */
    &uc_keep_rolled,       /* keep_rolled.c */
    &uc_short_rows,        /* lanes/rows.c */
    &uc_row_sums,          /* row_sums.c */
    &uc_repeating_lanes,   /* lanes/repeating.c */
    &uc_linear_recurrence, /* lanes/linear.c */
    &uc_running_best,      /* lanes/best.c */
    &uc_scalar_feedback,   /* feedback.c */
    &uc_packed_fields,     /* steps/fields.c */
    &uc_unbounded_steps,   /* steps/searches.c */
    &uc_vector_width,      /* vector_width.c */
    &uc_narrow_sums,       /* narrow.c */
    &uc_interleave,        /* vector_width.c */
    NULL,
};
