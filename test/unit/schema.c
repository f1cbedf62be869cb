/* Prints each key as uclang.cfg(5) must introduce it, and checks that values survive printing. */
#include "policy/values.h"
#include "test/unit/check.h"

static struct uc_text range_of(enum uc_key key) {
  const struct uc_key_info *info = &uc_schema[key];
  if (info->type != UC_TYPE_NUMBER)
    return uc_text_of("%s", strstr(uc_expectation(key).at, "must be ") + strlen("must be "));
  if (info->max == INT32_MAX)
    return uc_text_of("from %u", (unsigned)info->min);
  return uc_text_of("from %u to %u", (unsigned)info->min, (unsigned)info->max);
}

int main(void) {
  for (int key = 0; key < UC_KEY_COUNT; key++) {
    const struct uc_key_info *info = &uc_schema[key];
    uint64_t value;
    CHECK(uc_parse_value(key, uc_print_value(key, info->max, false).at, &value) &&
              value == info->max,
          "%s", info->name);
    printf("%s (%s", info->name, range_of(key).at);
    if (info->has_default)
      printf("; default %s", uc_print_value(key, info->default_value, true).at);
    puts(")");
  }
}
