/* The remarks on nests: the answer to each request, and hints at nests that have none. */
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/nests/stage.h"
#include "policy/values.h"
#include <stdio.h>
#include <stdlib.h>

/* In bytes. Accesses this far apart share no cache line. */
enum { CACHE_LINE = 64 };
/* A nest that is known to run its body less often is not worth a hint. */
enum { FEWEST_ITERATIONS = 4096, FEWEST_TRIPS = 8 };

static const struct {
  const char *name, *text;
} reasons[] = {
    [UC_NEST_NO_PARTNER] = {"no-partner", NULL},
    [UC_NEST_NO_CHANGE] = {"no-change", "the order as written is the best that was found"},
    [UC_NEST_TOO_SHORT] = {"short", "the loop, or its tile, is shorter than the factor"},
    [UC_NEST_TOO_MANY_COPIES] = {"limit", "the copies would exceed max_copies"},
    [UC_NEST_DEPENDENCE] = {"dependence", "a dependence between iterations forbids it"},
    [UC_NEST_APPLIED] = {"", NULL},
    [UC_NEST_EXEMPT] = {"exempt", "a loop inside has polly = false"},
    [UC_NEST_CALL] = {"call", "the nest holds a call"},
    [UC_NEST_BOUND] = {"bound", "a loop's bound is not affine"},
    [UC_NEST_SUBSCRIPT] = {"subscript", "a subscript is not affine"},
    [UC_NEST_POINTER] = {"pointer", "an array's address is loaded or computed inside the nest"},
    [UC_NEST_VOLATILE] = {"volatile", "an access is volatile or atomic"},
    [UC_NEST_CONTROL] = {"control", "the nest has an early exit or an irregular branch"},
    [UC_NEST_ALIASING] = {"aliasing", "arrays may overlap, and no run-time check can tell"},
    [UC_NEST_UNMODELLED] = {"unmodelled", "Polly cannot model the nest"},
    [UC_NEST_TOO_LARGE] = {"too-large", "the nest is too large for Polly"},
    [UC_NEST_BUDGET] = {"budget", "Polly's operation budget ran out"},
};

static const struct {
  const char *done, *no_partner;
} words[UC_KEY_COUNT] = {
    [UC_POLLY] = {"scheduled by Polly", "there is no loop inside this one"},
    [UC_INTERCHANGE] = {"interchanged", "there is no loop to exchange this one with"},
    [UC_UNROLL_AND_JAM] = {"unrolled and jammed", "there is no inner loop to jam"},
    [UC_DISTRIBUTE] = {"distributed", "the body cannot be divided into statements"},
    [UC_FUSE] = {"fused", "no neighbouring loop can be taken in with this one"},
};

static struct uc_text setting_text(enum uc_key key, uint64_t value) {
  return uc_text_of("%s = %s", uc_schema[key].name, uc_print_value(key, value, true).at);
}

/* `fields` has room for two more. */
static void send(struct uc_function *function, struct uc_remark remark, struct uc_field *fields) {
  if (remark.site->function)
    fields[remark.field_count++] = (struct uc_field){"SourceFunction", remark.site->function};
  if (remark.site->position && remark.site->id)
    fields[remark.field_count++] = (struct uc_field){"Position", remark.site->position};
  size_t length;
  remark.fields = fields;
  remark.symbol = LLVMGetValueName2(function->ir, &length);
  uc_emit(LLVMGetTypeContext(LLVMTypeOf(function->ir)), &remark);
}

static struct uc_text success(const struct uc_nest *nest, enum uc_key key) {
  const struct uc_reshaping made = key == UC_POLLY ? nest->reshaping : (struct uc_reshaping){0};
  return uc_text_of("%s%s%s%s%s", words[key].done, made.reordered ? ", reordered" : "",
                    made.tiled ? ", tiled" : "", made.jammed ? ", jammed" : "",
                    nest->is_checked ? "; run-time checks fall back to the original loop" : "");
}

static struct uc_text failure(const struct uc_nest *nest, enum uc_key key, enum uc_answer answer) {
  const char *why = reasons[answer].text ? reasons[answer].text : words[key].no_partner;
  if (answer > UC_NEST_APPLIED && nest->obstacle_line)
    return uc_text_of("not %s: %s (line %u)", words[key].done, why, nest->obstacle_line);
  return uc_text_of("not %s: %s", words[key].done, why);
}

static void report(const struct uc_nest *nest, const struct uc_site *site, enum uc_key key,
                   enum uc_answer answer) {
  const bool is_applied = answer == UC_NEST_APPLIED;
  const enum uc_key stated =
      key == UC_POLLY && uc_asks_for(&site->settings, UC_TILE) ? UC_TILE : key;
  const struct uc_setting *setting = &site->settings.at[stated];
  const struct uc_text request = setting_text(stated, setting->value);
  const struct uc_text origin = uc_text_of("%s:%u", setting->file, setting->line);
  const struct uc_text result = is_applied ? success(nest, key) : failure(nest, key, answer);
  char *message;
  if (asprintf(&message, "%s [%s at %s]", result.at, request.at, origin.at) < 0)
    return;
  struct uc_field fields[5] = {
      {"Request", request.at}, {"SetAt", origin.at}, {"Reason", reasons[answer].name}};
  send(nest->function,
       (struct uc_remark){.kind = is_applied ? UC_REMARK_PASSED : UC_REMARK_MISSED,
                          .name = is_applied ? "NestTransformed" : "NestKept",
                          .site = site,
                          .message = message,
                          .field_count = is_applied ? 2 : 3},
       fields);
  free(message);
}

