/* A record's name and fields describe one fate. The others are known only by their words, which
 * docs/remarks.md gives. */
#include "tools/records/outcomes.h"
#include "tools/records/fields.h"
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name;
  const char *wording; /* A glob for the start of the message. */
} outcomes[UC_OUTCOME_COUNT] = {
    [UC_OUTCOME_COMPLETE] = {"UnrolledCompletely", "unrolled completely*"},
    [UC_OUTCOME_PARTIAL] = {"UnrolledPartially", "unrolled by +([0-9]) (of *"},
    [UC_OUTCOME_RUN_TIME] = {"UnrolledAtRunTime", "unrolled by +([0-9]) (run-time *"},
    [UC_OUTCOME_PEELED] = {"Peeled", "peeled*"},
    [UC_OUTCOME_VECTORIZED] = {"Vectorized", "@(vectorized|interleaved)*"},
    [UC_OUTCOME_TRANSFORMED] = {"Transformed", ""},
    [UC_OUTCOME_KEPT] = {"Kept", "not *"},
    [UC_OUTCOME_REMOVED] = {"Removed", "removed*"},
    [UC_OUTCOME_LEFT_TO_LINKER] = {"LeftToLinker", "left to link*"},
};

bool uc_set_outcome(struct uc_verdict *verdict, const char *name, bool is_transformed) {
  verdict->name = name;
  verdict->outcome = is_transformed ? UC_OUTCOME_TRANSFORMED : UC_OUTCOME_KEPT;
  for (enum uc_outcome each = 0; each < UC_OUTCOME_COUNT; each++)
    if (!strcmp(name, outcomes[each].name))
      verdict->outcome = each;
  return fnmatch("+([[:alnum:]_-])", name, FNM_EXTMATCH) == 0;
}

bool uc_is_transformed(const struct uc_verdict *verdict) {
  return verdict->outcome < UC_OUTCOME_KEPT;
}

struct uc_text uc_outcome_words(const struct uc_verdict *verdict) {
  struct uc_text words = {0};
  char *out = words.at;
  for (const char *c = verdict->name; *c && out + 2 < words.at + sizeof words.at; c++) {
    if (c > verdict->name && isupper((unsigned char)*c) && islower((unsigned char)c[-1]))
      *out++ = ' ';
    *out++ = (char)tolower((unsigned char)*c);
  }
  return words;
}

/* The number at `text`, or after its first words: 4 for "unrolled by 4". */
static uint64_t leading_number(const char *text) {
  return text ? strtoull(text + strspn(text, "abcdefghijklmnopqrstuvwxyz ("), NULL, 10) : 0;
}

static struct uc_verdict *fate_of(struct uc_arena *pool, const char *message) {
  struct uc_verdict *fate = uc_arena_take(pool, sizeof *fate);
  *fate = uc_blank_verdict();
  fate->message = message;
  fate->is_partial = true;
  uc_set_outcome(fate, outcomes[UC_OUTCOME_TRANSFORMED].name, true);
  for (enum uc_outcome each = 0; each < UC_OUTCOME_COUNT; each++)
    if (fnmatch(outcomes[each].wording, message, FNM_EXTMATCH) == 0)
      uc_set_outcome(fate, outcomes[each].name, true);
  if (fate->outcome == UC_OUTCOME_VECTORIZED) {
    fate->vector_step = leading_number(message);
    fate->factor = leading_number(strstr(message, "then unrolled"));
  } else if (uc_is_transformed(fate)) {
    fate->factor = leading_number(message);
  }
  return fate;
}

void uc_split_fates(struct uc_arena *pool, struct uc_verdict *verdict) {
  /* Each fate ends with a label such as "[3 of 6 copies, in 'planes']". */
  static const char label[] = " copies, ", seam[] = "']; ";
  if (!strstr(verdict->message, seam))
    return;
  char *text = uc_arena_copy(pool, verdict->message);
  verdict->message = text;
  for (char *end; (end = strstr(text, seam)) && strstr(end, label); verdict = verdict->next) {
    text = end + strlen(seam);
    *strchr(end, ';') = '\0';
    verdict->next = fate_of(pool, text);
  }
}
