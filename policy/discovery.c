/* Finds the uclang.cfg that applies in a directory, passing over any that a stranger may have left
 * there. */
#include "policy/discovery.h"
#include "policy/paths.h"
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct uc_discovery uc_start_discovery(struct uc_arena *pool, const char *source) {
  struct stat status;
  bool exists = source && stat(source, &status) == 0;
  return (struct uc_discovery){.pool = pool, .source_owner = exists ? status.st_uid : geteuid()};
}

static bool is_trusted(const struct uc_discovery *discovery, uid_t owner) {
  return owner == 0 || owner == geteuid() || owner == discovery->source_owner;
}

static bool is_world_writable(const char *directory) {
  struct stat status;
  return stat(directory, &status) == 0 && status.st_mode & S_IWOTH;
}

static void warn_of(struct uc_discovery *discovery, const char *path) {
  static const char cause[] = ": it belongs to another user, and anyone can write to its directory";
  struct uc_warning *warning = uc_arena_take(discovery->pool, sizeof *warning);
  char *text = uc_arena_take(discovery->pool, strlen("ignoring ") + strlen(path) + sizeof cause);
  stpcpy(stpcpy(stpcpy(text, "ignoring "), path), cause);
  *warning = (struct uc_warning){text, discovery->warnings};
  discovery->warnings = warning;
}

/* In a real directory or above it. A symlink goes by its own owner, who chose where it leads. A
 * broken one counts, so that it is reported rather than passed over. */
static const char *find_nearest(struct uc_discovery *discovery, char *directory) {
  do {
    const char *path = uc_join_path(discovery->pool, directory, UC_POLICY_NAME);
    struct stat status;
    if (lstat(path, &status) != 0)
      continue;
    if (is_trusted(discovery, status.st_uid) || !is_world_writable(directory))
      return path;
    warn_of(discovery, path);
  } while (uc_go_up(directory));
  return NULL;
}

const char *uc_discover_first(struct uc_discovery *discovery, const char *source,
                              const char *named) {
  if (named && *named)
    return strcmp(named, "none") ? named : NULL;
  char *directory = uc_real_path(discovery->pool, source ? source : ".");
  if (source)
    uc_go_up(directory);
  return find_nearest(discovery, directory);
}

/* A file of another name, such as fast.cfg, inherits the uclang.cfg beside it. */
const char *uc_discover_inherited(struct uc_discovery *discovery, const struct uc_document *file) {
  char *directory = uc_arena_copy(discovery->pool, file->directory);
  const char *slash = strrchr(file->path, '/');
  if (!strcmp(slash ? slash + 1 : file->path, UC_POLICY_NAME) && !uc_go_up(directory))
    return NULL;
  return find_nearest(discovery, directory);
}

const char *uc_find_policy(struct uc_arena *pool, const char *source, const char *named) {
  struct uc_discovery discovery = uc_start_discovery(pool, source);
  return uc_discover_first(&discovery, source, named);
}
