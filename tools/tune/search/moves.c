/* Each move has odds, from 0 to about 1, which say only what to try first. */
#include "tools/tune/search/moves.h"
#include "policy/values.h"
#include <math.h>
#include <string.h>

enum {
  TILED_LEVELS = 3,
  MOST_COPIES = 4096,     /* From a complete unroll: the default of max_copies. */
  MANY_COPIES = 256,      /* More seldom pay, unless tables fold. */
  LARGEST_UNROLL = 40000, /* In cost units. More takes many seconds to compile. */
  LOOSE_MAX_SIZE = 20000  /* Five times the default. */
};

/* Both put a move before all that have mere odds. */
static const double priority_of_earlier_rules = 1e9, odds_of_usual_trips = 1e4;

/* The model can be wrong, so it only shifts the order. */
static const double most_model_weight = 4;

struct option {
  uint64_t value;
  double odds;
};

struct lister {
  const struct uc_tuner *tuner;
  bool from_best;
  struct uc_moves moves;
};

static const struct uc_verdict *verdict_of(const struct lister *lister, size_t loop) {
  const struct uc_known_loop *known = &lister->tuner->loops.at[loop];
  return lister->from_best ? known->latest : known->source->verdict;
}

static size_t end_of(const struct lister *lister, size_t loop) {
  return uc_end_of_loop(lister->tuner, loop);
}

static bool is_vectorized(const struct uc_verdict *verdict) {
  return verdict->outcome == UC_OUTCOME_VECTORIZED;
}

static bool is_gone(const struct uc_verdict *verdict) {
  return verdict->outcome == UC_OUTCOME_COMPLETE || verdict->outcome == UC_OUTCOME_REMOVED ||
         (is_vectorized(verdict) && !verdict->vector_step);
}

static bool is_off(const struct uc_verdict *verdict) {
  return !strcmp(verdict->limit, uc_schema[UC_UNROLL].name);
}

/* Whether no loop is left inside it. */
static bool is_innermost(const struct lister *lister, size_t loop) {
  for (size_t i = loop + 1, end = end_of(lister, loop); i < end; i++)
    if (!is_gone(verdict_of(lister, i)))
      return false;
  return true;
}

/* How much likelier a move is for the speedup that the compiler's model expects of it, if any. */
static double weight_from_model(double speedup) {
  return speedup ? fmin(fmax(speedup * speedup, 1 / most_model_weight), most_model_weight) : 1;
}

static struct uc_config *offer(struct lister *lister, size_t loop, enum uc_key key, uint64_t value,
                               double odds) {
  struct uc_move move = {.focus = {loop, key, value},
                         .priority = odds * uc_share_within(lister->tuner, loop)};
  uc_set_in_config(&move.config, move.focus);
  UC_APPEND(lister->moves, move);
  return &lister->moves.at[lister->moves.count - 1].config;
}

/* `options` ends with odds of 0. */
static void offer_each(struct lister *lister, size_t loop, enum uc_key key,
                       const struct option *options) {
  uint64_t trips = key == UC_COUNT ? verdict_of(lister, loop)->trips : 0;
  for (; options->odds; options++)
    if (!trips || options->value < trips)
      offer(lister, loop, key, options->value, options->odds);
}

static void set_throughout(const struct lister *lister, struct uc_config *config, size_t loop,
                           enum uc_key key, uint64_t value) {
  for (size_t i = loop, end = end_of(lister, loop); i < end; i++)
    uc_set_in_config(config, (struct uc_edit){i, key, value});
}

static struct uc_config *offer_throughout(struct lister *lister, size_t loop, enum uc_key key,
                                          uint64_t value, double odds) {
  struct uc_config *config = offer(lister, loop, key, value, odds);
  set_throughout(lister, config, loop, key, value);
  return config;
}

static void offer_earlier_rules(struct lister *lister, size_t nest) {
  struct uc_config config = {0};
  for (size_t i = nest, end = end_of(lister, nest); i < end; i++) {
    UC_EACH(edit, lister->tuner->loops.at[i].earlier) {
      uc_set_in_config(&config, (struct uc_edit){i, edit->key, edit->value});
    }
  }
  if (config.count)
    UC_APPEND(lister->moves, (struct uc_move){config, config.at[0], priority_of_earlier_rules});
}

