/* The policy's caps on the factor of one loop, and the count of copies that max_copies needs. */
#ifndef UCLANG_PASSES_REQUESTS_CAPS_H
#define UCLANG_PASSES_REQUESTS_CAPS_H

#include "passes/requests/request.h"

enum uc_shape {
  UC_SHAPE_PARTIAL,
  UC_SHAPE_WITH_REMAINDER,
  UC_SHAPE_PEELED, /* The factor counts the loop too. */
  UC_SHAPE_COMPLETE,
  UC_SHAPE_UP_TO_BOUND,
};

/* The largest factor up to `factor` that the caps allow. Caps of a rank below `rank` are ignored,
 * but for max_copies. If the result is lower, the decision blames the tightest cap. */
unsigned uc_cap(struct uc_function *function, struct uc_loop *loop,
                const struct uc_settings *settings, unsigned rank, enum uc_shape shape,
                unsigned factor, struct uc_decision *decision);

/* The same without max_copies, for callers that count the copies of a whole nest themselves. */
unsigned uc_cap_alone(struct uc_function *function, struct uc_loop *loop,
                      const struct uc_settings *settings, unsigned rank, enum uc_shape shape,
                      unsigned factor, struct uc_decision *decision);

/* The most copies that exist of any one body in the loop. */
uint64_t uc_copies(struct uc_function *function, struct uc_loop *loop);

/* To be called before the body is copied `factor` times, and with `undo` if that then fails. */
void uc_count_copies(struct uc_function *function, struct uc_loop *loop, unsigned factor,
                     bool undo);
/* Makes `copies` of one body the concern of the loop that will hold them. */
void uc_hand_up_copies(struct uc_loop *heir, uint64_t copies);

/* Declines the loop's request if it passes max_copies, and with it those around it if it only does
 * so with them. Granting the inner ones first would spend the time that the limit is there to save.
 * Returns whether it did. */
bool uc_declines_request(struct uc_function *function, struct uc_loop *loop);

#endif
