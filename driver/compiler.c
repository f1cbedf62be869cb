/* The plugins work only in a clang that uses the very library they are linked to. The name of that
 * library, which holds the version, is found in the program far sooner than clang could be asked.
 */
#include "driver/compiler.h"
#include "common/support.h"
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define ADVICE "install clang " UCLANG_LLVM_MAJOR " there, or build uclang again"

static _Noreturn void cannot_run(void) {
  uc_fatal("cannot run %s, the clang that uclang was built for: %s; " ADVICE, UC_CLANG,
           strerror(errno));
}

static bool names_our_library(void) {
  struct stat status;
  int program = open(UC_CLANG, O_RDONLY | O_CLOEXEC);
  if (program < 0 || fstat(program, &status) != 0)
    cannot_run();
  size_t size = (size_t)status.st_size;
  const void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, program, 0);
  close(program);
  return bytes != MAP_FAILED &&
         memmem(bytes, size, UCLANG_CLANG_SONAME, sizeof UCLANG_CLANG_SONAME);
}

/* In an instrumented build, clang has to start with the runtime that the plugins call. */
static void preload_sanitizers(void) {
#ifdef UCLANG_SANITIZER_RUNTIME
  setenv("LD_PRELOAD", UCLANG_SANITIZER_RUNTIME, 1);
  setenv("ASAN_OPTIONS", UCLANG_SANITIZER_OPTIONS, 0);
#endif
}

void uc_exec_clang(const char *const *arguments) {
  if (!names_our_library())
    uc_fatal("%s is not the clang that uclang was built for, which uses %s; " ADVICE, UC_CLANG,
             UCLANG_CLANG_SONAME);
  preload_sanitizers();
  execv(UC_CLANG, (char *const *)arguments);
  cannot_run();
}
