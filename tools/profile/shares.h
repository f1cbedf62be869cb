/* Turns samples into the share of the time that each source loop takes. */
#ifndef UCLANG_TOOLS_PROFILE_SHARES_H
#define UCLANG_TOOLS_PROFILE_SHARES_H

#include "policy/values.h"
#include "tools/profile/image.h"
#include "tools/records/records.h"

struct uc_hit {
  const struct uc_image *image;
  uint64_t address;
};

/* Time in one loop whose function is inlined into another loop. Both are indices. */
struct uc_call {
  size_t inner, outer;
  double share;
};

struct uc_shares {
  double *of_loop; /* Of all samples, for each loop, without the loops inside it. */
  UC_LIST(struct uc_call) calls;
  size_t samples;
  size_t with_line; /* The samples that have a source line. Code without line tables has none. */
};

/* `loops` are ordered by file and line, as in uc_records. `hits`, which this sorts, are those of
 * the `samples` that fell in a known image. */
struct uc_shares uc_share_out(const struct uc_source_loop *const *loops, size_t loop_count,
                              struct uc_hit *hits, size_t hit_count, size_t samples);
void uc_free_shares(struct uc_shares *shares);

/* "run" for "dsp::Fir<4>::run". Line tables know an inlined function by no more than this. */
struct uc_text uc_short_name(const char *name);

#endif
