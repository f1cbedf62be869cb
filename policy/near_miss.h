/* Recognizes a pragma that is meant to steer unrolling, but that no compiler here understands. */
#ifndef UCLANG_POLICY_NEAR_MISS_H
#define UCLANG_POLICY_NEAR_MISS_H

#include "policy/values.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `text` follows "#pragma", up to a newline or NUL. Returns what should follow it instead, or "" if
 * the pragma is understood as it is, or is about something else. */
struct uc_text uc_pragma_correction(const char *text);

#ifdef __cplusplus
}
#endif
#endif
