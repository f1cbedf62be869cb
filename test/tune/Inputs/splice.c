/* Splices rules into random policies, as people lay them out. With two arguments it splices a rule
 * for that function into that file and prints the result. */
#include "tools/tune/output/splice.h"
#include "policy/rules.h"
#include "tools/common/cli.h"
#include "tools/tune/core/files.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>

#define PICK(...)                                                                                  \
  ((const char *[]){__VA_ARGS__})[rand() % (sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static struct uc_file splice(struct uc_file text, const char *target, const char *function,
                             size_t count) {
  struct uc_tuned_rule rule = {
      uc_format("{ function = \"%s\"; target = \"%s\"; count = 4; }", function, target), "2.00x"};
  struct uc_place retuned = {.names = (const char *[]){"old", "adopted", "arm", "first"},
                             .name_count = 4,
                             .triple = uc_format("%s-unknown-linux-gnu", target)};
  return uc_splice("policy", text,
                   &(struct uc_tuned_rules){(struct uc_tuned_rule[]){rule, rule}, count}, 
                   &(struct uc_retuned_loops){&(struct uc_retuned_loop){retuned}, 1});
}

static void put(FILE *out, const char *text, const char *newline) {
  for (; *text; text++)
    *text == '\n' ? fputs(newline, out) : fputc(*text, out);
}

static void gap(FILE *out, const char *newline) {
  put(out, PICK("", "", " ", "\n", "\n\t", " # rules = ( \"\n", "/* ), } */", "// {\n"), newline);
}

static struct uc_file random_policy(size_t *rules) {
  struct uc_file text = {0};
  FILE *out = open_memstream(&text.bytes, &text.size);
  const char *newline = PICK("\n", "\r\n", "\r");
  fputs(PICK("", "\xEF\xBB\xBF"), out);
  gap(out, newline);
  put(out, PICK("", "inherit = true\n", "inherit = false;"), newline);
  *rules = 0;
  if (rand() % 4) {
    *rules = rand() % 4;
    const char *brackets = *rules ? "()" : PICK("()", "[]");
    fputs(PICK("rules =", "rules:"), out);
    gap(out, newline);
    fputc(brackets[0], out);
    for (size_t i = 0; i < *rules; i++) {
      gap(out, newline);
      put(out, PICK("{}", "{ file = \"a)#\\\"}.c\";\n count = 2 }", "{function=[\"f\",\"g\"];}"),
          newline);
      gap(out, newline);
      fputs(i + 1 < *rules ? "," : "", out);
    }
    gap(out, newline);
    fprintf(out, "%c%s", brackets[1], PICK("", ";"));
  }
  gap(out, newline);
  fputs(PICK("", "defaults = { tile = [ 8, 8 ]; };", "# no newline"), out);
  fclose(out);
  return text;
}

static const struct uc_document *parse(struct uc_file text) {
  return uc_policy_parse(uc_policy_new(), "", "/", text.bytes, text.size, uc_print_error, NULL);
}

/* Square brackets may have become round ones. */
static bool keeps_every_byte(const char *old, const char *new) {
  for (; *old && *new; new++)
    old += *old == *new || (*old == '[' && *new == '(') || (*old == ']' && *new == ')');
  return !*old;
}

static void check_one(void) {
  size_t own;
  struct uc_file text = random_policy(&own);
  assert(!strcmp(splice(text, "x86_64", "none", 0).bytes, text.bytes));
  struct uc_file first = splice(text, "x86_64", "first", 2);
  assert(keeps_every_byte(text.bytes, first.bytes) && parse(first)->rule_count == own + 2);
  for (const char *at = first.bytes; strchr(text.bytes, '\r') && (at = strchr(at, '\n')); at++)
    assert(at[-1] == '\r');
  assert(!strcmp(splice(first, "x86_64", "first", 2).bytes, first.bytes));
  struct uc_file second = splice(first, "x86_64", "second", 1);
  assert(!strcmp(second.bytes, splice(text, "x86_64", "second", 1).bytes));
  struct uc_file both = splice(splice(first, "aarch64", "other", 1), "x86_64", "second", 1);
  assert(parse(both)->rule_count == own + 2 && strstr(both.bytes, "other"));
  struct uc_file none = splice(first, "x86_64", "none", 0);
  assert(keeps_every_byte(text.bytes, none.bytes) && parse(none)->rule_count == own);
}

int main(int argc, char **argv) {
  if (argc > 2)
    return fputs(splice(uc_read_file(argv[2]), "x86_64", argv[1], 1).bytes, stdout) < 0;
  srand(1);
  for (int i = 0; i < 1000; i++)
    check_one();
  return 0;
}
