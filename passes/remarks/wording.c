/* The text of a verdict. */
#include "passes/remarks/wording.h"
#include "policy/values.h"
#include <ctype.h>
#include <inttypes.h>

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

static const struct {
  const char *name, *text;
} reasons[] = {
    [UC_NO_REASON] = {"", "no gain was seen"},
    [UC_WHY_LIMIT] = {"limit", NULL},
    [UC_WHY_FORBIDDEN] = {"forbidden", NULL},
    [UC_WHY_PRAGMA] = {"pragma", "a pragma on the loop forbids it"},
    [UC_WHY_LEVEL] = {"level", "clang unrolls only on request at -O1 and with -fno-unroll-loops"},
    [UC_WHY_JAMMED] = {"jammed", "it is reserved for unroll-and-jam"},
    [UC_WHY_IRREGULAR] = {"irregular", "its control flow is too irregular"},
    [UC_WHY_UNCOPYABLE] = {"uncopyable", "it holds an instruction that must not be copied"},
    [UC_WHY_INLINING] = {"inlining", "it holds the only call of a function that was not inlined"},
    [UC_WHY_UNKNOWN_TRIPS] = {"unknown-trips", "its trip count is not a compile-time constant"},
    [UC_WHY_SANITIZED] = {"sanitized", "a sanitizer's checks hide its trip count"},
    [UC_WHY_UNCOUNTABLE] = {"uncountable", "its trip count cannot be computed before it starts"},
    [UC_WHY_EARLY_EXITS] = {"early-exits", "it has more than one exit and no constant trip count"},
    [UC_WHY_DIVISION] = {"costly-trips",
                         "its trip count needs a division, or is as costly to compute"},
    [UC_WHY_UNROTATED] = {"unrotated",
                          "its exit test is not at its end, and its trip count is no constant"},
    [UC_WHY_SHORT] = {"short", NULL},
    [UC_WHY_FLAT] = {"flat", "the profile shows few iterations"},
    [UC_WHY_UNOPTIMIZED] = {"unoptimized", "nothing is transformed at -O0 or under optnone"},
    [UC_WHY_NO_GAIN] = {"no-gain", "a trial showed no gain worth the size"},
    [UC_WHY_ROUNDING] = {"rounding",
                         "floating-point results might no longer equal clang's to the bit"},
    [UC_WHY_MINOR] = {"minor", "too little could be gained to repay the size"},
    [UC_WHY_NO_TRIAL] = {"no-trial",
                         "it holds code that the model cannot time, or would take too long to try"},
    [UC_WHY_NO_MODEL] = {"no-model", "the heuristic has no model of this target"},
    [UC_WHY_BUDGET] = {"budget", "trying it would take this file's compile past its budget"},
    [UC_WHY_GROWTH] = {"growth", " leaves no room for the heuristic's plan"},
    [UC_WHY_ONLY_CONSTANTS] = {"only-constants",
                               "it would only store or pass constants, in more code"},
    [UC_WHY_COLD] = {"cold", "the code is cold or optimized for size, and would grow"},
    [UC_WHY_CALLS] = {"calls", "it would only make copies of a call"},
    [UC_WHY_VECTORIZES] = {"vectorizes", "it was held back for the vectorizer, which is faster"},
    [UC_WHY_SPILLS] = {"spills", "it would spill registers"},
    [UC_WHY_MERGED] = {"merged", "it was merged into another loop of its nest"},
};

const char *uc_reason_name(enum uc_reason reason) { return reasons[reason].name; }

bool uc_has_remedy(const struct uc_decision *decision) {
  return decision->has_remedy && decision->remedy_value <= uc_schema[decision->remedy].max;
}

static void write_place(FILE *out, const struct uc_site *site, enum uc_key key) {
  fputs(" (", out);
  if (!site->settings.at[key].file && !uc_schema[key].has_default)
    fputs("clang's default", out);
  else
    uc_write_origin(out, site, key);
  fputs(")", out);
}

static void write_key(FILE *out, const struct uc_site *site, enum uc_key key) {
  uc_write_setting(out, key, uc_value(&site->settings, key, false));
  write_place(out, site, key);
}

