/* The working directory. */
#include "tools/common/directory.h"
#include "common/options.h"
#include "common/support.h"
#include "policy/paths.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *uc_short_path(const char *path) {
  char directory[PATH_MAX];
  const char *rest = getcwd(directory, sizeof directory) ? uc_after(path, directory) : NULL;
  return rest && *rest == '/' ? rest + 1 : path;
}

const char *uc_entry_path(struct uc_arena *pool, const char *path) {
  return uc_join_path(pool, uc_real_path(pool, dirname(uc_arena_copy(pool, path))),
                      basename(uc_arena_copy(pool, path)));
}

int uc_enter_directory(const char *path) {
  int home = open(".", O_PATH | O_CLOEXEC);
  if (home < 0)
    uc_fatal("cannot open the working directory: %s", strerror(errno));
  if (chdir(path) == 0)
    return home;
  int cause = errno;
  close(home);
  errno = cause;
  return -1;
}

void uc_leave_directory(int home) {
  if (fchdir(home) != 0)
    uc_fatal("cannot return to the working directory: %s", strerror(errno));
  close(home);
}
