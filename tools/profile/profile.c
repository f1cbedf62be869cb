/* Opens each program or library in which a sample falls. */
#include "tools/profile/profile.h"
#include <math.h>
#include <string.h>

/* In seconds. */
static const double sampling_period = 250e-6;

struct sampled_file {
  char *path;
  struct uc_image *image; /* NULL unless it is ELF. */
};

struct collection {
  UC_LIST(struct sampled_file) files;
  UC_LIST(struct uc_hit) hits;
  size_t samples;
};

static const struct uc_image *image_of(struct collection *collection, const char *path) {
  UC_EACH(file, collection->files) {
    if (!strcmp(file->path, path))
      return file->image;
  }
  struct uc_image *image = uc_open_image(path);
  UC_APPEND(collection->files, (struct sampled_file){uc_format("%s", path), image});
  return image;
}

static void take_sample(void *context, const char *file, uint64_t offset) {
  struct collection *collection = context;
  const struct uc_image *image = image_of(collection, file);
  uint64_t address = image ? uc_address_at(image, offset) : 0;
  collection->samples++;
  if (address)
    UC_APPEND(collection->hits, (struct uc_hit){image, address});
}

struct uc_shares uc_profile_command(const char *line, const struct uc_records *records,
                                    struct uc_ending *ending) {
  struct collection collection = {0};
  *ending = uc_execute(&(struct uc_command){.line = line,
                                            .timeout = INFINITY,
                                            .deadline = INFINITY,
                                            .period = sampling_period,
                                            .take_sample = take_sample,
                                            .context = &collection});
  struct uc_shares shares =
      uc_share_out((const struct uc_source_loop *const *)records->loops, records->loop_count,
                   collection.hits.at, collection.hits.count, collection.samples);
  UC_EACH(file, collection.files) {
    free(file->path);
    uc_close_image(file->image);
  }
  free(collection.files.at);
  free(collection.hits.at);
  return shares;
}
