/* Recipes, and their text. */
#include "tools/tune/recipe.h"
#include "policy/glob.h"
#include "policy/values.h"
#include "tools/common/hash.h"
#include "tools/records/selectors.h"
#include "tools/tune/tuner.h"
#include <stdio.h>
#include <string.h>

static enum uc_key question_of(enum uc_key key) { return key == UC_COUNT ? UC_UNROLL : key; }

static int by_question(const void *left, const void *right) {
  const struct uc_edit *a = left, *b = right;
  return a->loop != b->loop ? UC_ORDER(a->loop, b->loop)
                            : UC_ORDER(question_of(a->key), question_of(b->key));
}

void uc_edit_recipe(struct uc_recipe *recipe, struct uc_edit edit) {
  UC_EACH(old, *recipe) {
    if (!by_question(old, &edit)) {
      *old = edit;
      return;
    }
  }
  UC_APPEND(*recipe, edit);
  UC_SORT(*recipe, by_question);
}

void uc_extend_recipe(struct uc_recipe *recipe, const struct uc_recipe *more) {
  UC_EACH(edit, *more) { uc_edit_recipe(recipe, *edit); }
}

uint64_t uc_hash_nest(const struct uc_tuner *tuner, const struct uc_recipe *recipe, size_t nest) {
  uint64_t hash = 0;
  UC_EACH(edit, *recipe) {
    if (tuner->loops.at[edit->loop].nest == nest)
      hash = uc_hash(hash, (uint64_t[]){edit->loop, edit->key, edit->value}, 3 * sizeof hash);
  }
  return hash;
}

static void write_settings(FILE *out, const struct uc_recipe *recipe, size_t *next) {
  for (size_t loop = recipe->at[*next].loop;
       *next < recipe->count && recipe->at[*next].loop == loop; ++*next) {
    const struct uc_edit *edit = &recipe->at[*next];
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

char *uc_next_rule(const struct uc_tuner *tuner, const struct uc_recipe *recipe, size_t *next,
                   const char *directory) {
  const struct uc_known_loop *loop = &tuner->loops.at[recipe->at[*next].loop];
  char *selectors = uc_selectors_for(loop->source, directory), *text = NULL;
  size_t length;
  FILE *out = uc_allocated(open_memstream(&text, &length));
  fprintf(out, "{ %s", selectors);
  write_target(out, loop->triple);
  write_settings(out, recipe, next);
  fputs(" }", out);
  fclose(out);
  free(selectors);
  return uc_allocated(text);
}

char *uc_describe_recipe(const struct uc_tuner *tuner, const struct uc_recipe *recipe) {
  char *text = NULL;
  size_t length;
  FILE *out = uc_allocated(open_memstream(&text, &length));
  const char *function = "";
  for (size_t next = 0; next < recipe->count;) {
    const struct uc_source_loop *loop = tuner->loops.at[recipe->at[next].loop].source;
    fputs(next ? " " : "", out);
    if (strcmp(function, loop->function) != 0)
      fprintf(out, "%s ", function = loop->function);
    fprintf(out, "loop %s:", loop->position);
    write_settings(out, recipe, &next);
  }
  fclose(out);
  return uc_allocated(text);
}