static void write_excess(FILE *out, const struct uc_site *site,
                         const struct uc_decision *decision) {
  uint64_t reached = decision->reached;
  if (decision->limit == UC_MIN_SAVINGS_PERCENT)
    fprintf(out, "%" PRIu64 "%% saved (size %" PRIu64 " -> %" PRIu64 ") is below", reached,
            decision->estimate.before, decision->estimate.after);
  else if (decision->limit == UC_MAX_SIZE)
    fprintf(out, "size %" PRIu64 " %s exceeds", reached, decision->measure);
  else
    fprintf(out, "%s %" PRIu64 " %s", decision->measure, reached,
            reached > decision->allowed ? "exceeds" : "is not below");
  fprintf(out, " %s %" PRIu64, uc_schema[decision->limit].name, decision->allowed);
  write_place(out, site, decision->limit);
}

/* clang names a function's static tables function.table in C, and literals .str. */
static void write_table(FILE *out, const char *symbol) {
  if (!symbol || !*symbol || *symbol == '.') {
    fputs("constant data", out);
    return;
  }
  struct uc_text text;
  uc_demangle(symbol, text.at, sizeof text.at);
  const char *name = text.at;
  for (char *at = text.at; *at; at++)
    if (*at == '.' && isdigit((unsigned char)at[1]))
      at[0] = at[1] = '\0'; /* LLVM numbers names that clash. */
    else if (*at == '.' || *at == ':')
      name = at + 1;
  fprintf(out, "'%s'", name);
}

void uc_write_change(FILE *out, const struct uc_decision *decision) {
  switch (decision->change) {
  case UC_MAKE_CONST:
    fputs("making ", out);
    write_table(out, decision->table);
    fputs(decision->remedy_value > 1 ? " and its other tables const" : " const", out);
    break;
  case UC_LIST_TRIPS:
    fputs("listing its usual counts in trips", out);
    break;
  case UC_ADD_RESTRICT:
    fputs("restrict or a local copy of its bound", out);
    break;
  case UC_NO_CHANGE:
    break;
  }
}

static void write_source_advice(FILE *out, const struct uc_decision *decision) {
  static const char *const leads[] = {[UC_MAKE_CONST] = "; ",
                                      [UC_LIST_TRIPS] = "; if it is short, ",
                                      [UC_ADD_RESTRICT] =
                                          "; a store may change where it ends, which "};
  fputs(leads[decision->change], out);
  uc_write_change(out, decision);
  if (decision->change == UC_ADD_RESTRICT)
    fputs(" would rule out", out);
  else if (decision->change == UC_LIST_TRIPS)
    fprintf(out, " would pay (estimated %.2fx for %" PRIu64 ")", decision->remedy_speedup,
            decision->remedy_value);
  else
    fprintf(out, " would let it unroll (estimated %.2fx the speed)", decision->remedy_speedup);
}

static void write_remedy(FILE *out, const struct uc_decision *decision) {
  if (!uc_has_remedy(decision)) {
    if (decision->has_remedy)
      fprintf(out, "; %s cannot be raised that far", uc_schema[decision->remedy].name);
    return;
  }
  bool forces = decision->remedy == UC_COUNT ||
                (decision->remedy == UC_UNROLL && decision->remedy_value == UC_UNROLL_FULL);
  fputs("; ", out);
  uc_write_setting(out, decision->remedy, decision->remedy_value);
  fprintf(out, "%s would %s it", decision->needs_override ? " with override_pragmas = true" : "",
          forces ? "force" : "allow");
  if (decision->remedy_speedup && decision->remedy_speedup != decision->speedup)
    fprintf(out, " (estimated %.2fx the speed)", decision->remedy_speedup);
}

static void write_trial(FILE *out, const struct uc_decision *decision) {
  fprintf(out, "estimated %.2fx the speed, %+" PRId64 " bytes", decision->speedup,
          decision->growth);
}