/* First comes all that the nest has, as copies gain most where every count is known. But a long run
 * gains little by that, and its length is often the input's, so it must pay by itself. */
static void offer_usual_trips(struct lister *lister, size_t nest) {
  struct uc_move all = {0};
  for (size_t i = nest, end = end_of(lister, nest); i < end; i++) {
    const struct uc_known_loop *loop = &lister->tuner->loops.at[i];
    if (!loop->usual_share || !uc_is_worth_tuning(lister->tuner, i))
      continue;
    offer(lister, i, UC_TRIPS, loop->usual_trips, 0.7 * loop->usual_share);
    if (uc_size_at(loop->usual_trips, 0) > MANY_COPIES)
      continue;
    all.focus = (struct uc_edit){i, UC_TRIPS, loop->usual_trips};
    all.priority = fmax(all.priority, odds_of_usual_trips * loop->usual_share *
                                          uc_share_within(lister->tuner, i));
    uc_set_in_config(&all.config, all.focus);
  }
  if (all.config.count)
    UC_APPEND(lister->moves, all);
}

/* Under -fno-unroll-loops or unroll = "off", the heuristic needs leave to unroll as well. */
static struct uc_config *offer_heuristic(struct lister *lister, size_t nest, double odds) {
  struct uc_config *config = offer_throughout(lister, nest, UC_HEURISTIC, true, odds);
  for (size_t i = nest, end = end_of(lister, nest); i < end; i++)
    if (is_off(verdict_of(lister, i)))
      uc_set_in_config(config, (struct uc_edit){i, UC_UNROLL, UC_UNROLL_AUTO});
  return config;
}

static void offer_judgements(struct lister *lister, size_t nest) {
  bool is_idle = false;
  double odds_of_looser = 0, odds_of_none = 0;
  for (size_t i = nest, end = end_of(lister, nest); i < end; i++) {
    const struct uc_verdict *verdict = verdict_of(lister, i);
    is_idle |= !lister->tuner->loops.at[i].has_heuristic || !strcmp(verdict->reason, "level") ||
               is_off(verdict);
    if (!strcmp(verdict->by, "heuristic"))
      odds_of_none = fmax(odds_of_none, 0.45 / weight_from_model(verdict->speedup));
    if (!is_gone(verdict))
      odds_of_looser = fmax(odds_of_looser, verdict->trips ? 0.5 : 0.25 * is_vectorized(verdict));
  }
  if (is_idle)
    offer_heuristic(lister, nest, lister->from_best ? 0.3 : 1.2);
  if (odds_of_none)
    offer_throughout(lister, nest, UC_HEURISTIC, false, lister->from_best ? 0.1 : odds_of_none);
  if (odds_of_looser) {
    struct uc_config *config = offer_heuristic(lister, nest, odds_of_looser);
    set_throughout(lister, config, nest, UC_MIN_SAVINGS_PERCENT, 0);
    set_throughout(lister, config, nest, UC_MAX_SIZE, LOOSE_MAX_SIZE);
  }
}

/* Remedies for LLVM's thresholds only lead to factors that are tried anyway. */
static void offer_remedy(struct lister *lister, size_t loop) {
  enum uc_key key;
  uint64_t value;
  const struct uc_verdict *verdict = verdict_of(lister, loop);
  if (uc_read_remedy(verdict, &key, &value) && key != UC_THRESHOLD && key != UC_PARTIAL_THRESHOLD &&
      key != UC_MAX_COPIES && key != UC_OVERRIDE_PRAGMAS)
    offer(lister, loop, key, value,
          weight_from_model(fmax(verdict->speedup, verdict->remedy_speedup)) *
              (key == UC_MAX_SIZE || key == UC_MIN_SAVINGS_PERCENT || verdict->speedup > 1 ? 0.9
                                                                                           : 0.3));
}

