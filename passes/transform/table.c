#include "passes/transform/table.h"

extern const struct uc_transformation uc_unroll_and_jam;
extern const struct uc_transformation uc_copy_for_trips;
extern const struct uc_transformation uc_unroll_by_period;

const struct uc_transformation *const uc_transformations[] = {
    &uc_copy_for_trips,   /* copies/trips.c */
    &uc_unroll_and_jam,   /* jam/ */
    &uc_complete_unroll,  /* complete_unroll.c */
    &uc_unroll_by_period, /* period.c */
    &uc_keep_rolled,      /* keep_rolled.c */
    &uc_vector_width,     /* vector_width.c */
    &uc_narrow_sums,      /* narrow.c */
    &uc_interleave,       /* vector_width.c */
    NULL,
};
