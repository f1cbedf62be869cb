/* What /proc tells of the processes that started this one. */
#ifndef UCLANG_DRIVER_PROCESS_H
#define UCLANG_DRIVER_PROCESS_H

#include "common/support.h"
#include <stdbool.h>
#include <sys/types.h>

/* Whether a link such as /proc/PROCESS/exe leads to a file whose name starts with `prefix`. */
bool uc_process_link_is(pid_t process, const char *link, const char *prefix);

/* The nearest ancestor whose program's name starts with `prefix`, or 0. */
pid_t uc_find_ancestor(const char *prefix);

/* The arguments of a process after its name, with response files expanded. */
struct uc_strings uc_process_arguments(pid_t process);

#endif