/* How many bodies a complete unroll of the loop and those inside it makes; 0 if it cannot be done.
 * The record of a vectorized loop may lack its trip count. */
static uint64_t copies_within(const struct lister *lister, size_t loop) {
  const struct uc_verdict *verdict = verdict_of(lister, loop);
  uint64_t trips = verdict->trips ? verdict->trips : verdict->max_trips, inner = 0;
  if (!trips && (is_gone(verdict) || is_vectorized(verdict)))
    trips = 1;
  for (size_t i = loop + 1, end = end_of(lister, loop); i < end; i = end_of(lister, i)) {
    uint64_t copies = copies_within(lister, i);
    if (!copies)
      return 0;
    inner += copies;
  }
  return trips > MOST_COPIES || trips * inner > MOST_COPIES ? 0 : trips * (inner ? inner : 1);
}

static void offer_complete_unroll(struct lister *lister, size_t loop) {
  const struct uc_verdict *verdict = verdict_of(lister, loop);
  uint64_t copies = copies_within(lister, loop);
  if (!copies || (!verdict->table_loads && verdict->size * verdict->trips > LARGEST_UNROLL))
    return;
  /* A loop that is unrolled already may be unrolled sooner when that is forced, and so fare
   * differently in the passes between. */
  double odds = verdict->outcome == UC_OUTCOME_COMPLETE                       ? 0.22
                : verdict->table_loads                                        ? 0.95
                : !verdict->trips && !verdict->max_trips && !is_gone(verdict) ? 0.4
                : copies > MANY_COPIES                                        ? 0.3
                                                                              : 0.8;
  if (uc_trial_was_rejected(verdict))
    odds *= weight_from_model(verdict->speedup);
  offer_throughout(lister, loop, UC_UNROLL, UC_UNROLL_FULL, odds);
}

static void offer_factors(struct lister *lister, size_t loop) {
  static const struct option counts[] = {{4, 0.65}, {2, 0.5}, {8, 0.5}, {16, 0.25}, {3, 0.1}, {0}};
  static const struct option rare_counts[] = {{2, 0.15}, {4, 0.1}, {0}};
  static const struct option vector_interleaves[] = {{4, 0.6}, {1, 0.5}, {2, 0.45}, {8, 0.4}, {0}};
  static const struct option scalar_interleaves[] = {{2, 0.25}, {4, 0.2}, {0}};
  const struct uc_verdict *verdict = verdict_of(lister, loop);
  bool is_inner = is_innermost(lister, loop);
  if (verdict->outcome != UC_OUTCOME_KEPT)
    offer(lister, loop, UC_UNROLL, UC_UNROLL_OFF, is_inner ? 0.45 : 0.3);
  if (is_vectorized(verdict))
    offer(lister, loop, UC_VECTORIZE, false, 0.42);
  if (is_gone(verdict) || !is_inner) {
    offer_each(lister, loop, UC_COUNT, rare_counts);
  } else if (is_vectorized(verdict)) {
    offer_each(lister, loop, UC_INTERLEAVE, vector_interleaves);
  } else {
    offer_each(lister, loop, UC_COUNT, counts);
    offer_each(lister, loop, UC_INTERLEAVE, scalar_interleaves);
  }
}

/* Whether an analysis remark on the loop says that it is worth trying with Polly. */
static bool is_hinted(const struct lister *lister, size_t loop) {
  struct uc_text setting = uc_text_of("%s = true", uc_schema[UC_POLLY].name);
  const struct uc_note *note = lister->tuner->loops.at[loop].source->notes;
  while (note && !strstr(note->message, setting.at))
    note = note->next;
  return note != NULL;
}

static void offer_polly(struct lister *lister, size_t loop) {
  static const uint64_t tile_sizes[] = {64, 16};
  bool is_outermost = lister->tuner->loops.at[loop].nest == loop, suits = is_hinted(lister, loop);
  if (!lister->tuner->loops.at[loop].asks_for[UC_POLLY])
    offer(lister, loop, UC_POLLY, true, suits ? 1.3 : is_outermost ? 0.14 : 0.08);
  for (size_t i = 0; (suits || is_outermost) && i < sizeof tile_sizes / sizeof *tile_sizes; i++) {
    uint64_t sizes = 0;
    for (unsigned level = 0; level < TILED_LEVELS; level++)
      uc_set_number(UC_TILE, &sizes, level, tile_sizes[i]);
    offer(lister, loop, UC_TILE, sizes, suits ? 0.7 : 0.05);
  }
}

