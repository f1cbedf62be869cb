/* Skipping replaced rules is only a shortcut: on random policies, matching gives what laying every
 * matching rule on in turn gives. */
#include "policy/rules.h"
#include "test/unit/check.h"

static const char *const selectors[] = {"",
                                        "function = \"conv_*\";",
                                        "function = [\"*::run\", \"blend\"];",
                                        "function = \"Fir<int,4>::r?n\";",
                                        "function = \"[bc]len\\\\d\";",
                                        "function = \"*\"; line = [3, 4];",
                                        "file = \"kernels/\";",
                                        "file = \"./kernels//gemm.c\"; loop = \"1\";",
                                        "file = [\"*.c\", \"!gemm.c\"];",
                                        "file = \"../include/*.h\"; function = \"conv*\";",
                                        "target = \"arm64\"; loop = \"1.2\";"};
static const char *const assignments[] = {"count = 2;",
                                          "count = 3; max_count = 9;",
                                          "unroll = \"off\";",
                                          "max_count = 4; override_pragmas = true;",
                                          "peel = true; count = 5; override_pragmas = true;",
                                          "peel = false;"};

struct model {
  const struct uc_policy *policy;
  struct uc_settings settings;
  bool overrides[UC_KEY_COUNT];
};

static void lay_on(void *context, size_t rule, unsigned failing) {
  struct model *model = context;
  struct uc_settings own = uc_rule_settings(model->policy->rules[rule]);
  if (failing)
    return;
  uc_overlay(&model->settings, &own);
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (uc_is_set(&own, key))
      model->overrides[key] = uc_value(&own, UC_OVERRIDE_PRAGMAS, false);
}

static void check_place(struct uc_policy *policy, const char *text) {
  static const char *const files[] = {"/no/p/kernels/gemm.c", "/no/p/a.c", "/no/include/a.h"};
  static const char *const names[] = {"conv_3", "blend", "Fir<int, 4>::run", "f"};
  static const char *const positions[] = {"1", "1.2", NULL};
  static const char *const triples[] = {"aarch64-unknown-linux-gnu", "x86_64-pc-linux-gnu"};
  struct uc_place place = {.file = PICK(files),
                           .names = &PICK(names),
                           .name_count = 1,
                           .position = PICK(positions),
                           .line = (unsigned)pick(5),
                           .triple = PICK(triples)};
  struct model model = {.policy = policy};
  uc_policy_visit(policy, &place, UC_ALL_SELECTORS, lay_on, &model);
  struct uc_settings settings = {0}, overriding = {0};
  uc_policy_match(policy, &place, &settings, &overriding);
  const struct uc_setting *got = settings.at, *want = model.settings.at;
  for (int key = 0; key < UC_KEY_COUNT; key++) {
    CHECK(got[key].line == want[key].line && got[key].value == want[key].value, "%s", text);
    CHECK(uc_is_set(&overriding, key) == (got[key].line && model.overrides[key]), "%s", text);
    for (int other = 0; other < key; other++)
      CHECK((got[key].rank < got[other].rank) == (want[key].rank < want[other].rank), "%s", text);
  }
}

static void reject(void *context, const char *file, unsigned line, const char *message) {
  CHECK(false, "%s:%u: %s in %s", file, line, message, (const char *)context);
}

int main(void) {
  for (int round = 0; round < 200; round++) {
    char text[20000], *end = stpcpy(text, "rules = (\n");
    for (size_t left = 1 + pick(round % 2 ? 8 : 150); left--;)
      end += sprintf(end, "{ %s %s }%s\n", PICK(selectors), PICK(assignments), left ? "," : ");");
    struct uc_policy *policy = uc_policy_new();
    uc_policy_parse(policy, "p", "/no/p", text, strlen(text), reject, text);
    uc_policy_finish(policy);
    for (int i = 0; i < 20; i++)
      check_place(policy, text);
    uc_policy_free(policy);
  }
}