void uc_write_reason(FILE *out, const struct uc_site *site, const struct uc_decision *decision) {
  static const char *const burdens[] = {"", "it holds inner loops, and ", "it makes calls, and "};
  enum uc_reason reason = decision->reason;
  if (reason == UC_WHY_LIMIT || reason == UC_WHY_FORBIDDEN)
    fputs(burdens[decision->burden], out);
  if (reason == UC_WHY_LIMIT || decision->is_over_limit)
    write_excess(out, site, decision);
  if (reason == UC_WHY_FORBIDDEN || reason == UC_WHY_GROWTH)
    write_key(out, site, decision->limit);
  if (reason == UC_WHY_SHORT)
    fprintf(out, "it runs at most %" PRIu64 " time%s", decision->reached,
            plural(decision->reached));
  else if (reasons[reason].text)
    fprintf(out, "%s%s", decision->is_over_limit ? ", and " : "", reasons[reason].text);
  if (decision->speedup) {
    fputs(reason == UC_WHY_NO_GAIN  ? " (unrolled: "
          : reason == UC_WHY_GROWTH ? " ("
                                    : " (rolled: ",
          out);
    write_trial(out, decision);
    fputs(")", out);
  }
  write_remedy(out, decision);
}

void uc_write_estimate(FILE *out, const struct uc_estimate *estimate) {
  if (estimate->table_loads) {
    fprintf(out, "%" PRIu64 " load%s from ", estimate->table_loads, plural(estimate->table_loads));
    write_table(out, estimate->table);
    fputs(estimate->table_loads == 1 ? " becomes a constant; " : " become constants; ", out);
  }
  if (estimate->promoted_arrays)
    fprintf(out, "%u local array%s registers; ", estimate->promoted_arrays,
            estimate->promoted_arrays == 1 ? " becomes" : "s become");
  fprintf(out, "size %" PRIu64 " -> %" PRIu64 "%s, %u%% saved", estimate->before, estimate->after,
          estimate->scaled ? " (scaled)" : "", uc_savings_percent(estimate));
}

/* The key of the policy's that bears most on the result, or UC_KEY_COUNT. */
static enum uc_key deciding_key(const struct uc_site *site, const struct uc_decision *decision) {
  enum uc_key keys[2] = {UC_COUNT, UC_UNROLL};
  if (decision->author == UC_BY_LLVM) {
    bool is_whole = decision->action == UC_UNROLLED_COMPLETELY || decision->is_straight;
    keys[0] = is_whole || decision->action == UC_PEELED ? UC_THRESHOLD : UC_PARTIAL_THRESHOLD;
    keys[1] = decision->action == UC_PEELED ? UC_PEEL
              : !decision->is_bound         ? (is_whole ? UC_THRESHOLD : UC_PARTIAL)
              : is_whole                    ? UC_MAX_UPPER_BOUND
                                            : UC_RUNTIME;
  }
  return uc_is_set(&site->settings, keys[0])   ? keys[0]
         : uc_is_set(&site->settings, keys[1]) ? keys[1]
                                               : UC_KEY_COUNT;
}

/* The heuristic goes unnamed: its estimate speaks for it. */
static void write_author(FILE *out, const struct uc_site *site,
                         const struct uc_decision *decision) {
  if (decision->author == UC_BY_HEURISTIC)
    return;
  enum uc_key key = deciding_key(site, decision);
  bool is_llvm = decision->author == UC_BY_LLVM;
  if (key != UC_KEY_COUNT) {
    fputs(is_llvm ? ", as LLVM chose under " : ", as asked by ", out);
    write_key(out, site, key);
  } else if (decision->author != UC_BY_POLICY) {
    fputs(is_llvm ? ", as LLVM chose" : ", as asked by its pragma", out);
  }
}

static void write_iterations(FILE *out, const struct uc_decision *decision, uint64_t count) {
  if (decision->fewest)
    fprintf(out, " (%u to ", decision->fewest);
  else
    fputs(decision->is_bound ? " (at most " : " (", out);
  fprintf(out, "%" PRIu64 " iteration%s)", count, plural(count));
}

