/* Turns the text of one policy file into rules, through libconfig, checking every key and value
 * against the schema. It touches no file. */
#include "policy/glob.h"
#include "policy/rules.h"
#include "policy/screen.h"
#include "policy/values.h"
#include <libconfig.h>
#include <string.h>

/* More would bury the first, which is the one to fix. */
enum { MOST_ERRORS = 20 };

const char *const uc_selector_names[UC_SELECTOR_COUNT + 1] = {
    [UC_SELECT_LINE] = "line",
    [UC_SELECT_LOOP] = "loop",
    [UC_SELECT_CPU] = "cpu",
    [UC_SELECT_TARGET] = "target",
    [UC_SELECT_INLINED_INTO] = "inlined_into",
    [UC_SELECT_FUNCTION] = "function",
    [UC_SELECT_FILE] = "file",
};

struct reader {
  struct uc_arena *pool;
  struct uc_document *file;
  uc_error_handler *report;
  void *context;
  unsigned errors;
};

static void fail_at(struct reader *reader, unsigned line, struct uc_text message) {
  if (reader->errors++ < MOST_ERRORS)
    reader->report(reader->context, reader->file->path, line, message.at);
}

static void fail(struct reader *reader, const config_setting_t *setting, struct uc_text message) {
  fail_at(reader, config_setting_source_line(setting), message);
}

static unsigned length_of(const config_setting_t *setting) {
  return (unsigned)config_setting_length(setting);
}

static bool is_integer(const config_setting_t *setting) {
  return config_setting_type(setting) == CONFIG_TYPE_INT ||
         config_setting_type(setting) == CONFIG_TYPE_INT64;
}

static bool is_sequence(const config_setting_t *setting) {
  return config_setting_is_array(setting) || config_setting_is_list(setting);
}

static enum uc_selector find_selector(const char *name) {
  int selector = 0;
  while (selector < UC_SELECTOR_COUNT && strcmp(uc_selector_names[selector], name) != 0)
    selector++;
  return selector;
}

/* Numbers from 1, without leading zeros, between single dots. */
static bool is_position(const char *text) {
  for (;; text++) {
    if (*text < '1' || *text > '9')
      return false;
    text += strspn(text, "0123456789");
    if (*text != '.')
      return !*text;
  }
}

/* What the selector takes, if `text` is not that; else NULL. */
static const char *unmet_expectation(enum uc_selector selector, const char *text) {
  switch (selector) {
  case UC_SELECT_LOOP:
    return text && is_position(text) ? NULL : "a position such as \"2\" or \"2.1\", counted from 1";
  case UC_SELECT_CPU:
    /* clang has replaced "native" and split off "+sve" before a policy is read. */
    return text && *text && strcmp(text, "native") != 0 && !strpbrk(text, "+= ") && *text != '!'
               ? NULL
               : "a processor's own name or a glob, such as \"x86-64-v3\" or \"neoverse-*\"";
  case UC_SELECT_TARGET:
    /* No triple is a single plain word. */
    return text && (uc_architecture(text, strlen(text)) || strpbrk(text, "-*?["))
               ? NULL
               : "\"x86_64\", \"aarch64\" or a glob over the triple, such as \"riscv64-*\"";
  case UC_SELECT_INLINED_INTO:
  case UC_SELECT_FUNCTION:
    return text && *text && *text != '!' ? NULL : "a name or a glob, such as \"conv_*\"";
  default:
    return text && text[*text == '!'] ? NULL : "a path or a glob, such as \"src/*.c\"";
  }
}

static void read_choice(struct reader *reader, const config_setting_t *setting,
                        struct uc_choice *choice) {
  long long number = is_integer(setting) ? config_setting_get_int64(setting) : 0;
  if (choice->selector == UC_SELECT_LINE) {
    choice->line = (unsigned)number;
    if (number < 1)
      fail(reader, setting, uc_text_of("'line' must be a whole number from 1"));
    return;
  }
  const char *written = config_setting_get_string(setting);
  char *text = written ? uc_arena_copy(reader->pool, written) : NULL;
  if (choice->selector == UC_SELECT_LOOP && number)
    text = uc_arena_copy(reader->pool, uc_text_of("%lld", number).at);
  if ((choice->selector == UC_SELECT_FUNCTION || choice->selector == UC_SELECT_INLINED_INTO) &&
      text)
    uc_compact_name(text);
  choice->text = text ? text : "";
  const char *expected = unmet_expectation(choice->selector, text);
  if (expected)
    fail(reader, setting,
         uc_text_of("'%s' must be %s", uc_selector_names[choice->selector], expected));
}

