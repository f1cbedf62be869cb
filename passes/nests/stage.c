/* Finds the nests that the policy selects and hands each to Polly. A nest that Polly cannot take
 * whole is offered again by its inner loops. No other loop is shown to Polly. */
#include "passes/nests/stage.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/remarks/verdicts.h"
#include "passes/requests/request.h"
#include "passes/stages.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Polly has no budget for building its model, so the size of what it is shown has a limit. */
enum { MOST_DEPTH = 8, MOST_LOOPS = 32, MOST_INSTRUCTIONS = 2000, MOST_IN_A_ROW = 8 };

/* Polly's code keeps scalars in memory. Nothing here unrolls: that decision comes next. */
static const char TIDY[] =
    "sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm,"
    "simple-loop-unswitch<no-nontrivial;trivial>),simplifycfg,correlated-propagation,"
    "instcombine<no-verify-fixpoint>";

/* What the earlier passes were kept from doing. */
static const char CATCH_UP[] = "loop(loop-idiom,indvars,loop-deletion)";

struct stage {
  struct uc_function *function;
  struct uc_pool *pool;
  const struct uc_polly *polly;
  bool lacks_polly, has_rewritten;
};

/* Loops are remembered by their headers, which outlive a rewrite of their neighbours. */
static LLVMBasicBlockRef *headers_in(struct stage *stage, struct uc_loop *parent) {
  size_t count = 0;
  while (uc_child_loop(stage->function, parent, count))
    count++;
  LLVMBasicBlockRef *headers = UC_NEW(stage->pool, LLVMBasicBlockRef, count + 1);
  for (size_t i = 0; i < count; i++)
    headers[i] = uc_loop_block(uc_child_loop(stage->function, parent, i), 0);
  return headers;
}

/* The module lies beside this plugin, and stays loaded. */
static const struct uc_polly *open_module(void) {
  Dl_info plugin;
  char *path;
  if (!dladdr(TIDY, &plugin) ||
      asprintf(&path, "%.*suclang-polly.so", (int)(basename(plugin.dli_fname) - plugin.dli_fname),
               plugin.dli_fname) < 0)
    return NULL;
  void *module = dlopen(path, RTLD_NOW);
  free(path);
  return module ? dlsym(module, "uc_polly") : NULL;
}

static bool load_polly(struct stage *stage, const struct uc_site *site) {
  if (stage->polly || stage->lacks_polly || (stage->polly = open_module()))
    return stage->polly;
  stage->lacks_polly = true;
  int key = UC_FUSE;
  while (key > UC_POLLY && !uc_asks_for(&site->settings, key))
    key--;
  const struct uc_setting *setting = &site->settings.at[key];
  char *message;
  if (asprintf(&message,
               "%s:%u: '%s' needs Polly, which this clang or this build of uclang lacks (%s)",
               setting->file, setting->line, uc_schema[key].name, dlerror()) >= 0) {
    uc_fail(stage->function, message);
    free(message);
  }
  return false;
}

/* Appends the loop and all inside it to a list, and returns the list's new end. */
static struct uc_nest_loop **enlist(struct uc_nest *nest, struct uc_nest_loop **end,
                                    struct uc_nest_loop *parent, struct uc_loop *loop) {
  struct uc_nest_loop *entry = *end = UC_NEW(nest->pool, struct uc_nest_loop, 1);
  *entry = (struct uc_nest_loop){.loop = loop,
                                 .header = uc_loop_block(loop, 0),
                                 .site = uc_site_of(loop),
                                 .parent = parent,
                                 .depth = parent ? parent->depth + 1 : 0,
                                 .is_innermost = !uc_child_loop(nest->function, loop, 0)};
  end = &entry->next;
  struct uc_loop *child;
  for (size_t i = 0; (child = uc_child_loop(nest->function, loop, i)); i++)
    end = enlist(nest, end, entry, child);
  return end;
}