static void write_vectorizing(FILE *out, const struct uc_decision *decision) {
  if (decision->is_scalar) {
    fprintf(out, "interleaved by %u in the vectorizer", decision->vector_step);
  } else if (decision->vector_step > 1) {
    fprintf(out, "vectorized (%u iterations at a time)", decision->vector_step);
  } else if (decision->vector_step) {
    fputs("vectorized (scalable vectors)", out);
  } else {
    fputs("vectorized into straight-line code", out);
    write_iterations(out, decision, decision->trips);
  }
  if (decision->chosen_width > 1)
    fprintf(out, ", %u lanes wide by the heuristic's choice", decision->chosen_width);
  if (decision->is_narrowed)
    fputs(", with sums narrowed to 16 bits", out);
  if (decision->is_straight && decision->factor)
    fprintf(out, ", then unrolled completely (%u pass%s)", decision->factor,
            decision->factor == 1 ? "" : "es");
  else if (decision->factor > 1)
    fprintf(out, ", then unrolled by %u", decision->factor);
}

static void write_action(FILE *out, const struct uc_decision *decision) {
  unsigned peeled = decision->peeled + decision->factor;
  switch (decision->action) {
  case UC_UNROLLED_COMPLETELY:
    fputs("unrolled completely", out);
    write_iterations(out, decision, decision->factor);
    fputs(decision->with_nest ? " with the loop around it" : "", out);
    break;
  case UC_UNROLLED_PARTIALLY:
    fprintf(out, "unrolled by %u (of %" PRIu64 " iterations)", decision->factor, decision->trips);
    break;
  case UC_UNROLLED_AT_RUN_TIME:
    fprintf(out, "unrolled by %u (run-time trip count)", decision->factor);
    break;
  case UC_PEELED:
    fprintf(out, "peeled (%u iteration%s)", peeled, plural(peeled));
    return;
  case UC_VECTORIZED:
    write_vectorizing(out, decision);
    break;
  case UC_TRANSFORMED:
    decision->describe(out, decision->value);
    break;
  case UC_REMOVED:
    fputs("removed before unrolling: it is unused, runs once at most, was merged with another "
          "loop, or became a formula or a "
          "library call",
          out);
    break;
  case UC_LEFT_TO_LINKER:
    fputs("left to link-time optimization", out);
    break;
  case UC_KEPT:
    fputs("not unrolled", out);
    break;
  }
  if (decision->peeled)
    fprintf(out, " after peeling %u iteration%s", decision->peeled, plural(decision->peeled));
}

static const char *lead_to_reason(const struct uc_decision *decision) {
  if (decision->action == UC_KEPT)
    return ": ";
  if (decision->reason == UC_WHY_GROWTH)
    return "; ";
  if ((decision->is_opinion && decision->reason != UC_WHY_SHORT) ||
      (decision->reason == UC_WHY_LIMIT && decision->limit == UC_FULL_MAX_COUNT))
    return "; not unrolled completely: ";
  return decision->factor && decision->action != UC_PEELED ? "; no further: " : "; not unrolled: ";
}

static void write_gain(FILE *out, const struct uc_decision *decision) {
  if (decision->estimate.iterations) {
    fputs(": ", out);
    uc_write_estimate(out, &decision->estimate);
  }
  if (decision->speedup) {
    fputs(decision->estimate.iterations ? "; " : ": ", out);
    write_trial(out, decision);
  }
}

void uc_write_decision(FILE *out, const struct uc_site *site, const struct uc_decision *decision) {
  write_action(out, decision);
  if (decision->factor)
    write_author(out, site, decision);
  /* Unrolling an outer loop without a jam gains nothing, so clang's limits on that are no news. */
  if (decision->obstacle && decision->burden == UC_HOLDS_LOOPS && !decision->is_unmet &&
      (decision->reason == UC_WHY_LIMIT || decision->reason == UC_WHY_FORBIDDEN) &&
      !uc_is_set(&site->settings, decision->limit)) {
    fputs(": it holds inner loops", out);
  } else if (decision->action == UC_KEPT || decision->reason) {
    fputs(lead_to_reason(decision), out);
    uc_write_reason(out, site, decision);
  } else {
    write_gain(out, decision);
  }
  if (decision->obstacle)
    fprintf(out, "; %s", decision->obstacle->text);
  if (decision->chosen_width == 1 && decision->reason != UC_WHY_COLD)
    fputs("; the heuristic kept it from the loop vectorizer, as a trial found that faster", out);
  if (decision->change)
    write_source_advice(out, decision);
}
