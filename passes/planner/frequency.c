/* Without a profile, the best sign that a loop matters is that it does much of the work of the code
 * around it. A loop that sets up a table for a longer one does not. Work is compared within a
 * scope: one iteration of a loop of unknown length, or one call of the function. */
#include "passes/planner/frequency.h"
#include <math.h>

enum {
  /* A guess for a loop of unknown length. */
  UNKNOWN_TRIPS = 100,
  /* Instructions that a callee is assumed to run. */
  CALL_WORK = 40,
};

/* The least share of a scope's work that its candidates must do together. */
static const double LEAST_JOINT_SHARE = 0.2;
/* The least share of the largest candidate's work that another in its scope must do. */
static const double LEAST_RELATIVE_SHARE = 0.04;
/* The least share of the whole function's work, in which unknown lengths make any figure doubtful.
 */
static const double LEAST_FUNCTION_SHARE = 0.005;
static const double LEAST_PROMINENCE = 0.2;
/* Below this share, another width or factor gains too little to be worth a trial. */
static const double LEAST_TUNED_SHARE = 0.2;

struct load {
  double total, candidates, largest;
};

static bool is_candidate(const struct uc_candidate *candidate) {
  return candidate->is_wanted || candidate->doubt;
}

static bool has_candidate(const struct uc_candidate *first) {
  for (; first; first = first->sibling)
    if (is_candidate(first) || has_candidate(first->children))
      return true;
  return false;
}

static double known_trips(const struct uc_candidate *candidate) {
  if (candidate->decision.estimate.iterations)
    return candidate->decision.estimate.iterations;
  return candidate->trips.exact ? candidate->trips.exact
                                : (candidate->trips.max < UNKNOWN_TRIPS ? candidate->trips.max : 0);
}

static double trips_of(const struct uc_candidate *candidate) {
  return known_trips(candidate) ? known_trips(candidate) : UNKNOWN_TRIPS;
}

static double block_work(struct uc_function *function, LLVMBasicBlockRef block) {
  double work = 0;
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
    work += uc_is_real_call(function, at) ? CALL_WORK : !uc_is_marker(at);
  /* Error paths end this way. */
  return LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(block)) ? 0 : work;
}

/* A profile or the user's caps may have settled that the loop matters. */
static bool is_judged_by_share(const struct uc_candidate *candidate) {
  return candidate->aim == UC_AIM_BALANCE && !candidate->is_hot;
}

/* Loops that shrink, and those that the user has asked for, need no excuse. */
static void drop(struct uc_candidate *candidate) {
  const struct uc_estimate *estimate = &candidate->decision.estimate;
  if (!is_judged_by_share(candidate))
    return;
  if (candidate->doubt != UC_DOUBT_TAIL)
    candidate->doubt = UC_NO_DOUBT;
  if (candidate->is_wanted && !candidate->is_forced && estimate->after > estimate->rolled) {
    candidate->is_wanted = candidate->decision.has_remedy = false;
    candidate->decision.reason = UC_WHY_MINOR;
  }
}

/* Drops the candidates of a scope that do less than `least` work in it. */
static void drop_minor(struct uc_candidate *first, double runs, double least, bool in_all_scopes) {
  for (struct uc_candidate *each = first; each; each = each->sibling) {
    if (each->work * runs < least)
      drop(each);
    if (known_trips(each) || in_all_scopes)
      drop_minor(each->children, runs * trips_of(each), least, in_all_scopes);
  }
}

static void judge_scope(struct uc_candidate *first, const struct load *load) {
  bool matters = load->candidates >= LEAST_JOINT_SHARE * load->total;
  drop_minor(first, 1, matters ? LEAST_RELATIVE_SHARE * load->largest : INFINITY, false);
}

/* Adds the work of each loop to that of one pass through the code around them. */
static void add_loops(struct uc_function *function, struct uc_candidate *first,
                      struct load *outer) {
  for (struct uc_candidate *each = first; each; each = each->sibling) {
    struct load load = {0};
    LLVMBasicBlockRef block;
    for (size_t i = 0; (block = uc_loop_block(each->loop, i)); i++)
      if (uc_loop_of(function, block) == each->loop)
        load.total += block_work(function, block);
    add_loops(function, each->children, &load);
    double trips = known_trips(each);
    if (!trips) {
      judge_scope(each->children, &load);
      load.candidates = load.largest = 0;
      trips = UNKNOWN_TRIPS;
    }
    each->work = trips * load.total;
    outer->total += each->work;
    outer->candidates += is_candidate(each) ? each->work : trips * load.candidates;
    outer->largest = fmax(outer->largest, is_candidate(each) ? each->work : trips * load.largest);
  }
}

static double candidates_work(const struct uc_candidate *first) {
  double work = 0;
  for (; first; first = first->sibling)
    work += is_candidate(first) ? first->work : trips_of(first) * candidates_work(first->children);
  return work;
}

static void set_prominence(struct uc_candidate *first, double runs, double total) {
  for (struct uc_candidate *each = first; each; each = each->sibling) {
    double share = runs * each->work / total;
    each->prominence = each->is_hot ? 1 : fmin(1, fmax(LEAST_PROMINENCE, 2 * share));
    /* The size that a loop may take follows its prominence, unless most of it simplifies away. */
    const struct uc_estimate *estimate = &each->decision.estimate;
    if (each->is_wanted && 2 * estimate->after > estimate->before &&
        estimate->after > each->prominence * uc_value(&each->site.settings, UC_MAX_SIZE, 0))
      drop(each);
    bool is_tuning = each->doubt == UC_DOUBT_WIDTH || each->doubt == UC_DOUBT_PERIOD;
    if (is_tuning && share < LEAST_TUNED_SHARE && is_judged_by_share(each))
      each->doubt = UC_NO_DOUBT;
    set_prominence(each->children, runs * trips_of(each), total);
  }
}

void uc_weigh(struct uc_function *function, struct uc_candidate *first) {
  if (!has_candidate(first))
    return;
  struct load load = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function->ir); block;
       block = LLVMGetNextBasicBlock(block))
    if (!uc_loop_of(function, block))
      load.total += block_work(function, block);
  add_loops(function, first, &load);
  judge_scope(first, &load);
  if (candidates_work(first) < LEAST_FUNCTION_SHARE * load.total)
    drop_minor(first, 1, INFINITY, true);
  set_prominence(first, 1, load.total);
}
