/* Gives a loop a copy for each of its usual trip counts: those that the policy lists, or that the
 * heuristic has good grounds to expect. This comes before planning, so each copy is planned as the
 * constant nest that it is. */
#include "passes/transform/copies/trips.h"
#include "passes/growth/claims.h"
#include "passes/hints.h"
#include "passes/planner/budget.h"
#include "passes/planner/transformation.h"
#include "passes/remarks/verdicts.h"
#include "passes/remarks/wording.h"
#include "passes/requests/caps.h"
#include "passes/rounding/rounding.h"
#include "passes/transform/copies/calls.h"
#include "passes/transform/copies/guesses.h"
#include "passes/transform/copies/reloads.h"
#include "passes/transform/copies/version.h"
#include "policy/values.h"
#include <stdlib.h>

/* The loop is yet to get its copies. The value is an enum attempt. */
#define PENDING UC_HINT "pending_trips"
/* How many versions of the loop there are by now. */
#define VERSIONS UC_HINT "versions"

/* Where a count that is loaded again and again has been offered a nest that loads it once. */
enum attempt { NOWHERE = 1, IN_NEST, IN_LOOP };

/* All copies of one nest, for however many of its loops, may be this many times max_size. */
enum { MOST_GROWTH = 4 };

static struct uc_usual usual_trips(struct uc_function *function, struct uc_loop *loop) {
  struct uc_site site = uc_site_of(loop);
  if (uc_is_set(&site.settings, UC_TRIPS))
    return (struct uc_usual){.trips = uc_value(&site.settings, UC_TRIPS, 0),
                             .max_size = uc_value(&site.settings, UC_MAX_SIZE, 0)};
  return uc_guess_trips(function, loop, &site);
}

static unsigned length_of(uint64_t trips) {
  unsigned length = 0;
  while (uc_size_at(trips, length))
    length++;
  return length;
}

/* `obstacle` is NULL if the copies were made. A guess that comes to nothing is no news. */
static void explain(struct uc_function *function, struct uc_loop *loop,
                    const struct uc_usual *usual, const struct uc_decision *obstacle) {
  char *text = NULL;
  size_t length;
  FILE *out = function->session->explaining && !(obstacle && usual->grounds)
                  ? open_memstream(&text, &length)
                  : NULL;
  if (!out)
    return;
  struct uc_site site = uc_site_of(loop);
  if (usual->grounds) {
    fprintf(out, "copied for %s iterations, %s", uc_print_value(UC_TRIPS, usual->trips, false).at,
            usual->grounds);
  } else {
    fputs(obstacle ? "not copied for " : "copied for ", out);
    uc_write_setting(out, UC_TRIPS, usual->trips);
    fputs(" (", out);
    uc_write_origin(out, &site, UC_TRIPS);
    fputs(obstacle ? "): " : ")", out);
    if (obstacle)
      uc_write_reason(out, &site, obstacle);
  }
  if (fclose(out) == 0)
    (obstacle ? uc_record_unmet_note : uc_record_note)(function, &site, text);
  free(text);
}

struct request {
  struct uc_usual usual;
  struct uc_count count;
};

/* Whether the same values of the same variable give the loop its own usual counts. */
static bool is_served(struct uc_function *function, struct uc_loop *loop,
                      const struct uc_usual *usual, const struct request *by) {
  struct uc_count count = uc_count_of(function, loop);
  if (!count.repeats || length_of(usual->trips) != length_of(by->usual.trips) ||
      uc_sole_variable(count.repeats) != uc_sole_variable(by->count.repeats))
    return false;
  int64_t own, other;
  for (unsigned i = 0; uc_size_at(usual->trips, i); i++)
    if (!uc_solve_count(function, &count, uc_size_at(usual->trips, i), &own) ||
        !uc_solve_count(function, &by->count, uc_size_at(by->usual.trips, i), &other) ||
        own != other)
      return false;
  return true;
}

static void note_versions(struct uc_function *function, struct uc_loop *loop, void *data) {
  const struct request *request = data;
  if (!uc_hint(loop, PENDING, 0))
    return;
  uc_set_hint(loop, VERSIONS, uc_hint(loop, VERSIONS, 1) * (length_of(request->usual.trips) + 1));
  struct uc_usual usual = usual_trips(function, loop);
  if (is_served(function, loop, &usual, request)) {
    uc_drop_hints(loop, PENDING);
    explain(function, loop, &usual, NULL);
  }
}

