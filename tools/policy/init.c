/* `uclang-policy init`: writes a starter policy in which everything is commented out. */
#include "common/support.h"
#include "policy/rules.h"
#include "policy/values.h"
#include "tools/policy/commands.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char opening[] =
    "# How uclang unrolls the loops in this directory and below. See `man uclang.cfg`.\n"
    "# As written this file changes nothing. `uclang-policy check` validates it.\n"
    "\n"
    "# Lay this file over the next uclang.cfg further up:\n"
    "# inherit = true;\n"
    "\n"
    "# Settings for every loop. Values shown are the defaults; N and BOOL stand for clang's own.\n"
    "defaults = {\n";

static const char closing[] =
    "};\n"
    "\n"
    "# Settings for some loops, chosen by file, function, inlined_into, loop, line, target and "
    "cpu.\n"
    "# Later rules win. Commas go between rules, and none after the last.\n"
    "rules = (\n"
    "  # { file = \"third_party/**\"; unroll = \"off\"; },\n"
    "  # { function = [ \"conv_*\", \"dsp::Fir::run\" ]; min_savings_percent = 10; },\n"
    "  # { file = \"src/gemm.c\"; function = \"micro_kernel\"; loop = \"1.2\"; count = 4; },\n"
    "  # { target = \"aarch64\"; function = \"blend\"; runtime = true; }\n"
    ");\n";

static void write_starter(FILE *file) {
  fputs(opening, file);
  for (int key = 0; key < UC_KEY_COUNT; key++) {
    const struct uc_key_info *info = &uc_schema[key];
    static const char *const blanks[] = {
        [UC_TYPE_BOOL] = "BOOL", [UC_TYPE_NUMBER] = "N", [UC_TYPE_SIZES] = "[N, N]"};
    struct uc_text value = info->has_default ? uc_print_value(key, info->default_value, true)
                                             : uc_text_of("%s", blanks[info->type]);
    fprintf(file, "  # %-26s # %s\n", uc_text_of("%s = %s;", info->name, value.at).at,
            info->summary);
  }
  fputs(closing, file);
}

int uc_init(const struct uc_request *request) {
  const char *path = request->operands[0] ? request->operands[0] : UC_POLICY_NAME;
  if (!strcmp(path, "-")) {
    write_starter(stdout);
    return 0;
  }
  FILE *file = fopen(path, "wx");
  if (!file)
    uc_fatal("cannot create %s: %s", path, strerror(errno));
  write_starter(file);
  bool failed = ferror(file);
  if (fclose(file) != 0 || failed) {
    int cause = errno;
    remove(path);
    uc_fatal("cannot write %s: %s", path, strerror(cause));
  }
  printf("wrote %s\n", path);
  return 0;
}
