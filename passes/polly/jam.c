/* Unroll-and-jam. The iterations of a loop are taken in groups. What all iterations of a group have
 * in common runs with a copy of the body for each; the rest, such as a short last group or the
 * ragged edge of a triangle, runs beside that in the order written. */
#include "passes/hints.h"
#include "passes/polly/steps.h"

/* Under `polly`, the factors for the two loops around an innermost one, if they meet data twice. */
enum { NEAR_FACTOR = 4, FAR_FACTOR = 2 };
/* More accesses than this in the innermost loop would not fit in registers. */
enum { MOST_ACCESSES = 6 };

struct jam {
  struct uc_work *work;
  const struct uc_node *loop;
  unsigned factor;
};

/* The points whose group has a point at this offset. */
static isl_set *with_member(isl_set *points, unsigned dimension, unsigned factor, unsigned offset) {
  if (!points)
    return NULL;
  isl_multi_aff *member = isl_multi_aff_identity_on_domain_space(isl_set_get_space(points));
  isl_aff *group =
      isl_aff_floor(isl_aff_scale_down_ui(isl_multi_aff_get_at(member, dimension), factor));
  isl_aff *start = isl_aff_scale_val(group, isl_val_int_from_ui(isl_set_get_ctx(points), factor));
  member = isl_multi_aff_set_at(member, dimension, isl_aff_add_constant_si(start, offset));
  return isl_set_preimage_multi_aff(isl_set_copy(points), member);
}

/* The instances whose group has its first and its last member, or else all the others. */
static isl_set *share_of(const struct jam *jam, const struct uc_path *path, isl_set *instances,
                         bool is_common) {
  const unsigned dimension = uc_dimension_of(path, jam->loop);
  isl_map *iterations = uc_iterations(path, instances);
  isl_set *points = isl_map_range(isl_map_copy(iterations));
  isl_set *whole = isl_set_intersect(with_member(points, dimension, jam->factor, 0),
                                     with_member(points, dimension, jam->factor, jam->factor - 1));
  isl_set_free(points);
  isl_set *common = isl_map_domain(isl_map_intersect_range(iterations, whole));
  return isl_set_coalesce(is_common ? common : isl_set_subtract(isl_set_copy(instances), common));
}

/* The nodes before `end` with one share of their instances, without those left empty. */
static const struct uc_node *narrow(const struct jam *jam, const struct uc_path *path,
                                    const struct uc_node *list, const struct uc_node *end,
                                    bool is_common) {
  if (list == end)
    return NULL;
  struct uc_node *node = uc_wrap(jam->work, list, NULL);
  if (list->body)
    node->body = narrow(jam, &(struct uc_path){list, path}, list->body, NULL, is_common);
  else
    node->instances = uc_own_set(jam->work, share_of(jam, path, list->instances, is_common));
  node->next = narrow(jam, path, list->next, end, is_common);
  const bool is_empty = list->body ? !node->body : isl_set_is_empty(node->instances) != 0;
  return is_empty ? node->next : node;
}

/* Puts the copies around each run of statements. */
static const struct uc_node *copy_statements(const struct jam *jam, const struct uc_node *list) {
  if (!list)
    return NULL;
  const struct uc_node *end = list;
  while (end && (!end->body || end->kind == UC_COPIES))
    end = end->next;
  struct uc_node *node;
  if (end == list) {
    node = uc_wrap(jam->work, list, copy_statements(jam, list->body));
    end = list->next;
  } else {
    node = uc_wrap(jam->work, jam->loop, uc_splice(jam->work, list, end, NULL));
    node->kind = UC_COPIES;
    node->factor = jam->factor;
  }
  node->next = copy_statements(jam, end);
  return node;
}

/* Jams the body up to `end`. NULL if no group has anything in common. */
static const struct uc_node *jammed(const struct jam *jam, const struct uc_path *path,
                                    const struct uc_node *end, bool rest_first) {
  struct uc_work *work = jam->work;
  const struct uc_node *loop = jam->loop;
  const struct uc_path inside = {loop, path};
  const struct uc_node *common = narrow(jam, &inside, loop->body, end, true);
  if (!uc_holds_loop(common))
    return NULL;
  const struct uc_node *body = copy_statements(jam, common);
  const struct uc_node *rest =
      uc_splice(work, narrow(jam, &inside, loop->body, end, false), NULL, end);
  if (rest) {
    struct uc_node *leftover = uc_wrap(work, loop, rest);
    leftover->kind = UC_LEFTOVER;
    body =
        rest_first ? uc_splice(work, leftover, NULL, body) : uc_splice(work, body, NULL, leftover);
  }
  const struct uc_node groups = uc_coarsen(work, loop, UC_GROUPS, jam->factor);
  return uc_wrap(work, &groups, body);
}

