/* The text of a verdict. */
#include "passes/wording.h"
#include "policy/values.h"
#include <inttypes.h>
#include <string.h>

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

void uc_write_setting(FILE *out, enum uc_key key, uint64_t value) {
  fprintf(out, "%s = %s", uc_schema[key].name, uc_print_value(key, value, true).at);
}

void uc_write_origin(FILE *out, const struct uc_site *site, enum uc_key key) {
  const struct uc_setting *setting = &site->settings.at[key];
  if (setting->layer == UC_UNSET || !setting->file)
    fputs(uc_schema[key].has_default ? "default" : "clang's default for this target and level",
          out);
  else if (setting->line)
    fprintf(out, "%s:%u", setting->file, setting->line);
  else
    fputs(setting->file, out);
}

static void write_limit(FILE *out, const struct uc_site *site, const struct uc_decision *decision) {
  const char *name = uc_schema[decision->limit].name;
  if (decision->reason == UC_WHY_FORBIDDEN)
    uc_write_setting(out, decision->limit, uc_value(&site->settings, decision->limit, false));
  else if (decision->limit == UC_MIN_SAVINGS_PERCENT)
    fprintf(out, "%" PRIu64 "%% saved (size %" PRIu64 " -> %" PRIu64 ") is below %s %" PRIu64,
            decision->reached, decision->estimate.before, decision->estimate.after, name,
            decision->allowed);
  else if (decision->limit == UC_MAX_SIZE)
    fprintf(out, "size %" PRIu64 " %s exceeds %s %" PRIu64, decision->reached, decision->measure,
            name, decision->allowed);
  else
    fprintf(out, "%s %" PRIu64 " %s %s %" PRIu64, decision->measure, decision->reached,
            decision->reached > decision->allowed ? "exceeds" : "is not below", name,
            decision->allowed);
  fputs(" (", out);
  uc_write_origin(out, site, decision->limit);
  fputs(")", out);
}

static void write_reason(FILE *out, const struct uc_site *site,
                         const struct uc_decision *decision) {
  static const char *const causes[] = {
      [UC_NO_REASON] = "no gain was seen",
      [UC_WHY_PRAGMA] = "a pragma on the loop forbids it",
      [UC_WHY_LEVEL] = "clang unrolls only on request at -O1 and with -fno-unroll-loops",
      [UC_WHY_JAMMED] = "it is reserved for unroll-and-jam",
      [UC_WHY_IRREGULAR] = "its control flow is too irregular",
      [UC_WHY_UNCOPYABLE] = "it holds an instruction that must not be copied",
      [UC_WHY_INLINING] = "it calls a function that may still be inlined",
      [UC_WHY_UNKNOWN_TRIPS] = "its trip count is not a compile-time constant",
      [UC_WHY_NO_REMAINDER] = "its trip count is unknown on entry, depends on an early exit, or "
                              "needs a division",
      [UC_WHY_NO_GAIN] = "a trial showed no gain worth the size",
      [UC_WHY_NO_TRIAL] = "it cannot be tried apart from its function",
      [UC_WHY_ONLY_CONSTANTS] = "it would only store or pass constants, in more code",
      [UC_WHY_COLD] = "the code is cold or optimized for size, and would grow",
      [UC_WHY_MINOR] = "it does too little of the work around it to repay the size",
      [UC_WHY_CALLS] = "it would only make copies of a call",
      [UC_WHY_VECTORIZES] = "it is faster left to the vectorizer",
      [UC_WHY_SPILLS] = "it would spill registers",
  };
  if (decision->reason == UC_WHY_LIMIT || decision->reason == UC_WHY_FORBIDDEN)
    write_limit(out, site, decision);
  else if (decision->reason == UC_WHY_SHORT)
    fprintf(out, "it runs at most %" PRIu64 " time%s", decision->reached,
            plural(decision->reached));
  else
    fputs(causes[decision->reason], out);
  if (decision->speedup)
    fprintf(out, " (%s: estimated %.2fx the speed, %+" PRId64 " bytes)",
            decision->reason == UC_WHY_NO_GAIN ? "unrolled" : "rolled", decision->speedup,
            decision->growth);
  if (decision->has_remedy && decision->remedy_value <= uc_schema[decision->remedy].max) {
    fputs("; ", out);
    uc_write_setting(out, decision->remedy, decision->remedy_value);
    fputs(decision->remedy == UC_UNROLL || decision->remedy == UC_COUNT ? " would force it"
                                                                        : " would allow it",
          out);
  }
}

