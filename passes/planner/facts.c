#include "passes/planner/facts.h"
#include "passes/analysis/shapes.h"
#include "passes/requests/request.h"

bool uc_looks_vectorizable(const struct uc_loop_facts *facts) {
  return (!facts->trips.max || facts->trips.max >= UC_FEWEST_VECTOR_TRIPS) &&
         uc_has_plain_body(facts->tree->function, facts->loop, &facts->trips);
}

static void gather(struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  facts->site = uc_site_of(facts->loop);
  const struct uc_settings *settings = &facts->site.settings;
  facts->is_open = uc_is_open(function, facts->loop, &facts->site);
  struct uc_request request = uc_request_of(function, facts->loop, &facts->site);
  bool wants_full = request.wish == UC_WISH_FULL && !request.is_hint;
  if (!facts->is_open && !wants_full)
    return;
  facts->trips = uc_trips_of(function, facts->loop);
  facts->is_forced = wants_full && !facts->trips.exact;
  /* Who sets a cap for a loop has said that it matters. */
  facts->is_cold = uc_is_cold(function, facts->loop) && !uc_is_set(settings, UC_MAX_SIZE) &&
                   !uc_is_set(settings, UC_MIN_SAVINGS_PERCENT);
  uc_screen_loop(facts);
}

static struct uc_loop_facts *gather_inside(struct uc_loop_tree *tree,
                                           struct uc_loop_facts *parent) {
  struct uc_loop_facts *first = NULL, **last = &first;
  struct uc_loop *loop;
  for (size_t i = 0; (loop = uc_child_loop(tree->function, parent ? parent->loop : NULL, i)); i++) {
    struct uc_loop_facts *facts = *last = UC_NEW(tree->pool, struct uc_loop_facts, 1);
    *facts = (struct uc_loop_facts){.tree = tree, .parent = parent, .loop = loop};
    facts->children = gather_inside(tree, facts);
    gather(facts);
    last = &facts->sibling;
  }
  if (!tree->only_for_arrays)
    uc_find_partners(first);
  return first;
}

void uc_gather_facts(struct uc_loop_tree *tree) { tree->first = gather_inside(tree, NULL); }

void uc_gather_quietly(struct uc_loop_tree *tree) {
  struct uc_session *session = tree->function->session;
  bool was_explaining = session->explaining;
  session->explaining = false;
  uc_gather_facts(tree);
  session->explaining = was_explaining;
}

struct uc_loop_facts *uc_facts_of(const struct uc_loop_tree *tree, struct uc_loop *loop) {
  struct uc_loop_facts *facts = tree->first;
  while (facts->loop != loop)
    facts =
        uc_loop_contains(facts->loop, uc_loop_block(loop, 0)) ? facts->children : facts->sibling;
  return facts;
}