static unsigned choices_in(const config_setting_t *setting) {
  return is_sequence(setting) ? length_of(setting) : 1;
}

static void read_selector(struct reader *reader, const config_setting_t *setting,
                          enum uc_selector selector, struct uc_rule *rule) {
  if (!choices_in(setting))
    fail(reader, setting,
         uc_text_of("'%s' is empty, so the rule can match nothing", uc_selector_names[selector]));
  for (unsigned i = 0; i < choices_in(setting); i++) {
    struct uc_choice *choice = &rule->choices[rule->choice_count++];
    choice->selector = selector;
    read_choice(reader, is_sequence(setting) ? config_setting_get_elem(setting, i) : setting,
                choice);
    if (i == 0 && selector == UC_SELECT_FILE && choice->text[0] == '!')
      fail(reader, setting,
           uc_text_of("a glob with '!' only takes back from those before it, as in "
                      "[ \"**\", \"!test/\" ]"));
  }
}

static bool read_sizes(const config_setting_t *setting, enum uc_key key, uint64_t *value) {
  *value = 0;
  for (unsigned i = 0; i < choices_in(setting); i++) {
    const config_setting_t *size =
        is_sequence(setting) ? config_setting_get_elem(setting, i) : setting;
    if (!is_integer(size) ||
        !uc_set_number(key, value, i, (uint64_t)config_setting_get_int64(size)))
      return false;
  }
  return *value != 0;
}

static bool read_value(const config_setting_t *setting, enum uc_key key, uint64_t *value) {
  const char *word = config_setting_get_string(setting);
  if (uc_schema[key].type == UC_TYPE_SIZES)
    return read_sizes(setting, key, value);
  if (uc_schema[key].type == UC_TYPE_MODE)
    return word && uc_parse_value(key, word, value);
  if (uc_schema[key].type == UC_TYPE_BOOL) {
    *value = config_setting_get_bool(setting) != 0;
    return config_setting_type(setting) == CONFIG_TYPE_BOOL;
  }
  *value = (uint64_t)config_setting_get_int64(setting);
  return is_integer(setting) && uc_is_valid(key, *value);
}

static void read_assignment(struct reader *reader, const config_setting_t *setting,
                            struct uc_rule *rule) {
  const char *name = config_setting_name(setting);
  enum uc_key key = uc_find_key(name);
  uint64_t value;
  if (key == UC_KEY_COUNT)
    fail(reader, setting, uc_unknown_key(name, rule->layer == UC_RULE ? uc_selector_names : NULL));
  else if (!read_value(setting, key, &value))
    fail(reader, setting,
         uc_text_of("%s%s", uc_expectation(key).at,
                    config_setting_get_string(setting) && uc_schema[key].type != UC_TYPE_MODE
                        ? ", without quotes"
                        : ""));
  else
    rule->assignments[rule->assignment_count++] =
        (struct uc_assignment){value, key, config_setting_source_line(setting)};
}

