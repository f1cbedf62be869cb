/* libconfig would drop the comments, so the text is edited in place. Places are found in the
 * screened text, which has plain line ends and, but for a byte order mark, the same offsets. */
#include "tools/tune/output/splice.h"
#include "common/options.h"
#include "policy/paths.h"
#include "policy/rules.h"
#include "policy/screen.h"
#include "policy/tuning.h"
#include "tools/common/cli.h"
#include <ctype.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct item {
  const char *start, *end;
  const char *comma; /* The one after it, or NULL. */
};

struct splicer {
  const char *original, *plain, *plain_end; /* After any byte order mark. */
  const char *newline;
  const char *opener, *closer; /* Of the list of rules; NULL if there is none. */
  UC_LIST(struct item) items;
  bool *is_cut; /* For each byte. */
  FILE *out;
};

static struct uc_policy *parse(const char *path, struct uc_file text) {
  struct uc_policy *policy = uc_policy_new();
  const char *directory = uc_real_path(&policy->pool, dirname(uc_arena_copy(&policy->pool, path)));
  if (!uc_policy_parse(policy, path, directory, text.bytes, text.size, uc_print_error, NULL))
    uc_fatal("%s was left as it is", path);
  return policy;
}

/* Past the comment, string, word or other character at `at`. */
static const char *skip(const char *at) {
  if (*at == '#' || uc_after(at, "//"))
    return strchrnul(at, '\n');
  if (uc_after(at, "/*"))
    return strstr(at + 2, "*/") + 2;
  if (*at == '"') {
    for (at++; *at != '"'; at++)
      at += *at == '\\';
    return at + 1;
  }
  const char *end = at;
  while (isalpha((unsigned char)*end))
    end++;
  return end > at ? end : at + 1;
}

static void find_items(struct splicer *splicer) {
  bool in_rules = false;
  int depth = 0;
  struct item item = {0};
  for (const char *at = splicer->plain; *at && !splicer->closer; at = skip(at)) {
    bool opens = strchr("([{", *at), closes = strchr(")]}", *at);
    depth -= closes;
    in_rules |= !depth && uc_after(at, "rules");
    if (in_rules && !depth && (opens || closes))
      *(opens ? &splicer->opener : &splicer->closer) = at;
    else if (in_rules && depth == 1 && opens)
      item.start = at;
    else if (in_rules && depth == 1 && closes)
      UC_APPEND(splicer->items, (struct item){item.start, at + 1, NULL});
    else if (in_rules && depth == 1 && *at == ',' && splicer->items.count)
      splicer->items.at[splicer->items.count - 1].comma = at;
    depth += opens;
  }
}

static const char *start_of_line(const struct splicer *splicer, const char *at) {
  while (at > splicer->plain && at[-1] != '\n')
    at--;
  return at;
}

struct matching {
  const struct uc_policy *policy;
  bool *is_matched; /* For each rule of its one file. */
  bool needs_cpu;
};

static void note_match(void *context, size_t number, unsigned failing) {
  const struct matching *matching = context;
  const struct uc_rule *rule = matching->policy->rules[number];
  bool has_cpu = false;
  for (unsigned i = 0; i < rule->choice_count; i++)
    has_cpu |= rule->choices[i].selector == UC_SELECT_CPU;
  if (!failing && rule->layer == UC_RULE && (has_cpu || !matching->needs_cpu))
    matching->is_matched[rule - rule->file->rules] = true;
}

static const bool *match_rules(struct uc_policy *policy, const struct uc_retuned_loops *loops) {
  uc_policy_finish(policy);
  struct matching matching = {policy, uc_arena_take(&policy->pool, policy->rule_count + 1), false};
  UC_EACH(loop, *loops) {
    matching.needs_cpu = loop->names_cpu;
    uc_policy_visit(policy, &loop->place, 0, note_match, &matching);
  }
  return matching.is_matched;
}

static void cut(struct splicer *splicer, const char *start, const char *end) {
  for (; start < end; start++)
    splicer->is_cut[start - splicer->plain] = true;
}

static bool is_blank(const struct splicer *splicer, const char *start, const char *end) {
  while (start < end && (isspace((unsigned char)*start) || splicer->is_cut[start - splicer->plain]))
    start++;
  return start == end;
}

