/* What the driver and the front-end plugin agree on for the sake of build tools. */
#ifndef UCLANG_DRIVER_HOOK_H
#define UCLANG_DRIVER_HOOK_H

/* The pragma that wakes the plugin in a job that only preprocesses. Alone, it asks for the policy
 * files among the dependencies. Any of the words below may follow it. */
#define UC_HOOK_PRAGMA "uclang_hook"
/* End the output with a digest of the policy and of the compiler. */
#define UC_HOOK_DIGEST "digest"
/* End the output with the target and the policy itself. */
#define UC_HOOK_EMBED "embed"
/* Leave no depfile. */
#define UC_HOOK_NO_DEPFILE "no_depfile"

/* The file name in a line marker that gives the target goes on with the triple and ">". */
#define UC_TARGET_MARKER "<uclang target "

#endif
