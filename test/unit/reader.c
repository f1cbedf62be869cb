/* The policy reader: each fault gets its line and cause, harmless differences in how a file is
 * saved change nothing, and a damaged file is either read or reported. */
#include "policy/rules.h"
#include "policy/screen.h"
#include "test/unit/check.h"

static void keep_first(void *context, const char *file, unsigned line, const char *message) {
  (void)file;
  struct uc_fault *fault = context;
  if (!fault->message.at[0])
    *fault = (struct uc_fault){line, uc_text_of("%s", message)};
}

/* Returns the count that the policy sets for a loop in f. */
static uint64_t read_count(const char *text, size_t size, struct uc_fault *fault) {
  *fault = (struct uc_fault){0};
  struct uc_policy *policy = uc_policy_new();
  struct uc_settings settings = {0}, overriding = {0};
  bool read = uc_policy_parse(policy, "p", "/p", text, size, keep_first, fault);
  CHECK(read == !fault->message.at[0], "%.*s", (int)size, text);
  uc_policy_finish(policy);
  const char *name = "f";
  uc_policy_match(policy,
                  &(struct uc_place){.file = "/p/é t.c",
                                     .names = &name,
                                     .name_count = 1,
                                     .position = "2",
                                     .line = 9,
                                     .triple = "x86_64-pc-linux"},
                  &settings, &overriding);
  uc_policy_free(policy);
  return uc_value(&settings, UC_COUNT, 0);
}

static const char *const clean[] = {
    "\xEF\xBB\xBF# caf\xE9\r\ndefaults = {\r\n count = 10;\r\n};\r\n",
    "# old Mac line ends\rdefaults = { count = 10; };\r",
    "defaults = { count = 10; }; # no newline",
    "defaults = { count = 010; }; // \"",
    "defaults = { count = +0010L; threshold = 09; max_count = 00; };",
    "defaults : { count : 0xA, }",
    "defaults = { count = 10L; unroll = \"auto\"; peel = TRUE }",
    "/* { file = \"src/*.c\"; } */ rules = ({ file = \"é t.c\"; count = 10; });",
    "rules = ({ loop = 2; line = [3, 9]; function = (\"g\", \"f\"); count = 10; });",
    "rules = ({ count = 10; }, { file = [\"*.c\", \"!é*\"]; count = 3; });"};

static const struct {
  const char *text;
  unsigned line;
  const char *cause;
} faulty[] = {{"defaults = {\ncuont = 4; };", 2, "unknown key 'cuont'; did you mean 'count'?"},
              {"rules = ({ fucntion = \"f\"; });", 1, "did you mean 'function'?"},
              {"default = {};", 1, "did you mean 'defaults'?"},
              {"count = 4;", 1, "belongs in 'defaults"},
              {"defaults = { file = \"a\"; };", 1, "is a selector"},
              {"defaults = { count = \"4\"; };", 1, "without quotes"},
              {"defaults = { count = 4.5; };", 1, "whole number"},
              {"defaults = { count = 0; };", 1, "from 1 to"},
              {"defaults = { threshold = -1; };", 1, "from 0 to"},
              {"defaults = { count = 4294967297; };", 1, "to 2147483647, not 4294967297"},
              {"defaults = { count = 0x100000001; };", 1, "to 2147483647"},
              {"defaults = { count = 99999999999999999999999L; };", 1, "to 2147483647"},
              {"defaults = { interleave = 3; };", 1, "power of two"},
              {"defaults = { peel = 1; };", 1, "true or false"},
              {"defaults = { unroll = off; };", 1, "\"off\""},
              {"defaults = { unroll = 'off'; };", 1, "double quotes"},
              {"defaults = { unroll = “off”; };", 1, "straight quotes"},
              {"defaults = { unroll = \"off\"; count = 2; };", 1, "contradicts"},
              {"defaults = { count = 2;\ncount = 3; };", 2, "duplicate"},
              {"defaults = { count 2; };", 1, "expected '=' after 'count'"},
              {"\n/* open\ndefaults = {};", 2, "comment is not closed"},
              {"/* open\ndefaults = {};\n/* closed */", 1, "comment is not closed"},
              {"defaults = {};\nrules = \"open\n", 2, "string is not closed"},
              {"defaults = {\ncount = 2;", 1, "'{' is not closed"},
              {"rules = (\n{ count = 2; },\n);", 2, "comma may not follow"},
              {"rules = (\n{ count = 2; }\n{ count = 3; });", 2, "expected ','"},
              {"rules = ({ file = [\"a\" \"b\"]; });", 1, "expected ','"},
              {"rules = ({ file = \"a\" \"b\"; });", 1, "several values"},
              {"rules = [{ count = 2; }];", 1, "goes in ( )"},
              {"rules = ({ file = \"src\\fir.c\"; });", 1, "with '/'"},
              {"rules = ({ file = []; });", 1, "is empty"},
              {"rules = ({ file = \"!a\"; });", 1, "takes back"},
              {"rules = ({ loop = 1.10; });", 1, "double quotes"},
              {"rules = ({ loop = \"0\"; });", 1, "counted from 1"},
              {"rules = ({ line = \"7\"; });", 1, "'line' must be"},
              {"rules = ({ target = \"x64\"; });", 1, "\"x86_64\""},
              {"\n@include \"/\"", 2, "inherit"},
              {"rules = (((((((((", 1, "limit of 8"}};

static void check_examples(void) {
  struct uc_fault fault;
  for (size_t i = 0; i < COUNT(clean); i++)
    CHECK(read_count(clean[i], strlen(clean[i]), &fault) == 10, "%s: %s", clean[i],
          fault.message.at);
  for (size_t i = 0; i < COUNT(faulty); i++) {
    read_count(faulty[i].text, strlen(faulty[i].text), &fault);
    CHECK(fault.line == faulty[i].line && strstr(fault.message.at, faulty[i].cause),
          "%s gave %u: %s", faulty[i].text, fault.line, fault.message.at);
  }
}

/* Sizes at which libconfig would take quadratic time. */
static void check_limits(void) {
  char text[2 * UC_MAX_TOKEN_SIZE], *end = text;
  struct uc_fault fault;
  for (int key = 0; key <= UC_MAX_GROUP_KEYS; key++)
    end += sprintf(end, "k%d = 1;", key);
  read_count(text, strlen(text), &fault);
  CHECK(strstr(fault.message.at, "limit of 64 keys"), "%s", fault.message.at);
  for (int over = 0; over <= 1; over++) {
    sprintf(text, "rules = ({ file = \"%*s\"; });", UC_MAX_TOKEN_SIZE + over, "x");
    read_count(text, strlen(text), &fault);
    CHECK((strstr(fault.message.at, "limit of 4000 bytes") != NULL) == over, "%d", over);
  }
}

static void check_damaged(void) {
  static const char bytes[] = "\"\\/*#@{}()[],;=:\n\r 0-x.a\xff";
  for (int i = 0; i < 30000; i++) {
    const char *original = pick(2) ? PICK(clean) : PICK(faulty).text;
    size_t size = pick(4) ? strlen(original) : 1 + pick(strlen(original));
    char *text = memcpy(malloc(size), original, size);
    for (size_t changes = pick(3); changes--;)
      text[pick(size)] = PICK(bytes);
    struct uc_fault fault;
    read_count(text, size, &fault);
    free(text);
  }
}

int main(void) {
  check_examples();
  check_limits();
  check_damaged();
}
