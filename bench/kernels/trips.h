/* Lets the harness shorten a nest's loops. A kernel wraps the two counts that it passes in. */
#ifndef TRIPS_H
#define TRIPS_H

/* 0 leaves the count alone. Weak, so that a kernel also links with a harness that sets neither. */
__attribute__((weak)) int forced_outer_trips, forced_inner_trips;

static inline int outer_trips(int usual) { return forced_outer_trips ? forced_outer_trips : usual; }
static inline int inner_trips(int usual) { return forced_inner_trips ? forced_inner_trips : usual; }

#endif