static bool is_too_large(const struct uc_nest *nest) {
  unsigned loops = 0, instructions = 0;
  for (const struct uc_nest_loop *each = nest->loops; each; each = each->next) {
    if (++loops > MOST_LOOPS || each->depth >= MOST_DEPTH)
      return true;
    if (!each->parent)
      UC_EACH_INSTRUCTION(cursor, each->loop) { instructions++; }
  }
  return instructions > MOST_INSTRUCTIONS;
}

/* An innermost loop that asks for `interchange` means the loop around it. */
static bool starts_nest(const struct uc_nest *nest) {
  for (const struct uc_nest_loop *each = nest->loops; each; each = each->next)
    if (each->parent ? each->depth == 1 && each->is_innermost &&
                           uc_asks_for(&each->site.settings, UC_INTERCHANGE)
                     : uc_has_nest_request(&each->site.settings))
      return true;
  return false;
}

static const struct uc_site *first_request(const struct uc_nest *nest) {
  const struct uc_nest_loop *each = nest->loops;
  while (each->next && !uc_has_nest_request(&each->site.settings))
    each = each->next;
  return &each->site;
}

/* Takes in the first loop of `headers` and those to be fused with it. Returns how many in all. */
static size_t gather(struct stage *stage, struct uc_nest *nest, LLVMBasicBlockRef *headers) {
  struct uc_loop *first = nest->last = uc_loop_of(stage->function, headers[0]);
  struct uc_nest_loop **end = enlist(nest, &nest->loops, NULL, first);
  size_t count = 1;
  for (; headers[count] && count < MOST_IN_A_ROW; count++) {
    struct uc_loop *next = uc_loop_of(stage->function, headers[count]);
    const struct uc_site before = uc_site_of(nest->last), after = uc_site_of(next);
    if (!uc_may_fuse(&before, &after) ||
        !load_polly(stage, uc_asks_for(&after.settings, UC_FUSE) ? &after : &before) ||
        !stage->polly->can_span(stage->function, first, next))
      break;
    end = enlist(nest, end, NULL, nest->last = next);
  }
  return count;
}

static bool is_lone_loop(const struct uc_nest *nest) {
  return !nest->loops->next && !uc_asks_for(&nest->loops->site.settings, UC_DISTRIBUTE);
}

/* A loop that the new code still has will get a later verdict in place of this one. */
static void record_merged(const struct uc_nest *nest) {
  for (const struct uc_nest_loop *each = nest->loops; each; each = each->next)
    uc_record_default(nest->function, &each->site,
                      &(struct uc_decision){.action = UC_KEPT, .reason = UC_WHY_MERGED});
}

/* Code that Polly emits and then gives up on ends the life of every uc_loop. */
static bool find_again(struct uc_nest *nest) {
  for (struct uc_nest_loop *each = nest->loops; each; each = each->next)
    if (!(each->loop = uc_loop_of(nest->function, each->header)))
      return false;
  return true;
}

/* Polly exchanges whole loops, and so comes first for `interchange` where there is one. */
static bool goes_without_polly(struct stage *stage, const struct uc_nest *nest) {
  return uc_asks_only_for_jam(nest, false) ||
         (uc_asks_only_for_jam(nest, true) && !stage->polly && !(stage->polly = open_module()));
}

/* Returns whether the loops inside are done with too. */
static bool transform(struct stage *stage, struct uc_nest *nest, bool is_retry) {
  if (goes_without_polly(stage, nest) && uc_jam_without_polly(nest, false)) {
    if (stage->function->session->explaining)
      uc_report_nest(nest, UC_NEST_APPLIED);
    stage->has_rewritten = true;
    return true;
  }
  if (!load_polly(stage, first_request(nest)) || (is_retry && is_lone_loop(nest)))
    return true;
  enum uc_answer outcome = UC_NEST_NO_CHANGE;
  if (is_too_large(nest))
    outcome = UC_NEST_TOO_LARGE;
  else if (!is_lone_loop(nest))
    outcome = stage->polly->rewrite(nest);
  const bool is_last_try = outcome <= UC_NEST_APPLIED || outcome == UC_NEST_BUDGET;
  const bool is_jammed = outcome != UC_NEST_APPLIED && outcome < UC_NEST_TOO_LARGE &&
                         find_again(nest) && uc_jam_without_polly(nest, is_last_try);
  if (stage->function->session->explaining)
    uc_report_nest(nest, outcome);
  if (outcome == UC_NEST_APPLIED)
    record_merged(nest);
  stage->has_rewritten |= outcome == UC_NEST_APPLIED || is_jammed;
  return is_last_try || is_jammed;
}

