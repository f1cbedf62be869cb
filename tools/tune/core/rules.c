/* Configurations as text. */
#include "tools/tune/core/rules.h"
#include "common/hash.h"
#include "policy/glob.h"
#include "policy/tuning.h"
#include "policy/values.h"
#include "tools/records/selectors.h"
#include <stdio.h>
#include <string.h>

uint64_t uc_hash_nest(const struct uc_tuner *tuner, const struct uc_config *config, size_t nest) {
  uint64_t hash = 0;
  UC_EACH(edit, *config) {
    if (tuner->loops.at[edit->loop].nest == nest)
      hash = uc_hash(hash, (uint64_t[]){edit->loop, edit->key, edit->value}, 3 * sizeof hash);
  }
  return hash;
}

static void write_settings(FILE *out, const struct uc_config *config, size_t *next) {
  for (size_t loop = config->at[*next].loop;
       *next < config->count && config->at[*next].loop == loop; ++*next) {
    const struct uc_edit *edit = &config->at[*next];
    fprintf(out, " %s = %s;", uc_schema[edit->key].name,
            uc_print_value(edit->key, edit->value, true).at);
  }
}

static void write_target(FILE *out, const char *triple) {
  int length = (int)strcspn(triple, "-");
  const char *architecture = uc_architecture(triple, (size_t)length);
  if (architecture)
    fprintf(out, " target = \"%s\";", architecture);
  else
    fprintf(out, " target = \"%.*s-*\";", length, triple);
}

static void write_cpus(FILE *out, const struct uc_strings *cpus) {
  fputs(cpus->count > 1 ? UC_CPU_SELECTOR_TEXT "[" : UC_CPU_SELECTOR_TEXT, out);
  for (size_t i = 0; i < cpus->count; i++)
    fprintf(out, "%s\"%s\"", i ? ", " : "", cpus->at[i]);
  fputs(cpus->count > 1 ? "];" : ";", out);
}

char *uc_next_rule(const struct uc_tuner *tuner, const struct uc_config *config, size_t *next,
                   const char *directory) {
  const struct uc_known_loop *loop = &tuner->loops.at[config->at[*next].loop];
  char *selectors = uc_selectors_for(loop->source, directory), *text = NULL;
  size_t length;
  FILE *out = uc_allocated(open_memstream(&text, &length));
  fprintf(out, "{ %s", selectors);
  write_target(out, loop->place.triple);
  if (loop->names_cpu)
    write_cpus(out, &loop->cpus);
  write_settings(out, config, next);
  fputs(" }", out);
  fclose(out);
  free(selectors);
  return uc_allocated(text);
}

char *uc_describe_config(const struct uc_tuner *tuner, const struct uc_config *config) {
  char *text = NULL;
  size_t length;
  FILE *out = uc_allocated(open_memstream(&text, &length));
  const char *function = "";
  for (size_t next = 0; next < config->count;) {
    const struct uc_source_loop *loop = tuner->loops.at[config->at[next].loop].source;
    fputs(next ? " " : "", out);
    if (strcmp(function, loop->function) != 0)
      fprintf(out, "%s ", function = loop->function);
    fprintf(out, "loop %s:", loop->position);
    write_settings(out, config, &next);
  }
  fclose(out);
  return uc_allocated(text);
}