static enum uc_answer try_jamming(const struct jam *jam, const struct uc_path *path,
                                  const struct uc_node **result) {
  const struct uc_node *tail = jam->loop->body;
  while (uc_holds_loop(tail))
    tail = tail->next;
  /* Statements after the inner loop may need the rest to be done, as in a triangular solve. */
  const struct {
    const struct uc_node *end;
    bool rest_first;
  } layouts[] = {{NULL, false}, {NULL, true}, {tail, false}};
  for (unsigned i = 0; i < (tail ? 3 : 2); i++) {
    const struct uc_node *nest = jammed(jam, path, layouts[i].end, layouts[i].rest_first);
    if (!nest)
      return UC_NEST_TOO_SHORT;
    if (uc_is_legal(jam->work, path, nest)) {
      *result = nest;
      return UC_NEST_APPLIED;
    }
  }
  return UC_NEST_DEPENDENCE;
}

/* The levels of loops in the list. */
static unsigned height_of(const struct uc_node *list) {
  unsigned height = 0;
  for (; list; list = list->next)
    if (list->kind == UC_LOOP || list->kind == UC_GROUPS) {
      const unsigned own = 1 + height_of(list->body);
      height = own > height ? own : height;
    }
  return height;
}

/* A rule that covers a whole nest means the loops just around its innermost ones. */
static bool passes_inwards(const struct uc_node *loop, const struct uc_node *list) {
  for (; list; list = list->next)
    if (uc_holds_loop(list->body) &&
        ((list->source &&
          uc_share_request(&loop->source->site, &list->source->site, UC_UNROLL_AND_JAM)) ||
         passes_inwards(loop, list->body)))
      return true;
  return false;
}

static bool has_stated_factor(const struct uc_nest *nest) {
  const struct uc_nest_loop *loop = nest->loops;
  while (loop && !uc_is_set(&loop->site.settings, UC_UNROLL_AND_JAM))
    loop = loop->next;
  return loop;
}

static unsigned own_factor(struct uc_work *work, const struct uc_path *path,
                           const struct uc_node *loop) {
  /* LLVM could no longer follow `#pragma unroll_and_jam N` in the new code. */
  if (loop->source && uc_hint(loop->source->loop, UC_LLVM_JAM_COUNT, 0))
    return uc_hint(loop->source->loop, UC_LLVM_JAM_COUNT, 0);
  const unsigned height = height_of(loop->body);
  if (!work->has_polly || has_stated_factor(work->nest) || height > 2 || loop->is_skewed ||
      work->nest->function->for_size)
    return 1;
  const struct uc_moves moves = uc_moves_of(path, loop);
  const unsigned accesses = moves.still + moves.along + moves.across;
  if (!moves.still || accesses > MOST_ACCESSES)
    return 1;
  return height == 1 ? NEAR_FACTOR : FAR_FACTOR;
}

const struct uc_node *uc_jam(struct uc_work *work, const struct uc_path *path,
                             const struct uc_node *loop) {
  const bool is_outer = loop->kind == UC_LOOP && uc_holds_loop(loop->body);
  const bool is_asked =
      is_outer && uc_wants(loop, UC_UNROLL_AND_JAM) && !passes_inwards(loop, loop->body);
  const unsigned factor = is_asked   ? loop->source->site.settings.at[UC_UNROLL_AND_JAM].value
                          : is_outer ? own_factor(work, path, loop)
                                     : 1;
  const uint64_t outer_copies = work->copies;
  const uint64_t allowed = uc_value(&work->nest->loops->site.settings, UC_MAX_COPIES, 0);
  const bool fits = outer_copies * factor <= allowed;
  work->copies *= fits ? factor : 1;
  loop = uc_apply_inside(work, path, loop, uc_jam);
  work->copies = outer_copies;
  if (factor == 1)
    return loop;
  const enum uc_answer answer =
      fits ? try_jamming(&(struct jam){work, loop, factor}, path, &loop) : UC_NEST_TOO_MANY_COPIES;
  if (is_asked)
    uc_reply(loop->source, UC_UNROLL_AND_JAM, answer);
  else if (answer == UC_NEST_APPLIED)
    work->nest->reshaping.jammed = true;
  return loop;
}
