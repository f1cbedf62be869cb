/* Applies the plans that are marked on a function's loops. The same code runs on trials and on the
 * real function, so what was costed is what is built. */
#include "passes/planner/transformation.h"
#include "passes/rounding/rounding.h"
#include "passes/stages.h"

#define COMBINE "instcombine<no-verify-fixpoint>"

static const char CLEAN_UP[] = "sroa<modify-cfg>,early-cse<memssa>,simplifycfg," COMBINE
                               ",reassociate,loop-mssa(licm),gvn,sccp," COMBINE
                               ",adce,memcpyopt,dse,loop-mssa(licm),loop(indvars,loop-deletion),"
                               "simplifycfg<hoist-common-insts;sink-common-insts>," COMBINE;

void uc_clean_up(struct uc_function *function) { uc_run_passes(function, CLEAN_UP); }

struct marked {
  const char *hint;
  struct uc_loop *first;
};

static void note_marked(struct uc_function *function, struct uc_loop *loop, void *data) {
  (void)function;
  struct marked *marked = data;
  if (!marked->first && uc_hint(loop, marked->hint, 0))
    marked->first = loop;
}

static struct uc_loop *first_marked(struct uc_function *function, const char *hint) {
  struct marked marked = {.hint = hint};
  uc_each_loop(function, NULL, note_marked, &marked);
  return marked.first;
}

bool uc_rewrite_each(struct uc_function *function, const char *hint,
                     bool (*rewrite)(struct uc_function *, struct uc_loop *, unsigned value)) {
  bool has_rewritten = false;
  while (first_marked(function, hint)) {
    uc_normalize_loops(function);
    struct uc_loop *loop = first_marked(function, hint);
    if (!loop)
      break;
    unsigned value = uc_hint(loop, hint, 0);
    uc_drop_hints(loop, hint);
    if (rewrite(function, loop, value)) {
      uc_run_passes(function, "no-op-function");
      has_rewritten = true;
    }
  }
  return has_rewritten;
}

/* A step without `apply` changes nothing by itself. */
static bool has_plans(struct uc_function *function) {
  UC_EACH_TRANSFORMATION(each) {
    if ((*each)->apply && first_marked(function, (*each)->hint))
      return true;
  }
  return false;
}

static bool apply_all(struct uc_function *function, bool is_late) {
  bool has_changed = false;
  UC_EACH_TRANSFORMATION(each) {
    if ((*each)->apply && (*each)->is_late == is_late)
      has_changed |= (*each)->apply(function);
  }
  return has_changed;
}

void uc_apply_plans(struct uc_function *function) {
  if (!has_plans(function))
    return;
  uc_pin_rounding(function);
  if (apply_all(function, false))
    uc_clean_up(function);
  if (apply_all(function, true))
    uc_run_passes(function, "aggressive-instcombine," COMBINE);
}

bool uc_finish_plans(struct uc_function *function, struct uc_loop *loop) {
  bool has_changed = false;
  UC_EACH_TRANSFORMATION(each) {
    if ((*each)->finish && uc_hint(loop, (*each)->hint, 0)) {
      (*each)->finish(function, loop);
      has_changed = true;
    }
  }
  return has_changed;
}
