/* Seeded properties of the pragma reader and of scopes: whatever is written reads back, damaged
 * text is read or refused without a fault, and the stacks agree with a plain model. */
#include "policy/pragma_scopes.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 30000, ROOM = 1024, STEPS = 2000 };

static unsigned below(unsigned short seed[3], size_t limit) { return nrand48(seed) % limit; }

static void write_pragma(unsigned short seed[3], char text[ROOM], struct uc_settings *written) {
  static const char *const scopes[] = {"loop", " file", "push\t", "function"};
  int length = snprintf(text, ROOM, "%s ", scopes[below(seed, 4)]);
  const unsigned sure = below(seed, UC_KEY_COUNT);
  *written = (struct uc_settings){0};
  for (unsigned key = 0; key < UC_KEY_COUNT; key++) {
    if ((key != sure && below(seed, 5)) || (key == UC_COUNT && uc_is_set(written, UC_UNROLL)))
      continue;
    const bool is_list = uc_schema[key].type == UC_TYPE_SIZES;
    uint64_t value;
    do
      value = below(seed, 2) ? uc_schema[key].max : below(seed, 20);
    while (!uc_is_valid(key, value));
    for (unsigned i = 1; is_list && below(seed, 3); i++)
      if (!uc_set_number(key, &value, i, 1 + below(seed, uc_schema[key].max)))
        break;
    const bool quoted = !is_list && below(seed, 2);
    written->at[key] = (struct uc_setting){.layer = UC_RULE, .value = value};
    length += snprintf(text + length, ROOM - length, "%s( %s )%s", uc_schema[key].name,
                       uc_print_value(key, value, quoted).at, below(seed, 2) ? "," : " ");
  }
}

static void check_damaged(unsigned short seed[3], char text[ROOM]) {
  static const char damage[] = "()\"'\\, +0x9_a\xff";
  for (unsigned edits = 1 + below(seed, 4); edits && text[0]; edits--)
    text[below(seed, strlen(text))] = damage[below(seed, sizeof damage)];
  char *exact = strdup(text); /* So that ASan sees a read past its end. */
  assert(exact);
  struct uc_pragma pragma;
  struct uc_pragma_error error;
  if (uc_pragma_parse(exact, "f.c", 1, &pragma, &error)) {
    for (size_t i = 0; i < pragma.expression_count; i++) {
      const struct uc_expression *expression = &pragma.expressions[i];
      assert(expression->begin < expression->end && expression->end < strlen(exact));
      pragma.settings.at[expression->key].layer = UC_UNSET;
    }
    for (int key = 0; key < UC_KEY_COUNT; key++)
      assert(!uc_is_set(&pragma.settings, key) || uc_is_valid(key, pragma.settings.at[key].value));
  } else {
    assert(error.offset <= strlen(exact) && error.message.at[0]);
  }
  struct uc_text others;
  assert(uc_gcc_read_options(exact, &others) == UC_GCC_SILENT && others.at[0]);
  free(exact);
}

static void check_reading(unsigned short seed[3]) {
  char text[ROOM];
  struct uc_settings written;
  struct uc_pragma pragma;
  struct uc_pragma_error error;
  write_pragma(seed, text, &written);
  assert(uc_pragma_parse(text, "f.c", 1, &pragma, &error) && !pragma.expression_count);
  for (int key = 0; key < UC_KEY_COUNT; key++)
    assert(uc_value(&pragma.settings, key, UINT64_MAX) == uc_value(&written, key, UINT64_MAX));
  check_damaged(seed, text);
}

/* Every scope must keep its value after all later pragmas. */
static void check_scopes(unsigned short seed[3]) {
  struct uc_scopes *scopes = uc_scopes_new();
  const struct uc_scope *after[STEPS];
  unsigned stack[STEPS + 1] = {0};
  unsigned expected[STEPS];
  unsigned depth = 0;
  for (unsigned step = 0; step < STEPS; step++) {
    const bool pushes = below(seed, 2);
    const struct uc_text text = pushes ? uc_text_of("push count(%u)", step + 1) : uc_text_of("pop");
    struct uc_pragma pragma;
    struct uc_pragma_error error;
    assert(uc_pragma_parse(text.at, "f.c", 1, &pragma, &error));
    assert(uc_scopes_add(scopes, &pragma, "f.c") == (pushes || depth));
    if (pushes)
      stack[++depth] = step + 1;
    else if (depth)
      depth--;
    after[step] = uc_scopes_current(scopes);
    expected[step] = stack[depth];
  }
  for (unsigned step = 0; step < STEPS; step++) {
    struct uc_settings settings = {0};
    uc_scopes_lay(scopes, after[step], "f.c", &settings);
    assert(uc_value(&settings, UC_COUNT, 0) == expected[step]);
  }
  uc_scopes_free(scopes);
}

int main(void) {
  unsigned short seed[3] = {1, 2, 3};
  for (unsigned round = 0; round < ROUNDS; round++)
    check_reading(seed);
  check_scopes(seed);
  return 0;
}
