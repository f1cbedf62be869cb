/* Reads the arguments of a compile. */
#include "common/jobs.h"
#include "common/options.h"
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char source_names[] = "*.@([cCimM]|cc|cp|c[px+][px+]?(m)|CPP|ii|mm|ll|bc)";

/* Options that make something other than an object, or more files, or may hide one that does. */
static const char other_outputs[] =
    "-@(|E|S|M|MM|MJ*|###|fsyntax-only|-output*|-precompile|-analyze|W[ap],*|Xclang|Xpreprocessor|"
    "Xassembler|"
    "gsplit-dwarf*|?(-)coverage|ftest-coverage|?(-)save-temps*|?(-)save-stats*|fstack-usage|"
    "ftime-trace*|?(-)serialize-diagnostics|fmodule*|fthin-link-bitcode*|-write-*dependencies)";

static bool matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static char *with_extension(const char *path, const char *extension) {
  const char *dot = strrchr(basename(path), '.');
  return uc_format("%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, extension);
}

struct uc_job_arguments uc_read_job_arguments(const char *const *words, size_t count) {
  struct uc_job_arguments job = {0};
  const char *output = NULL, *depfile = NULL;
  bool has_language = false, compiles = false, has_depfile = false, has_others = false;
  for (size_t i = 0; i < count; i++) {
    const char *word = words[i], *joined;
    i += uc_value_count(word);
    const char *value = i < count ? words[i] : "";
    if ((joined = uc_after(word, "-o")))
      output = *joined ? joined : value;
    else if ((joined = uc_after(word, "-MF")))
      depfile = *joined ? joined : value;
    else if ((joined = uc_after(word, "-x")))
      has_language = strcmp(*joined ? joined : value, "none") != 0;
    else if (*word != '-' && (has_language || matches(source_names, word)))
      uc_push(&job.sources, word);
    compiles |= !strcmp(word, "-c");
    job.names_cpu |= matches("-m@(arch|cpu)=*", word);
    has_depfile |= matches("-M?(M)D", word);
    has_others |= matches(other_outputs, word);
  }
  job.is_plain_compile = compiles && !has_others && job.sources.count == 1;
  if (output)
    job.output = uc_format("%s", output);
  else if (job.is_plain_compile)
    job.output = with_extension(basename(job.sources.at[0]), ".o");
  if (has_depfile && job.output)
    job.depfile = depfile ? uc_format("%s", depfile) : with_extension(job.output, ".d");
  return job;
}

void uc_free_job_arguments(struct uc_job_arguments *job) {
  free((void *)job->sources.at);
  free(job->output);
  free(job->depfile);
}
