/* Inlining, unrolling and templates make many copies of a source loop. Copies whose fates read the
 * same are merged; where they differ, the one verdict names each fate with its copies. */
#include "passes/remarks/verdicts.h"
#include "passes/remarks/remark.h"
#include "passes/remarks/wording.h"
#include "policy/values.h"
#include <stdlib.h>
#include <string.h>

/* The characters of a verdict; and of those, what a label of copies and a count of further fates
 * may need. */
enum { LONGEST_VERDICT = 240, LABEL_ROOM = 48, COUNT_ROOM = 24 };

struct fate {
  struct uc_site site; /* Instantiations of a template can differ in their settings. */
  struct uc_decision decision;
  const char *symbol;
  char *text;
  unsigned copies;
  bool is_default;
  bool is_spread; /* Its copies stand in several functions. */
  struct fate *next;
};

struct opinion {
  struct uc_decision decision;
  const char *symbol;
  uint64_t trips;
  struct opinion *next;
};

struct note {
  const char *text;
  struct note *next;
};

struct entry {
  struct uc_site site;
  struct fate *fates, **last_fate;
  struct opinion *opinions;
  struct note *notes;
  bool has_unmet_note;
  struct entry *next, *next_at_place;
};

struct uc_verdicts {
  struct uc_pool *pool;
  struct entry *entries, **last;
  bool is_of_ir;
};

struct uc_verdicts *uc_verdicts_new(void) {
  struct uc_pool *pool = uc_pool_new();
  struct uc_verdicts *verdicts = UC_NEW(pool, struct uc_verdicts, 1);
  *verdicts = (struct uc_verdicts){.pool = pool, .last = &verdicts->entries};
  return verdicts;
}

void uc_verdicts_free(struct uc_verdicts *verdicts) { uc_pool_free(verdicts->pool); }

static const char *text_or_empty(const char *text) { return text ? text : ""; }

static char *keep(struct uc_verdicts *verdicts, const char *text) {
  size_t size = strlen(text) + 1;
  return memcpy(uc_allocate(verdicts->pool, size), text, size);
}

/* Turns each "(/some/folder/file:3)" into "(file:3)". */
static char *drop_folders(char *text) {
  for (char *open = text; open && (open = strchr(open, '(')); open++) {
    char *slash = memrchr(open, '/', strcspn(open, ")"));
    if (slash && memchr(slash, ':', strcspn(slash, ")")))
      memmove(open + 1, slash + 1, strlen(slash + 1) + 1);
  }
  return text;
}

static bool is_same_text(const char *one, const char *other) {
  return !strcmp(text_or_empty(one), text_or_empty(other));
}

/* Loops from one macro share a line and column, and differ in position. A loop that has lost its
 * stamp has only its debug location, whose path may be spelled otherwise. */
static bool is_same_loop(const struct uc_site *known, const struct uc_site *site) {
  if (!site->line && (!site->id || !known->id))
    return site->id == known->id && is_same_text(known->function, site->function);
  if (!site->id || !known->id)
    return is_same_text(basename(text_or_empty(known->file)), basename(text_or_empty(site->file)));
  return is_same_text(known->file, site->file) && is_same_text(known->position, site->position);
}

static struct entry *entry_for(struct uc_verdicts *verdicts, const struct uc_site *site) {
  uint64_t place = site->line ? (uint64_t)site->line << 32 | site->column : site->id;
  struct entry **link = (struct entry **)uc_slot(verdicts->pool, NULL, place);
  while (*link && !is_same_loop(&(*link)->site, site))
    link = &(*link)->next_at_place;
  if (!*link) {
    struct entry *entry = *link = *verdicts->last = UC_NEW(verdicts->pool, struct entry, 1);
    entry->site = *site;
    entry->last_fate = &entry->fates;
    verdicts->last = &entry->next;
  }
  return *link;
}

void uc_verdicts_expect_ir(struct uc_verdicts *verdicts) { verdicts->is_of_ir = true; }

void uc_verdicts_expect(struct uc_verdicts *verdicts, const struct uc_site *site) {
  entry_for(verdicts, site);
}

