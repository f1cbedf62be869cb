/* The schema table, and how settings from several sources combine. */
#include "policy/settings.h"

/* LLVM keeps sizes and counts in 32 bits. */
#define LARGEST INT32_MAX

#define FLAG(name, summary) {name, UC_TYPE_BOOL, 0, 1, false, 0, summary}
#define FLAG_OR(name, value, summary) {name, UC_TYPE_BOOL, 0, 1, true, value, summary}
#define NUMBER(name, min, max, summary) {name, UC_TYPE_NUMBER, min, max, false, 0, summary}
#define NUMBER_OR(name, min, max, value, summary)                                                  \
  {name, UC_TYPE_NUMBER, min, max, true, value, summary}

const struct uc_key_info uc_schema[UC_KEY_COUNT] = {
    [UC_UNROLL] = {"unroll", UC_TYPE_MODE, UC_UNROLL_AUTO, UC_UNROLL_OFF, true, UC_UNROLL_AUTO,
                   "\"auto\", \"full\", or \"off\": no unrolling, peeling or interleaving"},
    [UC_COUNT] = NUMBER("count", 1, LARGEST, "this exact factor"),
    [UC_THRESHOLD] = NUMBER("threshold", 0, LARGEST, "LLVM's size limit for complete unrolling"),
    [UC_PARTIAL_THRESHOLD] =
        NUMBER("partial_threshold", 0, LARGEST, "LLVM's size limit for partial unrolling"),
    [UC_FULL_MAX_COUNT] =
        NUMBER("full_max_count", 0, LARGEST, "most iterations unrolled completely"),
    [UC_MAX_COUNT] = NUMBER("max_count", 0, LARGEST, "largest partial or run-time factor"),
    [UC_MAX_COPIES] =
        NUMBER_OR("max_copies", 1, LARGEST, 4096, "most copies of one body across a nest"),
    [UC_PARTIAL] = FLAG("partial", "allow partial unrolling"),
    [UC_RUNTIME] = FLAG("runtime", "allow unrolling where the trip count is not a constant"),
    [UC_REMAINDER] = FLAG("remainder", "allow a factor that leaves a remainder"),
    [UC_PEEL] = FLAG("peel", "allow peeling"),
    [UC_MAX_UPPER_BOUND] = NUMBER("max_upper_bound", 0, LARGEST,
                                  "largest bound up to which early exits are unrolled completely"),
    [UC_VECTORIZE] = FLAG("vectorize", "allow vectorizing"),
    [UC_INTERLEAVE] = NUMBER("interleave", 1, 16, "the interleave count"),
    [UC_HEURISTIC] = FLAG_OR("heuristic", true, "use uclang's own judgement"),
    [UC_MIN_SAVINGS_PERCENT] = NUMBER_OR("min_savings_percent", 0, 100, 15,
                                         "share of the unrolled code that must simplify away"),
    [UC_MAX_SIZE] = NUMBER_OR("max_size", 0, LARGEST, 4000, "largest size after simplification"),
    [UC_MAX_GROWTH] =
        NUMBER("max_growth", 0, LARGEST, "most bytes that the heuristic may add to a file"),
    [UC_MAX_ITERATIONS] = NUMBER_OR("max_iterations", 0, 1000000, 1000,
                                    "iterations simulated before the estimate is scaled"),
    [UC_MAX_REGISTERS] = NUMBER("max_registers", 1, LARGEST, "most live values"),
    [UC_MAX_LOADS] = NUMBER("max_loads", 0, LARGEST, "most loads per unrolled body"),
    [UC_TRIPS] = {"trips", UC_TYPE_SIZES, 1, UINT16_MAX, false, 0,
                  "usual trip counts, each of which gets a copy"},
    [UC_SPECIALIZE] =
        FLAG_OR("specialize", true, "copy code for values found in callers or a profile"),
    [UC_SHORT_ROWS] = FLAG_OR("short_rows", true, "vectorize short rows by their width"),
    [UC_PERIODS] = FLAG_OR("periods", true, "exploit counters and indices that wrap"),
    [UC_RECURRENCES] = FLAG_OR("recurrences", true, "vectorize hashes, scans and a running best"),
    [UC_EARLY_EXITS] = FLAG_OR("early_exits", true, "test a search's bound once for several steps"),
    [UC_OVERRIDE_PRAGMAS] = FLAG_OR("override_pragmas", false, "let this rule beat pragmas"),
    [UC_POLLY] = FLAG_OR("polly", false, "let Polly reschedule the nest"),
    [UC_TILE] = {"tile", UC_TYPE_SIZES, 1, 4096, false, 0, "Polly's tile sizes, outermost first"},
    [UC_INTERCHANGE] = FLAG_OR("interchange", false, "exchange the loops of the nest"),
    [UC_UNROLL_AND_JAM] =
        NUMBER("unroll_and_jam", 1, 64, "unroll an outer loop and jam the inner copies"),
    [UC_DISTRIBUTE] = FLAG_OR("distribute", false, "split off the part that cannot be vectorized"),
    [UC_FUSE] = FLAG_OR("fuse", false, "merge neighbouring loops"),
};

uint64_t uc_value(const struct uc_settings *settings, enum uc_key key, uint64_t clang_value) {
  if (uc_is_set(settings, key))
    return settings->at[key].value;
  return uc_schema[key].has_default ? uc_schema[key].default_value : clang_value;
}

void uc_overlay(struct uc_settings *settings, const struct uc_settings *over) {
  unsigned base = 0;
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (settings->at[key].rank > base)
      base = settings->at[key].rank;
  if (uc_is_set(over, UC_UNROLL) || uc_is_set(over, UC_COUNT))
    settings->at[UC_UNROLL] = settings->at[UC_COUNT] = (struct uc_setting){0};
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (uc_is_set(over, key)) {
      settings->at[key] = over->at[key];
      settings->at[key].rank += base + 1;
    }
}

bool uc_enables_unrolling(const struct uc_settings *settings) {
  static const enum uc_key enabling[] = {UC_COUNT,   UC_THRESHOLD, UC_PARTIAL_THRESHOLD,
                                         UC_PARTIAL, UC_RUNTIME,   UC_HEURISTIC};
  if (uc_is_set(settings, UC_UNROLL))
    return settings->at[UC_UNROLL].value != UC_UNROLL_OFF;
  for (unsigned i = 0; i < sizeof enabling / sizeof *enabling; i++)
    if (uc_is_set(settings, enabling[i]) && settings->at[enabling[i]].value)
      return true;
  return uc_is_set(settings, UC_MIN_SAVINGS_PERCENT) || uc_is_set(settings, UC_MAX_SIZE);
}
