/* Copies of the products, and what their code is like. */
#include "tools/tune/builds/variant.h"
#include "common/hash.h"
#include "tools/tune/builds/fingerprint.h"
#include "tools/tune/builds/products.h"
#include "tools/tune/core/files.h"
#include "tools/tune/core/groups.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* 1980. Some tools take a time of 0 for a missing file. */
enum { LONG_AGO = 315532800 };

static struct uc_product capture_product(const struct uc_tuner *tuner, size_t number) {
  const char *path = tuner->products.at[number];
  struct uc_product product = {0};
  struct stat status;
  if (stat(path, &status) != 0)
    return product;
  uint64_t hash = uc_hash_file(path);
  if (tuner->baseline && tuner->baseline->products[number].hash == hash) {
    product = tuner->baseline->products[number];
    product.is_borrowed = true;
  } else {
    product.hash = hash;
    product.copy = uc_format("%s/build%u-%zu", tuner->scratch, tuner->builds, number);
    uc_copy_file(path, product.copy);
    product.image = uc_open_image(product.copy);
  }
  product.modified = status.st_mtim;
  return product;
}

/* What is linked speaks for the objects in it, and ELF for whatever was made from it. */
static int rank_of(const struct uc_product *product) {
  return product->image ? 1 + product->image->is_linked : 0;
}

static void measure_code(const struct uc_tuner *tuner, struct uc_variant *variant) {
  const struct uc_product *products = variant->products;
  int rank = 0;
  for (size_t i = 0; i < tuner->products.count; i++)
    rank = rank_of(&products[i]) > rank ? rank_of(&products[i]) : rank;
  for (size_t i = 0; i < tuner->products.count; i++) {
    const struct uc_image *image = products[i].image;
    /* An object counts here too, as --run may link or load it. */
    if (image || !rank)
      variant->whole.fingerprint =
          uc_hash_number(variant->whole.fingerprint, image ? image->hash : products[i].hash);
    if (image && rank_of(&products[i]) == rank) {
      variant->whole.size += (int64_t)image->code_size;
      variant->code_hash = uc_hash_number(variant->code_hash, image->code_hash);
    }
  }
}

struct uc_variant *uc_capture_variant(struct uc_tuner *tuner) {
  struct uc_variant *variant = uc_allocated(calloc(1, sizeof *variant));
  variant->products = uc_allocated(calloc(tuner->products.count, sizeof *variant->products));
  for (size_t i = 0; i < tuner->products.count; i++) {
    variant->products[i] = capture_product(tuner, i);
    tuner->in_tree[i] = variant->products[i].hash;
  }
  measure_code(tuner, variant);
  uc_locate_groups(tuner, variant);
  return variant;
}

static void locate_in_image(const struct uc_tuner *tuner, struct uc_image *image,
                            struct uc_code groups[UC_MOST_GROUPS]) {
  uint64_t covered[UC_MOST_GROUPS] = {0};
  UC_EACH(scope, image->scopes) {
    scope->group = uc_group_of_scope(tuner, scope);
    if (scope->group == UC_NO_GROUP || scope->high <= covered[scope->group])
      continue;
    covered[scope->group] = scope->high;
    struct uc_code *code = &groups[scope->group];
    code->fingerprint = uc_fingerprint(code->fingerprint, image, scope);
    code->size += (int64_t)(scope->high - scope->low);
  }
}

void uc_locate_groups(const struct uc_tuner *tuner, struct uc_variant *variant) {
  memset(variant->groups, 0, sizeof variant->groups);
  for (size_t i = 0; i < tuner->products.count && tuner->timing != UC_AS_A_WHOLE; i++)
    if (variant->products[i].image)
      locate_in_image(tuner, variant->products[i].image, variant->groups);
  for (size_t i = 0; i < tuner->group_count; i++)
    if (!variant->groups[i].size)
      variant->groups[i] = variant->whole;
}

double uc_allowed_growth(const struct uc_tuner *tuner) {
  double fraction = tuner->options.max_growth;
  return isinf(fraction) ? fraction : fraction * (double)tuner->baseline->whole.size;
}

void uc_release_variant(const struct uc_tuner *tuner, struct uc_variant *variant) {
  if (!variant || variant == tuner->baseline)
    return;
  for (size_t i = 0; i < tuner->group_count; i++)
    if (tuner->groups[i].incumbent == variant)
      return;
  for (size_t i = 0; i < tuner->products.count; i++) {
    struct uc_product *product = &variant->products[i];
    if (product->copy && !product->is_borrowed) {
      uc_close_image(product->image);
      unlink(product->copy);
      free(product->copy);
    }
  }
  free(variant->products);
  free(variant);
}

static void put_product(const struct uc_tuner *tuner, const struct uc_variant *variant,
                        size_t number, bool is_there, struct timespec modified) {
  const char *path = tuner->products.at[number], *copy = variant->products[number].copy;
  struct stat status;
  is_there &= stat(path, &status) == 0;
  if (!copy || (is_there && !memcmp(&status.st_mtim, &modified, sizeof modified)) ||
      !uc_may_replace(tuner, path))
    return;
  if (!is_there) {
    uc_make_parents(path); /* A failed build may have removed them. */
    uc_copy_file(copy, path);
  }
  if (utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, modified}, 0) != 0)
    uc_fatal("cannot set the time of %s: %s", path, strerror(errno));
}

/* With the times of its own build, a variant looks up to date to a --run that calls make. */
void uc_install(struct uc_tuner *tuner, const struct uc_variant *variant) {
  for (size_t i = 0; i < tuner->products.count; i++) {
    const struct uc_product *product = &variant->products[i];
    put_product(tuner, variant, i, tuner->in_tree[i] == product->hash, product->modified);
    tuner->in_tree[i] = product->hash;
  }
}

void uc_restore_tree(const struct uc_tuner *tuner) {
  for (size_t i = 0; i < tuner->products.count; i++) {
    uc_remove_temporary(tuner->products.at[i]);
    put_product(tuner, tuner->baseline, i, false, (struct timespec){.tv_sec = LONG_AGO});
  }
}
