/* What /proc tells of the processes that started this one. */
#include "driver/process.h"
#include "common/options.h"
#include "common/response.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *open_entry(pid_t process, const char *name) {
  char *path = uc_format("/proc/%d/%s", process, name);
  FILE *file = fopen(path, "re");
  free(path);
  return file;
}

bool uc_process_link_is(pid_t process, const char *link, const char *prefix) {
  char *path = uc_format("/proc/%d/%s", process, link), target[PATH_MAX] = "";
  bool is_read = readlink(path, target, sizeof target - 1) > 0;
  free(path);
  return is_read && uc_after(basename(target), prefix);
}

/* 0 if it has none, or that cannot be told. */
static pid_t parent_of(pid_t process) {
  FILE *status = open_entry(process, "status");
  if (!status)
    return 0;
  const char *parent = NULL;
  char line[128];
  while (!parent && fgets(line, sizeof line, status))
    parent = uc_after(line, "PPid:");
  fclose(status);
  return parent ? (pid_t)strtol(parent, NULL, 10) : 0;
}

pid_t uc_find_ancestor(const char *prefix) {
  pid_t process = getppid();
  while (process && !uc_process_link_is(process, "exe", prefix))
    process = parent_of(process);
  return process;
}

struct uc_strings uc_process_arguments(pid_t process) {
  struct uc_strings words = {0};
  FILE *file = open_entry(process, "cmdline");
  if (!file)
    return words;
  char *word = NULL;
  for (size_t capacity = 0, index = 0; getdelim(&word, &capacity, '\0', file) > 0; index++)
    if (index)
      uc_expand_argument(uc_format("%s", word), &words);
  free(word);
  fclose(file);
  return words;
}