void uc_report_nest(const struct uc_nest *nest, enum uc_answer outcome) {
  const bool has_obstacle = outcome > UC_NEST_APPLIED;
  for (const struct uc_nest_loop *each = nest->loops; each; each = each->next)
    for (int key = UC_POLLY; uc_is_nest_key(key); key++) {
      if (key == UC_TILE || !uc_asks_for(&each->site.settings, key) ||
          (each->parent && uc_share_request(&each->site, &each->parent->site, key)))
        continue;
      /* After most obstacles the inner nests are tried alone, and answered then. */
      if (!has_obstacle || each->answers[key] == UC_NEST_APPLIED)
        report(nest, &each->site, key, each->answers[key]);
      else if (!each->parent || each->is_innermost || outcome == UC_NEST_BUDGET)
        report(nest, &each->site, key, outcome);
    }
}

struct prospect {
  struct uc_loop *nest;
  bool is_unfit, walks_columns, reuses;
};

/* The bytes that `loop` moves an address by, where more than any cache line stands for unknown. */
static int64_t distance(struct uc_function *function, struct uc_loop *loop, LLVMValueRef address) {
  int64_t stride;
  return uc_stride(function, loop, address, &stride) ? llabs(stride) : INT64_MAX;
}

static void weigh_access(struct uc_function *function, struct uc_loop *loop, LLVMValueRef address,
                         struct prospect *prospect) {
  const int64_t inner = distance(function, loop, address);
  struct uc_loop *end = uc_parent_loop(prospect->nest);
  const bool is_deep = loop != prospect->nest && uc_parent_loop(loop) != prospect->nest;
  for (struct uc_loop *outer = uc_parent_loop(loop); outer != end; outer = uc_parent_loop(outer)) {
    const int64_t step = distance(function, outer, address);
    prospect->walks_columns |= inner >= CACHE_LINE && step && step < CACHE_LINE;
    prospect->reuses |= is_deep && inner && !step && outer == uc_parent_loop(loop);
  }
}

static void weigh_loop(struct uc_function *function, struct uc_loop *loop, void *data) {
  struct prospect *prospect = data;
  const struct uc_site site = uc_site_of(loop);
  const struct uc_trips trips = uc_trips_of(function, loop);
  prospect->is_unfit |= !trips.countable || trips.early_exits ||
                        uc_has_nest_request(&site.settings) || uc_hint(loop, UC_HINT_REWRITTEN, 0);
  if (uc_child_loop(function, loop, 0) || (trips.max && trips.max < FEWEST_TRIPS))
    return;
  double iterations = 1;
  for (struct uc_loop *each = loop; each != uc_parent_loop(prospect->nest);
       each = uc_parent_loop(each)) {
    const unsigned most = uc_trips_of(function, each).max;
    iterations *= most ? most : FEWEST_ITERATIONS;
  }
  UC_EACH_INSTRUCTION(each, loop) {
    if (iterations >= FEWEST_ITERATIONS && uc_address_of(each.at))
      weigh_access(function, loop, uc_address_of(each.at), prospect);
  }
}

/* Polly takes no array whose address is loaded or chosen inside the nest. */
static bool has_fixed_arrays(struct uc_function *function, struct uc_loop *nest) {
  UC_EACH_INSTRUCTION(each, nest) {
    LLVMValueRef array = uc_address_of(each.at);
    while (array && LLVMIsAGetElementPtrInst(array))
      array = LLVMGetOperand(array, 0);
    if (array && uc_is_inside(nest, array) && !uc_is_induction(function, array))
      return false;
  }
  return true;
}

/* Returns whether the nest got a hint. */
static bool hint_at(struct uc_function *function, struct uc_loop *nest) {
  struct prospect prospect = {.nest = nest};
  weigh_loop(function, nest, &prospect);
  uc_each_loop(function, nest, weigh_loop, &prospect);
  const struct uc_site site = uc_site_of(nest);
  if (prospect.is_unfit || !(prospect.walks_columns || prospect.reuses) || !site.line ||
      uc_survey(function, nest).calls || !has_fixed_arrays(function, nest))
    return false;
  const struct uc_text remedy = setting_text(UC_POLLY, true);
  const struct uc_text message =
      uc_text_of("nest worth trying with %s: %s", remedy.at,
                 prospect.walks_columns ? "its innermost loop strides across rows"
                                        : "its outer loops go over the same data again");
  struct uc_field fields[4] = {{"Remedy", remedy.at},
                               {"Reason", prospect.walks_columns ? "strides" : "reuse"}};
  send(function,
       (struct uc_remark){.kind = UC_REMARK_ANALYSIS,
                          .name = "NestHint",
                          .site = &site,
                          .message = message.at,
                          .field_count = 2},
       fields);
  return true;
}

static void hint_within(struct uc_function *function, struct uc_loop *parent) {
  struct uc_loop *loop;
  for (size_t i = 0; (loop = uc_child_loop(function, parent, i)); i++)
    if (uc_child_loop(function, loop, 0) && !hint_at(function, loop))
      hint_within(function, loop);
}

void uc_hint_at_nests(struct uc_function *function) {
  if (function->session->explaining)
    hint_within(function, NULL);
}
