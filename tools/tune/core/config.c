/* Edits configurations. */
#include "tools/tune/core/config.h"
static enum uc_key question_of(enum uc_key key) { return key == UC_COUNT ? UC_UNROLL : key; }

static int by_question(const void *left, const void *right) {
  const struct uc_edit *a = left, *b = right;
  return a->loop != b->loop ? UC_ORDER(a->loop, b->loop)
                            : UC_ORDER(question_of(a->key), question_of(b->key));
}

void uc_set_in_config(struct uc_config *config, struct uc_edit edit) {
  UC_EACH(old, *config) {
    if (!by_question(old, &edit)) {
      *old = edit;
      return;
    }
  }
  UC_APPEND(*config, edit);
  UC_SORT(*config, by_question);
}

void uc_extend_config(struct uc_config *config, const struct uc_config *more) {
  UC_EACH(edit, *more) { uc_set_in_config(config, *edit); }
}