static void offer_nest_keys(struct lister *lister, size_t loop) {
  if (is_gone(verdict_of(lister, loop)))
    return;
  if (is_innermost(lister, loop) && !is_hinted(lister, loop)) {
    if (!is_vectorized(verdict_of(lister, loop)))
      offer(lister, loop, UC_DISTRIBUTE, true, 0.12);
    return;
  }
  offer_polly(lister, loop);
  /* These two work on a loop and the only one inside it. */
  if (loop + 1 == end_of(lister, loop) || end_of(lister, loop + 1) != end_of(lister, loop))
    return;
  double odds = is_hinted(lister, lister->tuner->loops.at[loop].nest) ? 0.85 : 0.14;
  /* A configuration that has gained has seldom left the loops in a poor order. */
  offer(lister, loop, UC_INTERCHANGE, true,
        is_innermost(lister, loop + 1) && !lister->from_best ? odds : odds / 3);
  if (is_innermost(lister, loop + 1))
    offer_each(lister, loop, UC_UNROLL_AND_JAM, (struct option[]){{4, odds}, {2, odds / 2}, {0}});
}

/* A key that the policy sets for many nests may harm this one. */
static void offer_refusals(struct lister *lister, size_t nest) {
  for (int key = UC_POLLY; uc_is_nest_key(key); key++) {
    bool is_asked = false;
    for (size_t i = nest, end = end_of(lister, nest); i < end; i++)
      is_asked |= lister->tuner->loops.at[i].asks_for[key];
    if (is_asked)
      offer_throughout(lister, nest, key, key == UC_UNROLL_AND_JAM ? 1 : false, 1.4);
  }
}

static bool are_neighbours(const struct uc_tuner *tuner, size_t first, size_t second) {
  if (second == tuner->loops.count)
    return false;
  const struct uc_known_loop *a = &tuner->loops.at[first], *b = &tuner->loops.at[second];
  return a->group == b->group && !strcmp(a->source->function, b->source->function) &&
         (a->parent == first ? b->parent == second : a->parent == b->parent);
}

static void offer_fusion(struct lister *lister, size_t loop) {
  size_t next = end_of(lister, loop);
  if (are_neighbours(lister->tuner, loop, next) && uc_is_worth_tuning(lister->tuner, next) &&
      !is_gone(verdict_of(lister, loop)) && !is_gone(verdict_of(lister, next)))
    uc_set_in_config(offer(lister, loop, UC_FUSE, true, 0.2),
                     (struct uc_edit){next, UC_FUSE, true});
}

struct uc_moves uc_list_moves(const struct uc_tuner *tuner, size_t nest, bool from_best) {
  struct lister lister = {tuner, from_best, {0}};
  if (!from_best)
    offer_earlier_rules(&lister, nest);
  if (!uc_is_worth_tuning(tuner, nest))
    return lister.moves;
  offer_usual_trips(&lister, nest);
  offer_judgements(&lister, nest);
  offer_refusals(&lister, nest);
  for (size_t i = nest, end = end_of(&lister, nest); i < end; i++) {
    if (!uc_is_worth_tuning(tuner, i))
      continue;
    offer_nest_keys(&lister, i);
    offer_fusion(&lister, i);
    /* A pragma would beat the rule. */
    if (uc_has_pragma(verdict_of(&lister, i)))
      continue;
    offer_remedy(&lister, i);
    offer_complete_unroll(&lister, i);
    offer_factors(&lister, i);
  }
  return lister.moves;
}

void uc_free_moves(struct uc_moves *moves) {
  UC_EACH(move, *moves) { free(move->config.at); }
  free(moves->at);
}
