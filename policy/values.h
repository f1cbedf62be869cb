/* Names and values of settings as users write them, for policy files and pragmas alike. */
#ifndef UCLANG_POLICY_VALUES_H
#define UCLANG_POLICY_VALUES_H

#include "policy/settings.h"
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A short text, returned by value so that there is nothing to free. */
struct uc_text {
  char at[256];
};

/* Formats as printf does, cutting off what does not fit. */
struct uc_text uc_text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The key of that name, or UC_KEY_COUNT. */
enum uc_key uc_find_key(const char *name);

/* The likeliest word meant by `name`, among the keys if `with_keys` and the NULL-terminated
 * `others`, which may be NULL. Returns NULL if none is close. */
const char *uc_nearest_word(const char *name, bool with_keys, const char *const *others);

/* "unknown key 'cuont'; did you mean 'count'?", suggesting a key or one of `others`. */
struct uc_text uc_unknown_key(const char *name, const char *const *others);

/* Whether the key accepts this value. */
bool uc_is_valid(enum uc_key key, uint64_t value);

/* Sets the number at `index` of a value: one of its sizes, or else all of it. Returns whether the
 * key accepts that number. */
bool uc_set_number(enum uc_key key, uint64_t *value, unsigned index, uint64_t number);

/* "'count' must be a whole number from 1 to 2147483647": the message for any unfit value. */
struct uc_text uc_expectation(enum uc_key key);

/* Reads a valid value from a bare word: `true`, `off`, `16`, `32, 8`.
 * Returns whether it is one. */
bool uc_parse_value(enum uc_key key, const char *word, uint64_t *value);

/* A valid value as a bare word, or if `quoted` as a policy file has it. */
struct uc_text uc_print_value(enum uc_key key, uint64_t value, bool quoted);

/* Why the keys of one rule or pragma contradict each other, or NULL if they do not. */
const char *uc_contradiction(const struct uc_settings *settings);

#ifdef __cplusplus
}
#endif
#endif
