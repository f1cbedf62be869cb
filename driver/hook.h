/* The pragma by which the driver wakes the front-end plugin in a job that only preprocesses. */
#ifndef UCLANG_DRIVER_HOOK_H
#define UCLANG_DRIVER_HOOK_H

/* Alone, it asks for the policy files among the dependencies. */
#define UC_HOOK_PRAGMA "uclang_hook"
/* Followed by this word, it also asks for the policy itself at the end of the output. */
#define UC_HOOK_PARCEL "parcel"

#endif
