/* A parcel is a series of fields, each ended by NUL: the version of uclang, and then
 *
 *   "policy" path directory text    for each policy file, nearest first
 *   "file" name path                for each file that a glob can match
 *
 * Directories and paths are real ones in which PROJECT stands for the top of the project. */
#include "policy/parcel.h"
#include "policy/paths.h"
#include "policy/rules.h"
#include "policy/values.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROJECT "/project"
#define BUILD "uclang " UCLANG_VERSION " for LLVM " UCLANG_LLVM_MAJOR

const char *uc_policy_dependency(struct uc_policy *policy, size_t index, const char *source) {
  const char *path = uc_policy_file(policy, index);
  if (!path || path[0] != '/' || source[0] == '/')
    return path;
  return uc_relative_path(&policy->pool, uc_real_path(&policy->pool, "."), path);
}

/* What follows the directory `top` in a real path, or NULL if the path lies outside it. */
static const char *below(const char *top, const char *path) {
  size_t length = strcmp(top, "/") ? strlen(top) : 0;
  if (strncmp(top, path, length) != 0 || (path[length] && path[length] != '/'))
    return NULL;
  return strcmp(path, "/") ? path + length : "";
}

static bool has_glob_leading_up(const struct uc_policy *policy) {
  for (size_t i = 0; i < policy->rule_count; i++)
    for (unsigned j = 0; j < policy->rules[i]->choice_count; j++) {
      const struct uc_choice *choice = &policy->rules[i]->choices[j];
      if (choice->selector == UC_SELECT_FILE && strstr(choice->text, ".."))
        return true;
    }
  return false;
}

/* A directory that holds every policy file and all that their globs can match. */
static const char *project_top(struct uc_policy *policy) {
  if (has_glob_leading_up(policy))
    return "/";
  char *top = uc_arena_copy(&policy->pool, policy->files->directory);
  for (const struct uc_document *file = policy->files; file; file = file->outer)
    while (!below(top, file->directory))
      uc_go_up(top);
  return top;
}

static void put(FILE *parcel, const char *prefix, const char *field) {
  fprintf(parcel, "%s%s%c", prefix, field, '\0');
}

static void put_contents(FILE *parcel, struct uc_policy *policy, const char *source,
                         const char *const *files, size_t file_count) {
  const char *top = project_top(policy);
  size_t index = 0;
  for (const struct uc_document *file = policy->files; file; file = file->outer) {
    put(parcel, "", "policy");
    put(parcel, "", uc_policy_dependency(policy, index++, source));
    put(parcel, PROJECT, below(top, file->directory));
    put(parcel, "", file->text);
  }
  for (size_t i = 0; i < file_count; i++) {
    const char *path = below(top, uc_real_path(&policy->pool, files[i]));
    if (!path)
      continue;
    put(parcel, "", "file");
    put(parcel, "", files[i]);
    put(parcel, PROJECT, path);
  }
}

char *uc_policy_pack(struct uc_policy *policy, const char *source, const char *const *files,
                     size_t file_count, size_t *size) {
  char *bytes = NULL;
  FILE *parcel = open_memstream(&bytes, size);
  if (parcel) {
    put(parcel, "", BUILD);
    if (policy->files)
      put_contents(parcel, policy, source, files, file_count);
  }
  if (!parcel || ferror(parcel) || fclose(parcel) != 0)
    uc_out_of_memory();
  return bytes;
}

static const char damaged[] = "the policy at the end of this preprocessed file is damaged";

struct fields {
  const char *next, *end;
};

/* NULL past the last. */
static const char *take(struct fields *fields) {
  const char *field = fields->next, *stop = memchr(field, '\0', (size_t)(fields->end - field));
  fields->next = stop ? stop + 1 : fields->end;
  return stop ? field : NULL;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct uc_packed_file *)a)->name, ((const struct uc_packed_file *)b)->name);
}

const char *uc_packed_path(const struct uc_policy *policy, const char *name) {
  const struct uc_packed_file key = {name, NULL};
  const struct uc_packed_file *file =
      bsearch(&key, policy->packed_files, policy->packed_file_count, sizeof key, by_name);
  return file ? file->path : "/elsewhere";
}

static bool take_contents(struct fields *fields, struct uc_policy *policy, const char *input,
                          uc_error_handler *report, void *context) {
  size_t most = (size_t)(fields->end - fields->next) / sizeof("file" PROJECT);
  policy->packed_files = uc_arena_take(&policy->pool, most * sizeof *policy->packed_files);
  while (fields->next < fields->end) {
    const char *kind = take(fields), *name = take(fields), *path = take(fields), *text;
    bool is_whole = kind && name && path && below(PROJECT, path);
    if (is_whole && !strcmp(kind, "file")) {
      policy->packed_files[policy->packed_file_count++] = (struct uc_packed_file){name, path};
    } else if (is_whole && !strcmp(kind, "policy") && (text = take(fields))) {
      if (!uc_policy_parse(policy, name, path, text, strlen(text), report, context))
        return false;
    } else {
      report(context, input, 0, damaged);
      return false;
    }
  }
  qsort(policy->packed_files, policy->packed_file_count, sizeof *policy->packed_files, by_name);
  return true;
}

struct uc_policy *uc_policy_unpack(const char *parcel, size_t size, const char *input,
                                   uc_error_handler *report, void *context) {
  struct uc_policy *policy = uc_policy_new();
  const char *copy = memcpy(uc_arena_take(&policy->pool, size), parcel, size);
  struct fields fields = {copy, copy + size};
  const char *build = take(&fields);
  if (!build) {
    report(context, input, 0, damaged);
  } else if (strcmp(build, BUILD) != 0) {
    report(context, input, 0, uc_text_of("preprocessed by %s, but this is " BUILD, build).at);
  } else if (take_contents(&fields, policy, input, report, context)) {
    uc_policy_finish(policy);
    return policy;
  }
  uc_policy_free(policy);
  return NULL;
}