/* With its comma and our comment, and with its line if nothing else is on that. */
static void cut_item(struct splicer *splicer, const struct item *item) {
  cut(splicer, item->start, item->end);
  if (item->comma)
    cut(splicer, item->comma, item->comma + 1);
  const char *at = item->end;
  while (*at != '\n' && !uc_after(at, UC_TUNED_MARK))
    at = skip(at);
  const char *start = start_of_line(splicer, item->start), *end = strchr(at, '\n');
  bool has_return = end < splicer->plain_end && splicer->original[end - splicer->plain - 1] == '\r';
  cut(splicer, at, end - has_return);
  if (is_blank(splicer, start, end))
    cut(splicer, start, end + 1);
}

static void copy(const struct splicer *splicer, const char *start, const char *end) {
  for (ptrdiff_t i = start - splicer->plain; i < end - splicer->plain; i++)
    if (!splicer->is_cut[i])
      fputc(splicer->original[i], splicer->out);
}

static void write_rules(const struct splicer *splicer, const struct uc_tuned_rules *rules) {
  for (size_t i = 0; i < rules->count; i++)
    fprintf(splicer->out, "  %s%s " UC_TUNED_MARK " %s%s", rules->at[i].rule,
            i + 1 < rules->count ? "," : "", rules->at[i].comment, splicer->newline);
}

static void add_list(const struct splicer *splicer, const struct uc_tuned_rules *rules) {
  const char *newline = splicer->newline;
  copy(splicer, splicer->plain, splicer->plain_end);
  if (!rules->count)
    return;
  if (splicer->plain_end > splicer->plain)
    fprintf(splicer->out, "%s%s", splicer->plain_end[-1] == '\n' ? "" : newline, newline);
  fprintf(splicer->out, "rules = (%s", newline);
  write_rules(splicer, rules);
  fprintf(splicer->out, ");%s", newline);
}

/* `last` is the last item that stays, or NULL. The brackets are written anew, as an empty list may
 * have square ones. */
static void extend_list(struct splicer *splicer, const struct item *last,
                        const struct uc_tuned_rules *rules) {
  const char *at = splicer->opener + 1, *line = start_of_line(splicer, splicer->closer);
  bool stands_alone = is_blank(splicer, line, splicer->closer);
  const char *end = stands_alone ? line : splicer->closer;
  copy(splicer, splicer->plain, splicer->opener);
  fputc(rules->count ? '(' : *splicer->opener, splicer->out);
  if (last && last->comma && !rules->count)
    cut(splicer, last->comma, last->comma + 1);
  if (last && !last->comma && rules->count) {
    copy(splicer, at, last->end);
    fputc(',', splicer->out);
    at = last->end;
  }
  copy(splicer, at, end);
  if (rules->count && !stands_alone)
    fputs(splicer->newline, splicer->out);
  write_rules(splicer, rules);
  copy(splicer, end, splicer->closer);
  fputc(rules->count ? ')' : *splicer->closer, splicer->out);
  copy(splicer, splicer->closer + 1, splicer->plain_end);
}

static const char *newline_of(const char *text) {
  const char *end = text + strcspn(text, "\r\n");
  return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

struct uc_file uc_splice(const char *path, struct uc_file text, const struct uc_tuned_rules *rules,
                         const struct uc_retuned_loops *retuned) {
  struct uc_policy *policy = parse(path, text);
  const bool *is_matched = match_rules(policy, retuned);
  size_t mark = uc_after(text.bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
  struct uc_file result = {0};
  struct splicer splicer = {
      .original = text.bytes + mark,
      .plain = uc_screen(&policy->pool, text.bytes, text.size, &(struct uc_fault){0}),
      .newline = newline_of(text.bytes),
      .is_cut = uc_arena_take(&policy->pool, text.size + 1),
      .out = uc_allocated(open_memstream(&result.bytes, &result.size))};
  splicer.plain_end = splicer.plain + text.size - mark;
  find_items(&splicer);
  const struct item *last = NULL;
  for (size_t i = 0; i < splicer.items.count; i++) {
    const struct item *item = &splicer.items.at[i];
    if (uc_line_has(item->start, UC_TUNED_MARK) && is_matched[i])
      cut_item(&splicer, item);
    else
      last = item;
  }
  fwrite(text.bytes, 1, mark, splicer.out);
  if (splicer.opener && splicer.closer)
    extend_list(&splicer, last, rules);
  else
    add_list(&splicer, rules);
  fclose(splicer.out);
  uc_allocated(result.bytes);
  uc_policy_free(parse(path, result));
  free(splicer.items.at);
  uc_policy_free(policy);
  return result;
}
