/* What uclang knows of clang's options. The build takes the table from clang's own. */
#include "common/options.h"
#include <stdbool.h>
#include <string.h>

static const struct {
  const char *spelling;
  unsigned values;
  bool joined; /* More text follows the spelling, as in -Xarch_arm64. */
} options[] = {
#include "options-with-values.inc"
};

const char *uc_after(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(text, prefix, length) ? NULL : text + length;
}

unsigned uc_value_count(const char *option) {
  if (option[0] != '-')
    return 0;
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    const char *rest = uc_after(option, options[i].spelling);
    /* The table has one spelling of those that take one dash or two, such as -include. */
    if (!rest)
      rest = uc_after(option + 1, options[i].spelling);
    if (rest && (options[i].joined || !*rest))
      return options[i].values;
  }
  return 0;
}
