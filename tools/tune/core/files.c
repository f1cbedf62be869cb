/* Whole files. */
#include "tools/tune/core/files.h"
#include "common/hash.h"
#include "policy/paths.h"
#include "tools/common/list.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { OPEN_DIRECTORIES = 16, SHOWN_LOG_BYTES = 2000, LARGEST_ACL = 4096 };

struct uc_file uc_read_file(const char *path) {
  struct uc_file file;
  const char *failure = uc_load_file(path, SIZE_MAX, &file);
  if (failure)
    uc_fatal("cannot read %s: %s", path, failure);
  return file;
}

bool uc_is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

uint64_t uc_hash_file(const char *path) {
  struct uc_file file = uc_read_file(path);
  uint64_t hash = uc_hash(0, file.bytes, file.size);
  free(file.bytes);
  return hash;
}

static bool copy_permissions(const char *model, int descriptor) {
  static const char acl_name[] = "system.posix_acl_access";
  struct stat status;
  if (stat(model, &status) != 0) {
    mode_t mask = umask(0);
    umask(mask);
    return fchmod(descriptor, DEFFILEMODE & ~mask) == 0;
  }
  /* Only root can give a file away. Others keep its group, if they are in it. */
  if (fchown(descriptor, status.st_uid, status.st_gid) != 0 &&
      fchown(descriptor, (uid_t)-1, status.st_gid) != 0)
    status.st_mode &= ~(mode_t)(S_ISUID | S_ISGID);
  char acl[LARGEST_ACL];
  ssize_t acl_size = getxattr(model, acl_name, acl, sizeof acl);
  return fchmod(descriptor, status.st_mode & ALLPERMS) == 0 &&
         (acl_size <= 0 || fsetxattr(descriptor, acl_name, acl, (size_t)acl_size, 0) == 0);
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
  for (ssize_t count; size; bytes += count, size -= (size_t)count)
    if ((count = write(descriptor, bytes, size)) < 0)
      return false;
  return true;
}

/* The name is fixed, so that the guard or the next run can find what a kill has left. */
static char *temporary_for(const char *real_path) {
  return uc_format("%s.uclang-tune~", real_path);
}

void uc_remove_temporary(const char *path) {
  struct uc_arena pool = {0};
  char *temporary = temporary_for(uc_real_path(&pool, path));
  unlink(temporary);
  free(temporary);
  uc_arena_free(&pool);
}

static void put(const char *path, const char *bytes, size_t size, const char *model,
                bool is_precious) {
  char *temporary = temporary_for(path);
  unlink(temporary);
  int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0 || !write_all(descriptor, bytes, size) ||
      !copy_permissions(model, descriptor) || (is_precious && fsync(descriptor) != 0) ||
      close(descriptor) != 0 || rename(temporary, path) != 0) {
    int cause = errno;
    if (descriptor >= 0)
      unlink(temporary);
    uc_fatal("cannot write %s: %s", path, strerror(cause));
  }
  free(temporary);
}

void uc_replace_file(const char *path, const char *bytes, size_t size) {
  struct uc_arena pool = {0};
  path = uc_real_path(&pool, path);
  put(path, bytes, size, path, true);
  uc_arena_free(&pool);
}

void uc_write_scratch_file(const char *path, const void *bytes, size_t size) {
  put(path, bytes, size, path, false);
}

void uc_copy_file(const char *from, const char *to) {
  struct uc_file file = uc_read_file(from);
  put(to, file.bytes, file.size, from, false);
  free(file.bytes);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

void uc_remove_directory(const char *path) {
  if (nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
    uc_fatal("cannot remove %s: %s", path, strerror(errno));
}

void uc_empty_directory(const char *path) {
  uc_remove_directory(path);
  if (mkdir(path, ACCESSPERMS) != 0)
    uc_fatal("cannot create %s: %s", path, strerror(errno));
}

void uc_make_parents(const char *path) {
  char *parent = uc_format("%s", path);
  if (uc_go_up(parent) && access(parent, F_OK) != 0) {
    uc_make_parents(parent);
    mkdir(parent, ACCESSPERMS);
  }
  free(parent);
}

void uc_show_log(const char *path) {
  struct uc_file log = uc_read_file(path);
  const char *start = log.bytes;
  if (log.size > SHOWN_LOG_BYTES) {
    start += log.size - SHOWN_LOG_BYTES;
    start += strcspn(start, "\n");
    start += *start == '\n';
  }
  fprintf(stderr, "%s%s", start, *start && log.bytes[log.size - 1] != '\n' ? "\n" : "");
  free(log.bytes);
}