/* Returns whether it has left the loop pending, in a function that has changed. */
static bool try_loading_once(struct uc_function *function, const struct request *request,
                             struct uc_loop *steady, enum attempt attempt) {
  struct uc_loop *loop = request->count.loop;
  if (attempt == IN_LOOP || (attempt == IN_NEST && steady))
    return false;
  struct uc_loop *nest = uc_reloading_nest(function, loop,
                                           attempt == NOWHERE ? request->usual.max_size
                                                              : uc_survey(function, loop).size);
  if (!nest || (steady && uc_loop_contains(steady, uc_loop_block(nest, 0))))
    return false;
  uc_set_hint(loop, PENDING, nest == loop ? IN_LOOP : IN_NEST);
  uc_version_for_reloads(function, nest, PENDING);
  return true;
}

/* Returns whether a cap or the loop itself stands in the way, and then says which. */
static bool find_obstacle(struct uc_function *function, const struct request *request,
                          struct uc_decision *obstacle) {
  struct uc_loop *loop = request->count.loop;
  struct uc_site site = uc_site_of(loop);
  uint64_t copies = uc_copies(function, loop) * (length_of(request->usual.trips) + 1);
  uint64_t most_copies = uc_value(&site.settings, UC_MAX_COPIES, 0);
  uint64_t size = uc_survey(function, loop).size;
  if (!uc_can_copy(loop))
    obstacle->reason = UC_WHY_UNCOPYABLE;
  else if (copies > most_copies)
    uc_blame(obstacle, UC_MAX_COPIES, "copy count", copies, most_copies);
  else if (size > request->usual.max_size)
    uc_blame(obstacle, UC_MAX_SIZE, "for each copy", size, request->usual.max_size);
  return obstacle->reason;
}

static bool make_copies(struct uc_function *function, struct uc_loop *loop, unsigned attempt) {
  struct request request = {usual_trips(function, loop), uc_count_of(function, loop)};
  struct uc_trips trips = uc_trips_of(function, loop);
  unsigned length = length_of(request.usual.trips);
  if (!length || (trips.exact && !trips.early_exits))
    return false;
  uint64_t made = uc_hint(loop, VERSIONS, 1) * length;
  if (made > MOST_GROWTH)
    request.usual.max_size = request.usual.max_size * MOST_GROWTH / made;
  struct uc_decision obstacle = {0};
  struct uc_loop *nest = NULL;
  if (!find_obstacle(function, &request, &obstacle)) {
    nest = request.count.repeats ? uc_steady_nest(function, &request.count, request.usual.max_size)
                                 : NULL;
    if (try_loading_once(function, &request, nest, attempt))
      return true;
    obstacle.reason = UC_WHY_UNCOUNTABLE;
  }
  explain(function, loop, &request.usual, nest ? NULL : &obstacle);
  if (!nest)
    return false;
  uc_each_in_nest(function, nest, note_versions, &request);
  uc_count_copies(function, nest, length + 1, false);
  /* The planner would take the general loop for a long one, against what the user has said. */
  uc_version_nest(function, nest, &request.count, request.usual.trips, !request.usual.grounds);
  return true;
}

bool uc_awaits_copies(struct uc_loop *loop) {
  struct uc_site site = uc_site_of(loop);
  return uc_is_set(&site.settings, UC_TRIPS) && !uc_hint(loop, VERSIONS, 0);
}

struct marking {
  bool has_asked, keeps_rounding, has_marked;
};

static void mark(struct uc_function *function, struct uc_loop *loop, void *data) {
  struct marking *marking = data;
  struct uc_usual usual = usual_trips(function, loop);
  if (!usual.trips)
    return;
  struct uc_site site = uc_site_of(loop);
  if (usual.grounds && !uc_spend(function, &site.settings, usual.max_size * length_of(usual.trips)))
    return;
  if (!marking->has_asked)
    *marking =
        (struct marking){.has_asked = true, .keeps_rounding = uc_can_keep_rounding(function)};
  if (!marking->keeps_rounding) {
    explain(function, loop, &usual, &(struct uc_decision){.reason = UC_WHY_ROUNDING});
    return;
  }
  if (usual.grounds && !uc_may_add_copy(function, &site, usual.gain, usual.weight))
    return;
  uc_set_hint(loop, PENDING, NOWHERE);
  marking->has_marked = true;
  uc_set_hint(loop, VERSIONS, 1);
}

static void prepare(struct uc_function *function) {
  struct marking marking = {0};
  uc_each_loop(function, NULL, mark, &marking);
  if (!marking.has_marked)
    return;
  uc_pin_rounding(function);
  uc_rewrite_each(function, PENDING, make_copies);
  uc_catch_up(function);
}

const struct uc_transformation uc_copy_for_trips = {.prepare = prepare,
                                                    .commit = uc_note_unrolled_calls};