static void read_rule(struct reader *reader, const config_setting_t *group, struct uc_rule *rule) {
  rule->line = config_setting_source_line(group);
  if (!config_setting_is_group(group)) {
    fail(reader, group,
         uc_text_of("%s must be a group: { key = value; }",
                    rule->layer == UC_RULE ? "a rule" : "'defaults'"));
    return;
  }
  const config_setting_t *selectors[UC_SELECTOR_COUNT] = {0};
  size_t choices = 0;
  rule->assignments = uc_arena_take(reader->pool, length_of(group) * sizeof *rule->assignments);
  for (unsigned i = 0; i < length_of(group); i++) {
    const config_setting_t *member = config_setting_get_elem(group, i);
    enum uc_selector selector = find_selector(config_setting_name(member));
    if (selector == UC_SELECTOR_COUNT) {
      read_assignment(reader, member, rule);
    } else if (rule->layer != UC_RULE) {
      fail(reader, member,
           uc_text_of("'%s' is a selector; it belongs in one of the 'rules'",
                      uc_selector_names[selector]));
    } else {
      selectors[selector] = member;
      choices += choices_in(member);
    }
  }
  rule->choices = uc_arena_take(reader->pool, choices * sizeof *rule->choices);
  for (int selector = 0; selector < UC_SELECTOR_COUNT; selector++)
    if (selectors[selector])
      read_selector(reader, selectors[selector], selector, rule);
  if (rule->assignment_count > 1) {
    struct uc_settings settings = uc_rule_settings(rule);
    if (uc_contradiction(&settings))
      fail(reader, group, uc_text_of("%s", uc_contradiction(&settings)));
  }
}

static void read_rules(struct reader *reader, const config_setting_t *list) {
  struct uc_document *file = reader->file;
  if (!is_sequence(list)) {
    fail(reader, list, uc_text_of("'rules' must be a list of groups: ( { ... }, { ... } )"));
    return;
  }
  file->rule_count = length_of(list);
  file->rules = uc_arena_take(reader->pool, file->rule_count * sizeof *file->rules);
  for (unsigned i = 0; i < file->rule_count && reader->errors < MOST_ERRORS; i++) {
    file->rules[i] = (struct uc_rule){.file = file, .layer = UC_RULE};
    read_rule(reader, config_setting_get_elem(list, i), &file->rules[i]);
  }
}

static void read_section(struct reader *reader, const config_setting_t *section) {
  static const char *const sections[] = {"defaults", "rules", "inherit", NULL};
  const char *name = config_setting_name(section);
  if (!strcmp(name, "defaults")) {
    read_rule(reader, section, &reader->file->defaults);
  } else if (!strcmp(name, "rules")) {
    read_rules(reader, section);
  } else if (!strcmp(name, "inherit")) {
    reader->file->inherits = config_setting_get_bool(section);
    if (config_setting_type(section) != CONFIG_TYPE_BOOL)
      fail(reader, section, uc_text_of("'inherit' must be true or false"));
  } else if (uc_find_key(name) != UC_KEY_COUNT) {
    fail(reader, section, uc_text_of("'%s' belongs in 'defaults = { ... };' or in a rule", name));
  } else if (find_selector(name) != UC_SELECTOR_COUNT) {
    fail(reader, section, uc_text_of("'%s' belongs in a rule: 'rules = ( { ... } );'", name));
  } else {
    fail(reader, section, uc_unknown_key(name, sections));
  }
}

static void read_text(struct reader *reader, const char *text) {
  config_t config;
  config_init(&config);
  if (config_read_string(&config, text)) {
    const config_setting_t *root = config_root_setting(&config);
    for (unsigned i = 0; i < length_of(root); i++)
      read_section(reader, config_setting_get_elem(root, i));
  } else {
    fail_at(reader, (unsigned)config_error_line(&config),
            uc_text_of("%s", config_error_text(&config)));
  }
  config_destroy(&config);
}

const struct uc_document *uc_policy_parse(struct uc_policy *policy, const char *path,
                                          const char *directory, const char *text, size_t size,
                                          uc_error_handler *report, void *context) {
  struct uc_document *file = uc_arena_take(&policy->pool, sizeof *file);
  file->path = uc_arena_copy(&policy->pool, path);
  file->directory = uc_arena_copy(&policy->pool, directory);
  file->defaults = (struct uc_rule){.file = file, .layer = UC_DEFAULTS};

  struct reader reader = {&policy->pool, file, report, context, 0};
  struct uc_arena scratch = {0};
  struct uc_fault fault;
  const char *screened = uc_screen(&scratch, text, size, &fault);
  if (screened)
    read_text(&reader, screened);
  else
    fail_at(&reader, fault.line, fault.message);
  uc_arena_free(&scratch);
  if (reader.errors)
    return NULL;
  file->text = memcpy(uc_arena_take(&policy->pool, size + 1), text, size);

  struct uc_document **last = &policy->files;
  while (*last)
    last = &(*last)->outer;
  return *last = file;
}
