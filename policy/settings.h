/* The keys of the policy language and the values in force for one loop. One schema table drives
 * the file reader, the pragmas, validation and `uclang-policy explain`. */
#ifndef UCLANG_POLICY_SETTINGS_H
#define UCLANG_POLICY_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum uc_key {
  UC_UNROLL,
  UC_COUNT,
  UC_THRESHOLD,
  UC_PARTIAL_THRESHOLD,
  UC_FULL_MAX_COUNT,
  UC_MAX_COUNT,
  UC_MAX_COPIES,
  UC_PARTIAL,
  UC_RUNTIME,
  UC_REMAINDER,
  UC_PEEL,
  UC_MAX_UPPER_BOUND,
  UC_VECTORIZE,
  UC_INTERLEAVE,
  UC_HEURISTIC,
  UC_MIN_SAVINGS_PERCENT,
  UC_MAX_SIZE,
  UC_MAX_GROWTH,
  UC_MAX_ITERATIONS,
  UC_MAX_REGISTERS,
  UC_MAX_LOADS,
  UC_TRIPS,
  UC_SPECIALIZE,
  UC_SHORT_ROWS,
  UC_PERIODS,
  UC_RECURRENCES,
  UC_EARLY_EXITS,
  UC_OVERRIDE_PRAGMAS,
  UC_POLLY,
  UC_TILE,
  UC_INTERCHANGE,
  UC_UNROLL_AND_JAM,
  UC_DISTRIBUTE,
  UC_FUSE,
  UC_KEY_COUNT
};

/* The values of UC_UNROLL. */
enum uc_unroll_mode { UC_UNROLL_AUTO, UC_UNROLL_FULL, UC_UNROLL_OFF };

enum uc_type { UC_TYPE_BOOL, UC_TYPE_NUMBER, UC_TYPE_MODE, UC_TYPE_SIZES };

/* A value of UC_TYPE_SIZES packs its sizes from the lowest bits up, and ends at the first 0. The
 * key's `min` and `max` bound each size. */
enum { UC_MOST_SIZES = 4, UC_SIZE_BITS = 16 };

/* The size at `index`, or 0 past the last. */
static inline unsigned uc_size_at(uint64_t sizes, unsigned index) {
  return index < UC_MOST_SIZES ? (uint16_t)(sizes >> index * UC_SIZE_BITS) : 0;
}

struct uc_key_info {
  const char *name;
  enum uc_type type;
  uint64_t min, max;
  bool has_default; /* Otherwise an unset key keeps clang's value. */
  uint64_t default_value;
  const char *summary;
};

extern const struct uc_key_info uc_schema[UC_KEY_COUNT];

/* What set a key, from the weakest to the strongest. */
enum uc_layer { UC_UNSET, UC_FLAG, UC_DEFAULTS, UC_RULE, UC_SCOPE_PRAGMA, UC_LOOP_PRAGMA };

struct uc_setting {
  enum uc_layer layer;
  uint64_t value;
  /* Orders the keys of one uc_settings: higher was laid on later, and the keys of one rule or
   * pragma share a rank. It settles conflicts between different keys, such as count and off. */
  unsigned rank;
  const char *file; /* Borrowed. For UC_FLAG, the flag's spelling, with line 0. */
  unsigned line;
};

/* All zero means that nothing is set. */
struct uc_settings {
  struct uc_setting at[UC_KEY_COUNT];
};

static inline bool uc_is_set(const struct uc_settings *settings, enum uc_key key) {
  return settings->at[key].layer != UC_UNSET;
}

/* The value set for `key`, else uclang's default for it, else `clang_value`. */
uint64_t uc_value(const struct uc_settings *settings, enum uc_key key, uint64_t clang_value);

/* Lays the keys that `over` sets on `settings`, ranked above all that it holds. `unroll` and
 * `count` answer the same question, so setting only one of them unsets the other. */
void uc_overlay(struct uc_settings *settings, const struct uc_settings *over);

/* Whether `key` asks for a transformation of loop nests. */
static inline bool uc_is_nest_key(enum uc_key key) { return UC_POLLY <= key && key <= UC_FUSE; }

/* Whether the settings ask for unrolling in a build where clang does none, as at -O1. */
bool uc_enables_unrolling(const struct uc_settings *settings);

#ifdef __cplusplus
}
#endif
#endif