/* A copy of the function's name, which outlives the function. */
static const char *symbol_of(struct uc_function *function) {
  struct uc_verdicts *verdicts = function->session->verdicts;
  size_t length;
  const char *name = LLVMGetValueName2(function->ir, &length);
  const char **kept = (const char **)uc_slot(verdicts->pool, function->ir, 0);
  if (!*kept || strcmp(*kept, name) != 0)
    *kept = keep(verdicts, name);
  return *kept;
}

static void add_fate(struct uc_function *function, const struct uc_site *site,
                     const struct uc_decision *decision, bool is_default) {
  struct uc_session *session = function->session;
  bool can_be_named = site->line || site->id || session->verdicts->is_of_ir;
  if (session->in_trial || !(decision->is_unmet || (session->explaining && can_be_named)))
    return;
  struct uc_verdicts *verdicts = session->verdicts;
  const char *symbol = symbol_of(function);
  struct entry *entry = entry_for(verdicts, site);
  struct fate *fate = *entry->last_fate = UC_NEW(verdicts->pool, struct fate, 1);
  *fate = (struct fate){.site = *site,
                        .decision = *decision,
                        .symbol = symbol,
                        .copies = 1,
                        .is_default = is_default};
  entry->last_fate = &fate->next;
  if (decision->estimate.table)
    fate->decision.estimate.table = keep(verdicts, decision->estimate.table);
  /* The latest word on a loop in a function; a default gives way to any later one. */
  uint64_t copy = (uintptr_t)symbol ^ (uint64_t)site->version << 48;
  struct fate **latest = (struct fate **)uc_slot(verdicts->pool, entry, copy);
  if (*latest && (*latest)->is_default)
    (*latest)->copies = 0;
  *latest = fate;
}

void uc_record(struct uc_function *function, const struct uc_site *site,
               const struct uc_decision *decision) {
  add_fate(function, site, decision, false);
}

void uc_record_default(struct uc_function *function, const struct uc_site *site,
                       const struct uc_decision *decision) {
  add_fate(function, site, decision, true);
}

void uc_record_survivor(struct uc_function *function, const struct uc_site *site,
                        bool is_optimized) {
  enum uc_reason reason = is_optimized ? UC_WHY_IRREGULAR : UC_WHY_UNOPTIMIZED;
  if (site->id && !entry_for(function->session->verdicts, site)->fates)
    uc_record(function, site, &(struct uc_decision){.reason = reason});
}

void uc_record_note(struct uc_function *function, const struct uc_site *site, const char *text) {
  if (!function->session->explaining)
    return;
  struct uc_verdicts *verdicts = function->session->verdicts;
  struct note **link = &entry_for(verdicts, site)->notes;
  text = drop_folders(keep(verdicts, text));
  while (*link && strcmp((*link)->text, text) != 0)
    link = &(*link)->next;
  if (!*link) {
    *link = UC_NEW(verdicts->pool, struct note, 1);
    (*link)->text = text;
  }
}

void uc_record_unmet_note(struct uc_function *function, const struct uc_site *site,
                          const char *text) {
  uc_record_note(function, site, text);
  if (function->session->explaining)
    entry_for(function->session->verdicts, site)->has_unmet_note = true;
}

void uc_record_opinion(struct uc_function *function, const struct uc_site *site, uint64_t trips,
                       const struct uc_decision *decision) {
  if (!function->session->explaining)
    return;
  struct uc_verdicts *verdicts = function->session->verdicts;
  struct entry *entry = entry_for(verdicts, site);
  struct opinion *opinion = UC_NEW(verdicts->pool, struct opinion, 1);
  *opinion = (struct opinion){*decision, symbol_of(function), trips, entry->opinions};
  opinion->decision.estimate.table = NULL;
  if (decision->table)
    opinion->decision.table = keep(verdicts, decision->table);
  entry->opinions = opinion;
}

const struct uc_decision *uc_opinion(struct uc_function *function, const struct uc_site *site,
                                     uint64_t trips, unsigned step) {
  if (!function->session->explaining)
    return NULL;
  const char *symbol = symbol_of(function);
  const struct opinion *opinion = entry_for(function->session->verdicts, site)->opinions;
  while (opinion &&
         (trips == UC_ROLLED ? opinion->trips != UC_ROLLED
                             : opinion->symbol != symbol || opinion->trips / step != trips))
    opinion = opinion->next;
  return opinion ? &opinion->decision : NULL;
}

static bool is_plainly_complete(const struct fate *fate) {
  return fate->decision.action == UC_UNROLLED_COMPLETELY && !fate->decision.estimate.iterations;
}

