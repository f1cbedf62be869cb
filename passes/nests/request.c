/* Reads the nest keys of a loop's settings, and tells the earlier passes which loops to spare. */
#include "passes/requests/request.h"
#include "passes/analysis/body.h"
#include "passes/hints.h"
#include "passes/nests/stage.h"

/* A loop this short within two others, like the taps of a filter, is better gone beforehand. */
enum { MOST_TAPS = 5 };

bool uc_asks_for(const struct uc_settings *settings, enum uc_key key) {
  const struct uc_setting *polly = &settings->at[UC_POLLY], *tile = &settings->at[UC_TILE];
  if (key == UC_POLLY || key == UC_TILE) {
    const bool is_refused = uc_is_set(settings, UC_POLLY) && !polly->value;
    return (key == UC_POLLY && polly->value) ||
           (tile->value && !(is_refused && polly->rank >= tile->rank));
  }
  return uc_value(settings, key, 0) > (key == UC_UNROLL_AND_JAM);
}

bool uc_has_nest_request(const struct uc_settings *settings) {
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (uc_is_nest_key(key) && uc_asks_for(settings, key))
      return true;
  return false;
}

/* File names are interned in the LLVMContext. */
static bool same_origin(const struct uc_setting *a, const struct uc_setting *b) {
  return a->layer == b->layer && a->layer != UC_LOOP_PRAGMA && a->file == b->file &&
         a->line == b->line;
}

bool uc_share_request(const struct uc_site *a, const struct uc_site *b, enum uc_key key) {
  const enum uc_key stated = key == UC_POLLY && !a->settings.at[key].value ? UC_TILE : key;
  return uc_asks_for(&a->settings, key) && uc_asks_for(&b->settings, key) &&
         same_origin(&a->settings.at[stated], &b->settings.at[stated]);
}

bool uc_outranks(const struct uc_setting *request, const struct uc_setting *refusal) {
  return request->layer != refusal->layer ? request->layer > refusal->layer
                                          : request->rank > refusal->rank;
}

bool uc_may_fuse(const struct uc_site *a, const struct uc_site *b) {
  const struct uc_setting *one = &a->settings.at[UC_FUSE], *other = &b->settings.at[UC_FUSE];
  if (one->value == other->value)
    return one->value;
  return one->value ? uc_outranks(one, other) : uc_outranks(other, one);
}

void uc_mark_rewritten(struct uc_loop *loop, bool is_final) {
  /* What the user promised of the iterations of a loop does not hold of its new body. */
  uc_drop_hints(loop, UC_LLVM_PARALLEL);
  uc_set_flag(loop, UC_HINT_REWRITTEN);
  if (is_final) {
    uc_set_flag(loop, UC_HINT_SCHEDULED);
    uc_drop_hints(loop, UC_HINT_DEFERRED);
  }
}

void uc_mark_side_loop(struct uc_loop *loop) {
  uc_drop_hints(loop, UC_LLVM_JAM);
  uc_drop_hints(loop, UC_LLVM_DISTRIBUTE);
  uc_set_flag(loop, UC_HINT_SETTLED);
}

/* The answer goes outwards, as the outermost loop under a rule speaks for the others. */
void uc_reply(struct uc_nest_loop *loop, enum uc_key key, enum uc_answer answer) {
  for (; loop && answer > loop->answers[key]; loop = loop->parent) {
    loop->answers[key] = answer;
    if (loop->parent && uc_asks_for(&loop->site.settings, key) &&
        !uc_share_request(&loop->site, &loop->parent->site, key))
      break;
  }
}

static bool has_request(struct uc_loop *loop) {
  const struct uc_site site = uc_site_of(loop);
  return uc_has_nest_request(&site.settings);
}

static bool child_asks_for(struct uc_function *function, struct uc_loop *parent, enum uc_key key) {
  struct uc_loop *child;
  for (size_t i = 0; (child = uc_child_loop(function, parent, i)); i++) {
    const struct uc_site site = uc_site_of(child);
    if (uc_asks_for(&site.settings, key))
      return true;
  }
  return false;
}

bool uc_awaits_nest_stage(struct uc_function *function, struct uc_loop *loop) {
  if (!function->session->nests_wait)
    return false;
  const struct uc_site site = uc_site_of(loop);
  const bool is_nested = uc_parent_loop(loop) || uc_child_loop(function, loop, 0);
  if (uc_asks_for(&site.settings, UC_DISTRIBUTE) || child_asks_for(function, loop, UC_INTERCHANGE))
    return true;
  for (; loop; loop = uc_parent_loop(loop))
    if ((is_nested && has_request(loop)) || child_asks_for(function, uc_parent_loop(loop), UC_FUSE))
      return true;
  return false;
}

static void note_waiting(struct uc_function *function, struct uc_loop *loop, void *found) {
  *(bool *)found = *(bool *)found || uc_awaits_nest_stage(function, loop);
}

bool uc_has_waiting_nest(struct uc_function *function) {
  bool found = false;
  uc_each_loop(function, NULL, note_waiting, &found);
  return found;
}

static bool is_taps(struct uc_function *function, struct uc_loop *loop) {
  struct uc_loop *parent = uc_parent_loop(loop);
  if (!parent || !uc_parent_loop(parent) || uc_child_loop(function, loop, 0))
    return false;
  const unsigned trips = uc_trips_of(function, loop).exact;
  return trips && trips <= MOST_TAPS;
}

/* A request that singles a loop out needs that loop and the one inside it. */
static bool is_singled_out(struct uc_loop *loop) {
  const struct uc_site own = uc_site_of(loop), parent = uc_site_of(uc_parent_loop(loop));
  for (int key = UC_INTERCHANGE; uc_is_nest_key(key); key++)
    if ((uc_asks_for(&own.settings, key) || uc_asks_for(&parent.settings, key)) &&
        !uc_share_request(&own, &parent, key))
      return true;
  return false;
}

bool uc_defer_for_nest(struct uc_function *function, struct uc_loop *loop) {
  if (!uc_awaits_nest_stage(function, loop) || (is_taps(function, loop) && !is_singled_out(loop)))
    return false;
  const struct uc_site site = uc_site_of(loop);
  const enum uc_wish wish = uc_request_of(function, loop, &site).wish;
  if (!uc_has_nest_request(&site.settings) || !uc_child_loop(function, loop, 0))
    if (wish == UC_WISH_FULL || wish == UC_WISH_SOME)
      return false;
  if (uc_trips_of(function, loop).max)
    uc_set_flag(loop, UC_HINT_DEFERRED);
  return true;
}
