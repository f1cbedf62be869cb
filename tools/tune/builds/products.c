/* That a file changed during a build proves nothing: it may be the user's own work. A product is
 * what uclang was seen to write, what --product names, or a program, library or object that holds
 * code from one of the tuner's builds. The driver marks that code, and linkers and archivers pass
 * the mark on. */
#include "tools/tune/builds/products.h"
#include "common/jobs.h"
#include "policy/paths.h"
#include "tools/common/cli.h"
#include "tools/tune/core/files.h"
#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_binary(const char *path) {
  char start[SARMAG] = {0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return false;
  bool is_read = read(descriptor, start, sizeof start) > 0;
  close(descriptor);
  return is_read && (!memcmp(start, ELFMAG, SELFMAG) || !memcmp(start, ARMAG, SARMAG));
}

static bool is_marked(const struct uc_tuner *tuner, const char *path) {
  struct uc_file file;
  if (!is_binary(path) || uc_load_file(path, SIZE_MAX, &file))
    return false;
  char *mark = uc_format(UC_CODE_MARK "%s/" UC_JOBS_NAME, tuner->scratch);
  bool is_found = memmem(file.bytes, file.size, mark, strlen(mark)) != NULL;
  free(mark);
  free(file.bytes);
  return is_found;
}

bool uc_may_replace(const struct uc_tuner *tuner, const char *path) {
  struct stat status;
  return uc_contains(&tuner->declared_products, path) || lstat(path, &status) != 0 ||
         (S_ISREG(status.st_mode) && is_marked(tuner, path));
}

static bool was_written(const struct stat *status, struct timespec start) {
  struct timespec time = status->st_ctim;
  return S_ISREG(status->st_mode) &&
         (time.tv_sec != start.tv_sec ? time.tv_sec > start.tv_sec : time.tv_nsec > start.tv_nsec);
}

/* Returns false if the build did not write the file. */
static bool declare(struct uc_tuner *tuner, const char *name, struct timespec start) {
  struct stat status;
  if (stat(name, &status) != 0 || !was_written(&status, start))
    return false;
  uc_push_once(&tuner->declared_products, uc_real_path(&tuner->pool, name));
  return true;
}

static bool looks_runnable(const FTSENT *entry) {
  return fnmatch("*.@(bin|hex|ihex|srec|uf2)", entry->fts_name, FNM_EXTMATCH) == 0 ||
         (entry->fts_statp->st_mode & S_IXUSR && is_binary(entry->fts_path));
}

static void add_marked_files(struct uc_tuner *tuner, struct timespec start) {
  char *roots[] = {(char *)tuner->directory, NULL};
  FTS *tree = uc_allocated(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL));
  for (FTSENT *entry; (entry = fts_read(tree));) {
    const char *path = entry->fts_path;
    if (!strcmp(entry->fts_name, ".git") || !strcmp(path, tuner->scratch))
      fts_set(tree, entry, FTS_SKIP);
    if (entry->fts_info != FTS_F || !was_written(entry->fts_statp, start) ||
        uc_contains(&tuner->declared_products, path))
      continue;
    if (is_marked(tuner, path))
      uc_push(&tuner->products, uc_arena_copy(&tuner->pool, path));
    else if (looks_runnable(entry))
      uc_say("warning: %s changed during the build, but shows no sign of coming from uclang, so it "
             "is left alone; if the build makes it for --run, name it with --product",
             uc_relative_path(&tuner->pool, tuner->directory, path));
  }
  fts_close(tree);
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void uc_find_products(struct uc_tuner *tuner, const struct uc_jobs *jobs, struct timespec start) {
  struct uc_strings *products = &tuner->products;
  UC_EACH(job, *jobs) {
    if (job->output)
      declare(tuner, job->output, start);
  }
  for (size_t i = 0; i < tuner->options.products.count; i++)
    if (!declare(tuner, tuner->options.products.at[i], start))
      uc_fatal("--product names %s, but the build did not write such a file",
               tuner->options.products.at[i]);
  for (size_t i = 0; i < tuner->declared_products.count; i++)
    uc_push(products, tuner->declared_products.at[i]);
  add_marked_files(tuner, start);
  if (!products->count)
    uc_fatal("the build left no program or object; name what --run uses with --product");
  uc_sort((void *)products->at, products->count, sizeof *products->at, by_text);
  tuner->in_tree = uc_arena_take(&tuner->pool, products->count * sizeof *tuner->in_tree);
}

ptrdiff_t uc_product_number(const struct uc_tuner *tuner, const char *path) {
  const char **found = (const char **)bsearch((const void *)&path, (const void *)tuner->products.at,
                                              tuner->products.count, sizeof path, by_text);
  return found ? found - tuner->products.at : -1;
}
