/* A serialized policy is a series of fields, each ended by NUL: the version of uclang, and then
 *
 *   "policy" path directory text    for each policy file, nearest first
 *   "file" name path                for each file that a glob can match
 *
 * Directories and paths are real ones in which PROJECT stands for the top of the project. */
#include "policy/serialize.h"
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

/* How many directories a glob climbs before it descends. */
static int steps_up(const char *glob) {
  int steps = 0;
  for (const char *dots = glob; (dots = strstr(dots, "..")); dots += strlen(".."))
    steps++;
  return steps;
}

/* The most that any `file` glob of `file` climbs; -1 if it has none. */
static int most_steps_up(const struct uc_document *file) {
  int most = -1;
  for (size_t i = 0; i < file->rule_count; i++)
    for (unsigned j = 0; j < file->rules[i].choice_count; j++) {
      const struct uc_choice *choice = &file->rules[i].choices[j];
      if (choice->selector == UC_SELECT_FILE && steps_up(choice->text) > most)
        most = steps_up(choice->text);
    }
  return most;
}

/* A directory that holds all that the `file` globs can match. NULL if there are none. */
static const char *project_top(struct uc_policy *policy) {
  char *top = NULL;
  for (const struct uc_document *file = policy->files; file; file = file->outer) {
    int steps = most_steps_up(file);
    if (steps < 0)
      continue;
    char *reach = uc_arena_copy(&policy->pool, file->directory);
    while (steps--)
      uc_go_up(reach);
    top = top ? top : reach;
    while (!below(top, reach))
      uc_go_up(top);
  }
  return top;
}

static void put(FILE *out, const char *prefix, const char *field) {
  fprintf(out, "%s%s%c", prefix, field, '\0');
}

static void put_contents(FILE *out, struct uc_policy *policy, const char *source,
                         const char *const *files, size_t file_count) {
  const char *top = project_top(policy);
  size_t index = 0;
  for (const struct uc_document *file = policy->files; file; file = file->outer) {
    put(out, "", "policy");
    put(out, "", source ? uc_policy_dependency(policy, index++, source) : "");
    put(out, PROJECT, most_steps_up(file) < 0 ? "" : below(top, file->directory));
    put(out, "", file->text);
  }
  for (size_t i = 0; top && i < file_count; i++) {
    const char *path = below(top, uc_real_path(&policy->pool, files[i]));
    if (!path)
      continue;
    put(out, "", "file");
    put(out, "", source ? files[i] : uc_text_of("%zu", i).at);
    put(out, PROJECT, path);
  }
}

char *uc_policy_serialize(struct uc_policy *policy, const char *source, const char *const *files,
                          size_t file_count, size_t *size) {
  char *bytes = NULL;
  FILE *out = open_memstream(&bytes, size);
  if (out) {
    put(out, "", BUILD);
    put_contents(out, policy, source, files, file_count);
  }
  if (!out || ferror(out) || fclose(out) != 0)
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
  return strcmp(((const struct uc_source_file *)a)->name, ((const struct uc_source_file *)b)->name);
}

const char *uc_serialized_path(const struct uc_policy *policy, const char *name) {
  const struct uc_source_file key = {name, NULL};
  const struct uc_source_file *file =
      bsearch(&key, policy->source_files, policy->source_file_count, sizeof key, by_name);
  return file ? file->path : "/elsewhere";
}

static bool take_contents(struct fields *fields, struct uc_policy *policy, const char *input,
                          uc_error_handler *report, void *context) {
  size_t most = (size_t)(fields->end - fields->next) / sizeof("file" PROJECT);
  policy->source_files = uc_arena_take(&policy->pool, most * sizeof *policy->source_files);
  while (fields->next < fields->end) {
    const char *kind = take(fields), *name = take(fields), *path = take(fields), *text;
    bool is_whole = kind && name && path && below(PROJECT, path);
    if (is_whole && !strcmp(kind, "file")) {
      policy->source_files[policy->source_file_count++] = (struct uc_source_file){name, path};
    } else if (is_whole && !strcmp(kind, "policy") && (text = take(fields))) {
      if (!uc_policy_parse(policy, name, path, text, strlen(text), report, context))
        return false;
    } else {
      report(context, input, 0, damaged);
      return false;
    }
  }
  qsort(policy->source_files, policy->source_file_count, sizeof *policy->source_files, by_name);
  return true;
}

struct uc_policy *uc_policy_deserialize(const char *bytes, size_t size, const char *input,
                                        uc_error_handler *report, void *context) {
  struct uc_policy *policy = uc_policy_new();
  const char *copy = memcpy(uc_arena_take(&policy->pool, size), bytes, size);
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
