/* What one build produced, kept so that it can be put back in the user's tree. */
#ifndef UCLANG_TOOLS_TUNE_BUILDS_VARIANT_H
#define UCLANG_TOOLS_TUNE_BUILDS_VARIANT_H

#include "tools/profile/image.h"
#include "tools/tune/core/tuner.h"
#include <time.h>

struct uc_product {
  char *copy; /* NULL if this build did not make it. */
  uint64_t hash;
  struct timespec modified;
  struct uc_image *image; /* NULL unless it is ELF. */
  bool is_borrowed;       /* The copy and the image are the baseline's. */
};

struct uc_code {
  uint64_t fingerprint;
  int64_t size;
};

struct uc_variant {
  struct uc_product *products; /* As in uc_tuner.products. */
  struct uc_code whole, groups[UC_MOST_GROUPS];
  uint64_t code_hash; /* Of its instructions alone. */
  double seconds;     /* Of its latest run. */
  bool is_checked;
};

/* Keeps what is in the tree now. */
struct uc_variant *uc_capture_variant(struct uc_tuner *tuner);

/* Finds the code of each group in the variant. */
void uc_locate_groups(const struct uc_tuner *tuner, struct uc_variant *variant);

/* The most bytes by which the code may grow. */
double uc_allowed_growth(const struct uc_tuner *tuner);

/* Frees the variant, unless it is the baseline or a group's incumbent. */
void uc_release_variant(const struct uc_tuner *tuner, struct uc_variant *variant);

/* Puts the variant in the tree. */
void uc_install(struct uc_tuner *tuner, const struct uc_variant *variant);

/* Puts the baseline in the tree, whichever build is there, and dates it so that make builds it
 * anew. */
void uc_restore_tree(const struct uc_tuner *tuner);

#endif