void uc_write_estimate(FILE *out, const struct uc_estimate *estimate) {
  if (estimate->table_loads) {
    /* clang names a function's static tables function.table, and literals .str. */
    const char *name = estimate->table ? estimate->table : "", *dot = strrchr(name, '.');
    fprintf(out, "%" PRIu64 " load%s from ", estimate->table_loads, plural(estimate->table_loads));
    if (*name && *name != '.' && strncmp(name, "_Z", 2) != 0)
      fprintf(out, "'%s'", dot ? dot + 1 : name);
    else
      fputs("constant data", out);
    fputs(estimate->table_loads == 1 ? " becomes a constant; " : " become constants; ", out);
  }
  if (estimate->promoted_arrays)
    fprintf(out, "%u local array%s registers; ", estimate->promoted_arrays,
            estimate->promoted_arrays == 1 ? " becomes" : "s become");
  fprintf(out, "size %" PRIu64 " -> %" PRIu64 "%s, %u%% saved", estimate->before, estimate->after,
          estimate->scaled ? " (scaled)" : "", uc_savings_percent(estimate));
}

static void write_author(FILE *out, const struct uc_site *site,
                         const struct uc_decision *decision) {
  enum uc_key key = uc_is_set(&site->settings, UC_COUNT) ? UC_COUNT : UC_UNROLL;
  if (decision->author == UC_BY_LLVM) {
    fputs(" by LLVM's size limits", out);
  } else if (decision->author != UC_BY_HEURISTIC && uc_is_set(&site->settings, key)) {
    fputs(" by ", out);
    uc_write_setting(out, key, uc_value(&site->settings, key, 0));
    fputs(" (", out);
    uc_write_origin(out, site, key);
    fputs(")", out);
  } else if (decision->author == UC_BY_PRAGMA) {
    fputs(" by its pragma", out);
  }
}

static void write_action(FILE *out, const struct uc_decision *decision) {
  switch (decision->action) {
  case UC_UNROLLED_COMPLETELY:
    fprintf(out, "unrolled completely (%s%u iteration%s)%s", decision->is_bound ? "at most " : "",
            decision->factor, plural(decision->factor),
            decision->with_nest ? " with the loop around it" : "");
    break;
  case UC_UNROLLED_PARTIALLY:
    fprintf(out, "unrolled by %u (of %" PRIu64 " iterations)", decision->factor, decision->trips);
    break;
  case UC_UNROLLED_AT_RUN_TIME:
    fprintf(out, "unrolled by %u (run-time trip count)", decision->factor);
    break;
  case UC_PEELED:
    fprintf(out, "peeled (%u iteration%s)", decision->factor, plural(decision->factor));
    break;
  case UC_VECTORIZED:
    fputs(decision->vector_step ? "vectorized" : "vectorized into straight-line code", out);
    if (decision->vector_step > 1)
      fprintf(out, " (%u iterations at a time)", decision->vector_step);
    if (decision->factor > 1 && decision->vector_step)
      fprintf(out, ", then unrolled by %u", decision->factor);
    break;
  case UC_REMOVED:
    fputs("removed before unrolling: it is dead, runs once, or became a formula or a library call",
          out);
    break;
  case UC_LEFT_TO_LINKER:
    fputs("left to link-time optimization", out);
    break;
  case UC_KEPT:
    fputs("not unrolled", out);
    break;
  }
}

void uc_write_decision(FILE *out, const struct uc_site *site, const struct uc_decision *decision) {
  write_action(out, decision);
  if (decision->factor && (decision->action != UC_VECTORIZED || decision->vector_step))
    write_author(out, site, decision);
  if (decision->action == UC_KEPT || decision->reason) {
    fputs(decision->action == UC_KEPT ? ": "
          : decision->factor          ? "; no further: "
                                      : "; not unrolled: ",
          out);
    write_reason(out, site, decision);
  } else if (decision->estimate.iterations) {
    fputs(": ", out);
    uc_write_estimate(out, &decision->estimate);
    if (decision->speedup)
      fprintf(out, "; estimated %.2fx the speed, %+" PRId64 " bytes", decision->speedup,
              decision->growth);
  }
}