/* Makes copies that went whole read the same whatever their lengths, as in a triangular nest. */
static void span_lengths(struct entry *entry) {
  unsigned fewest = UINT32_MAX, most = 0;
  for (const struct fate *fate = entry->fates; fate; fate = fate->next)
    if (is_plainly_complete(fate)) {
      fewest = fate->decision.factor < fewest ? fate->decision.factor : fewest;
      most = fate->decision.factor > most ? fate->decision.factor : most;
    }
  for (struct fate *fate = entry->fates; fate && fewest < most; fate = fate->next)
    if (is_plainly_complete(fate)) {
      fate->decision.fewest = fewest;
      fate->decision.trips = fate->decision.factor = most;
    }
}

static char *words_for(const struct uc_site *site, const struct uc_decision *decision) {
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (out) {
    uc_write_decision(out, site, decision);
    fclose(out);
  }
  return text;
}

/* Details that the record has as well give way to the limit on length. */
static char *text_of(const struct fate *fate, size_t room) {
  char *text = words_for(&fate->site, &fate->decision);
  if (!text || strlen(text) <= room || strlen(drop_folders(text)) <= room)
    return text;
  free(text);
  struct uc_decision brief = fate->decision;
  brief.is_over_limit = false;
  brief.chosen_width = 0;
  brief.estimate.table_loads = brief.estimate.promoted_arrays = 0;
  text = drop_folders(words_for(&fate->site, &brief));
  if (!text || strlen(text) <= room || !(brief.change || brief.obstacle))
    return text;
  free(text);
  if (brief.obstacle)
    brief.obstacle = NULL;
  else
    brief.change = UC_NO_CHANGE;
  return drop_folders(words_for(&fate->site, &brief));
}

/* Leaves one fate for each text, and returns the number of copies in all. */
static unsigned merge(struct entry *entry) {
  unsigned total = 0;
  unsigned count = 0;
  for (const struct fate *fate = entry->fates; fate; fate = fate->next)
    count += fate->copies;
  size_t room = LONGEST_VERDICT - (count == 1 && !entry->notes ? 0 : LABEL_ROOM + COUNT_ROOM);
  struct fate *next = entry->fates, **last = &entry->fates;
  *last = NULL;
  for (struct fate *fate; (fate = next);) {
    next = fate->next;
    fate->next = NULL;
    if (!fate->copies || !(fate->text = text_of(fate, room)))
      continue;
    total++;
    struct fate *same = entry->fates;
    while (same && strcmp(same->text, fate->text) != 0)
      same = same->next;
    if (same) {
      same->copies++;
      same->is_spread |= same->symbol != fate->symbol;
      same->decision.is_unmet |= fate->decision.is_unmet;
      free(fate->text);
    } else {
      *last = fate;
      last = &fate->next;
    }
  }
  return total;
}

static unsigned prominence(const struct fate *fate) {
  enum uc_action action = fate->decision.action;
  return fate->decision.is_unmet ? 2 : action != UC_KEPT && action < UC_REMOVED;
}

static void write_fate(FILE *out, const struct fate *fate, unsigned total) {
  fputs(fate->text, out);
  if (fate->copies == total)
    return;
  struct uc_text name;
  uc_demangle(fate->symbol, name.at, sizeof name.at);
  fprintf(out, " [%u of %u copies, %sin '%s']", fate->copies, total,
          fate->is_spread ? "the first " : "", name.at);
}

/* A loop of a .ll or .bc input may have no line to be known by. */
static void write_subject(FILE *out, const struct uc_site *site) {
  if (site->line || !site->function)
    return;
  if (site->position)
    fprintf(out, "loop %s of '%s': ", site->position, site->function);
  else
    fprintf(out, "loops in '%s': ", site->function);
}

/* Adds a clause if the verdict has room for it. */
static bool append(char *message, const char *clause, size_t reserve) {
  size_t length = strlen(message);
  if (length + strlen("; ") + strlen(clause) + reserve > LONGEST_VERDICT)
    return false;
  memcpy(stpcpy(message + length, "; "), clause, strlen(clause) + 1);
  return true;
}