static void search(struct stage *stage, struct uc_loop *parent, bool is_retry) {
  for (LLVMBasicBlockRef *headers = headers_in(stage, parent); *headers;) {
    struct uc_nest nest = {.function = stage->function, .pool = stage->pool};
    const size_t count = gather(stage, &nest, headers);
    const bool is_selected = starts_nest(&nest);
    if (!is_selected || !transform(stage, &nest, is_retry))
      for (size_t i = 0; i < count; i++)
        search(stage, uc_loop_of(stage->function, headers[i]), is_selected);
    headers += count;
  }
}

static void find_deferred(struct uc_function *function, struct uc_loop *loop, void *found) {
  (void)function;
  if (!*(struct uc_loop **)found && uc_hint(loop, UC_HINT_DEFERRED, 0))
    *(struct uc_loop **)found = loop;
}

static void unroll_deferred(struct uc_function *function) {
  uc_normalize_loops(function);
  for (;;) {
    struct uc_loop *loop = NULL;
    uc_each_loop(function, NULL, find_deferred, (void *)&loop);
    if (!loop)
      return;
    uc_drop_hints(loop, UC_HINT_DEFERRED);
    uc_unroll_loop(function, loop, UC_EARLY);
  }
}

static void note_request(struct uc_function *function, struct uc_loop *loop, void *found) {
  (void)function;
  const struct uc_site site = uc_site_of(loop);
  *(bool *)found |= uc_has_nest_request(&site.settings) || uc_hint(loop, UC_HINT_DEFERRED, 0);
}

/* LLVM finds the rows of `bytes[i * n + j]` only if `n` is widened with its sign. */
static void widen_with_sign(struct uc_function *function, struct uc_loop *loop, void *builder) {
  if (!uc_awaits_nest_stage(function, loop))
    return;
  UC_EACH_INSTRUCTION(each, loop) {
    for (int i = 0; i < LLVMGetNumOperands(each.at); i++) {
      LLVMValueRef wide = LLVMGetOperand(each.at, i);
      if (!LLVMIsAZExtInst(wide) || !LLVMGetNNeg(wide))
        continue;
      LLVMPositionBuilderBefore(builder, wide);
      LLVMReplaceAllUsesWith(wide,
                             LLVMBuildSExt(builder, LLVMGetOperand(wide, 0), LLVMTypeOf(wide), ""));
      LLVMInstructionEraseFromParent(wide);
    }
  }
}

static void prepare(struct uc_function *function) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function->ir)));
  uc_each_loop(function, NULL, widen_with_sign, builder);
  LLVMDisposeBuilder(builder);
  uc_run_passes(function, "invalidate<scalar-evolution>,loop-simplify");
}

void uc_transform_nests(struct uc_function *function) {
  bool is_selected = false;
  if (function->session->nests_wait)
    uc_each_loop(function, NULL, note_request, &is_selected);
  if (!is_selected)
    return;
  prepare(function);
  function->session->nests_wait = false;
  struct stage stage = {.function = function, .pool = uc_pool_new()};
  search(&stage, NULL, false);
  uc_pool_free(stage.pool);
  if (stage.has_rewritten)
    uc_run_passes(function, TIDY);
  uc_run_passes(function, CATCH_UP);
  unroll_deferred(function);
  uc_clean_up(function);
  function->session->nests_wait = true;
}