/* Text that is still too long has long names in it, and is cut between two characters. */
static void word_fate(char *text, size_t room, const struct uc_site *subject,
                      const struct fate *fate, unsigned total) {
  enum { CONTINUATION = 0x80, LEAD_BITS = 0xc0 };
  char *whole = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&whole, &length);
  if (out) {
    if (subject)
      write_subject(out, subject);
    write_fate(out, fate, total);
    fclose(out);
  }
  size_t kept = length <= room ? length : room - strlen("...");
  while (kept < length && (whole[kept] & LEAD_BITS) == CONTINUATION)
    kept--;
  snprintf(text, room + 1, "%.*s%s", (int)kept, whole ? whole : "", kept < length ? "..." : "");
  free(whole);
}

/* Fates that the verdict has no room for go to analysis remarks. */
static void give_verdict(LLVMContextRef context, const struct entry *entry, unsigned total) {
  const struct fate *lead = entry->fates;
  for (const struct fate *fate = lead; fate; fate = fate->next)
    lead = prominence(fate) > prominence(lead) ? fate : lead;
  const struct uc_site *site = lead->site.id ? &lead->site : &entry->site;
  char message[LONGEST_VERDICT + 1], clause[LONGEST_VERDICT + 1];
  word_fate(message, LONGEST_VERDICT - (entry->fates->next ? COUNT_ROOM : 0), &entry->site, lead,
            total);
  size_t reserve = 0;
  for (const struct note *note = entry->notes; note; note = note->next)
    reserve += strlen("; ") + strlen(note->text);
  unsigned further = 0;
  for (const struct fate *fate = entry->fates; fate; fate = fate->next) {
    if (fate == lead)
      continue;
    word_fate(clause, LONGEST_VERDICT, NULL, fate, total);
    if (append(message, clause, reserve + COUNT_ROOM))
      continue;
    further++;
    uc_report_verdict(context, site, fate->symbol, &fate->decision, 0, clause);
  }
  for (const struct note *note = entry->notes; note; note = note->next)
    append(message, note->text, further ? COUNT_ROOM : 0);
  if (further)
    append(message, uc_text_of("and %u more outcome%s", further, further > 1 ? "s" : "").at, 0);
  struct uc_decision fields = lead->decision;
  fields.is_unmet |= entry->has_unmet_note;
  uc_report_verdict(context, site, lead->symbol, &fields, total, message);
}

static void warn(LLVMContextRef context, const struct fate *fate) {
  char *message = NULL;
  size_t length;
  FILE *out = open_memstream(&message, &length);
  if (!out)
    return;
  write_subject(out, &fate->site);
  fputs(fate->decision.factor > 1 ? "loop not unrolled in full: " : "loop not unrolled: ", out);
  uc_write_reason(out, &fate->site, &fate->decision);
  if (fclose(out) == 0)
    uc_emit(context, &(struct uc_remark){.kind = UC_WARNING,
                                         .name = "Unmet",
                                         .site = &fate->site,
                                         .symbol = fate->symbol,
                                         .message = message});
  free(message);
}

static void publish(struct uc_session *session, LLVMContextRef context, struct entry *entry) {
  if (!entry->fates && entry->site.id) {
    entry->fates = UC_NEW(session->verdicts->pool, struct fate, 1);
    *entry->fates = (struct fate){.site = entry->site,
                                  .decision.action = UC_REMOVED,
                                  .symbol = text_or_empty(entry->site.function),
                                  .copies = 1};
  }
  span_lengths(entry);
  unsigned total = merge(entry);
  if (session->explaining && entry->fates)
    give_verdict(context, entry, total);
  /* A sanitizer's build is not to fail under -Werror over a hint that the real build follows. */
  const struct fate *unmet = entry->fates;
  while (unmet && (!unmet->decision.is_unmet || unmet->decision.reason == UC_WHY_SANITIZED))
    unmet = unmet->next;
  if (unmet)
    warn(context, unmet);
  for (struct fate *fate = entry->fates; fate; fate = fate->next)
    free(fate->text);
}

void uc_verdicts_publish(struct uc_session *session, LLVMContextRef context) {
  for (struct entry *entry = session->verdicts->entries; entry; entry = entry->next)
    publish(session, context, entry);
  /* With -ffat-lto-objects the late passes run once more, and have nothing to add. */
  uc_verdicts_free(session->verdicts);
  session->verdicts = uc_verdicts_new();
  session->explaining = false;
}
