/* Vectorizes the rows of a small block, as in video and image code. LLVM unrolls a row of constant
 * width before it could test for overlap. For other widths it chooses between its vector loops
 * anew in each row, and leaves the narrowest scalar. Here the width picks a nest of its own, once.
 * Each row is tested for overlap, and the source nest takes over at the first that fails. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/requests/request.h"
#include "passes/transform/lanes/lanes.h"
#include "passes/transform/rewriting.h"
#include "passes/transform/table.h"

enum {
  /* Blocks and instructions around a row. */
  MOST_BLOCKS = 8,
  LARGEST_FRAME = 60,
  /* The usual widths are powers of two. In wider rows, LLVM's choosing is lost in the work. */
  WIDE = 16,
  /* A row may hold a loop that takes this many taps, which is unrolled first. */
  MOST_TAPS = 4,
  LARGEST_UNROLLED_ROW = 320,
  /* Elements of more bits seldom come in blocks. */
  WIDEST_SAMPLE = 16,
  MOST_CONSTANT_LANES = 32,
  /* Without rows around it, a shorter loop does not repay its test. */
  SHORTEST_LONE_ROW = 8,
};

/* Vector code must be this much faster than scalar code by the target's costs. */
static const double LEAST_GAIN = 1.3;
/* Over LLVM's vector code, across the usual widths; and over scalar code. */
static const double GAIN_BY_WIDTH = 1.7, GAIN_OVER_SCALAR = 3;

extern const struct uc_transformation uc_short_rows;

struct rows {
  struct uc_lanes *lanes;
  struct uc_loop *scope; /* The loop over the rows, or the row itself. */
  /* The blocks on the way from the scope's header through the row to its latch. */
  LLVMBasicBlockRef path[2 * MOST_BLOCKS + 1];
  unsigned length;
  unsigned trips; /* Of a row, if constant. */
  unsigned widths[3], count;
  bool takes_multiples; /* Of the first width, in a loop. */
  struct uc_gain gain;
};

/* Examining */

static bool is_frame_block(const struct rows *rows, LLVMBasicBlockRef block, unsigned *size) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
    if (++*size > LARGEST_FRAME || uc_has_effects(at) || LLVMIsAAllocaInst(at) ||
        (LLVMIsACallInst(at) && !uc_can_speculate(at)))
      return false;
  return uc_loop_of(rows->lanes->function, block) == rows->scope &&
         LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
}

/* Whether the way to the row is the same each time, and the way on from it leads to the latch. */
static bool find_path(struct rows *rows) {
  LLVMBasicBlockRef header = uc_loop_block(rows->scope, 0), row = rows->lanes->block;
  LLVMBasicBlockRef before[MOST_BLOCKS], block = row;
  unsigned count = 0, size = 0;
  while (block != header) {
    block = uc_only_predecessor(block);
    if (!block || count == MOST_BLOCKS || !is_frame_block(rows, block, &size))
      return false;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsConditional(end) && uc_is_inside(rows->scope, LLVMGetCondition(end)))
      return false;
    before[count++] = block;
  }
  while (count)
    rows->path[rows->length++] = before[--count];
  rows->path[rows->length++] = row;
  LLVMValueRef end = LLVMGetBasicBlockTerminator(row);
  block = LLVMGetSuccessor(end, LLVMGetSuccessor(end, 0) == row);
  for (; count++ < MOST_BLOCKS && is_frame_block(rows, block, &size);
       block = LLVMGetSuccessor(end, 0)) {
    rows->path[rows->length++] = block;
    end = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsConditional(end))
      return uc_latch_of(rows->scope) == block && uc_leaves(rows->scope, end);
  }
  return false;
}

static void add_width(struct rows *rows, unsigned width) {
  struct uc_gain gain = uc_gain_of_lanes(rows->lanes, width, 0, rows->lanes->overlap_count);
  if (gain.speedup < LEAST_GAIN)
    return;
  rows->widths[rows->count++] = width;
  rows->gain.speedup = gain.speedup;
  rows->gain.growth += gain.growth;
}

/* Whether LLVM is likely to run rows of any width as scalar code: it sees no stride in an address,
 * or its one test for the whole nest fails on a value that is read at the start of each row. */
static bool stays_scalar(const struct rows *rows) {
  const struct uc_lanes *lanes = rows->lanes;
  UC_EACH_INSTRUCTION(each, lanes->loop) {
    LLVMValueRef address = uc_address_of(each.at);
    int64_t step;
    if (address &&
        (uc_lane_value(lanes, each.at)->stride
             ? !uc_step_of(lanes->function, lanes->loop, address)
             : lanes->overlaps &&
                   uc_is_number(uc_step_of(lanes->function, rows->scope, address), &step) &&
                   step < 0))
      return true;
  }
  return false;
}

/* A row that reads what an earlier one wrote waits longer for a vector than for scalars. */
static bool feeds_itself(const struct uc_lanes *lanes) {
  UC_EACH_INSTRUCTION(store, lanes->loop) {
    if (!LLVMIsAStoreInst(store.at))
      continue;
    LLVMValueRef to = uc_address_of(store.at);
    UC_EACH_INSTRUCTION(load, lanes->loop) {
      LLVMValueRef from = LLVMIsALoadInst(load.at) ? uc_address_of(load.at) : NULL;
      int64_t distance;
      if (from && uc_object_of(from) == uc_object_of(to) &&
          (!uc_is_number(uc_distance(lanes->function, to, from), &distance) || distance < 0))
        return true;
    }
  }
  return false;
}

static bool examine(struct rows *rows, struct uc_function *function, struct uc_loop *loop,
                    struct uc_pool *pool) {
  struct uc_lanes *lanes = uc_examine_lanes(function, loop, pool);
  if (!lanes || lanes->carried_count || lanes->period > 1 || !lanes->stores || feeds_itself(lanes))
    return false;
  *rows = (struct rows){.lanes = lanes, .scope = uc_parent_loop(loop)};
  int64_t backedges;
  rows->trips = uc_is_number(lanes->backedges, &backedges) ? backedges + 1 : 0;
  if (!rows->trips && lanes->narrowest > WIDEST_SAMPLE)
    return false;
  if (!rows->scope || !uc_is_known_before(function, lanes->backedges, rows->scope) ||
      !find_path(rows)) {
    if (rows->trips < SHORTEST_LONE_ROW)
      return false;
    rows->scope = loop;
    rows->length = 0;
  }
  unsigned width = rows->trips ? rows->trips : WIDE;
  while (width > MOST_CONSTANT_LANES && width % 2 == 0)
    width /= 2;
  if (width < UC_FEWEST_VECTOR_TRIPS || width > MOST_CONSTANT_LANES ||
      !uc_plan_overlaps(lanes, rows->scope, width))
    return false;
  rows->takes_multiples = rows->trips ? width < rows->trips : stays_scalar(rows);
  unsigned most = uc_trips_of(function, loop).max;
  do
    if (!most || width <= most)
      add_width(rows, width);
  while (!rows->trips && (width /= 2) >= UC_FEWEST_VECTOR_TRIPS);
  /* LLVM makes no vector loop for a small bound either. */
  if (!rows->trips)
    rows->gain.speedup =
        rows->takes_multiples || (most && most < WIDE) ? GAIN_OVER_SCALAR : GAIN_BY_WIDTH;
  return rows->count;
}

bool uc_is_short_row(struct uc_function *function, struct uc_loop *loop,
                     const struct uc_settings *settings) {
  if (!uc_may_use_lanes(function, loop, settings, UC_SHORT_ROWS))
    return false;
  struct uc_body body = uc_survey(function, loop);
  if (!body.may_overlap || body.uses_locals || body.carried)
    return false;
  struct uc_pool *pool = uc_pool_new();
  struct rows rows;
  bool is_row = examine(&rows, function, loop, pool) && rows.lanes->overlaps;
  uc_pool_free(pool);
  return is_row;
}

/* The row cannot be examined until its taps are unrolled, so this goes by a glance. */
static void propose_with_taps(struct uc_search *search, struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  const struct uc_loop_facts *taps = facts->children;
  if (!facts->parent || !facts->is_open || facts->is_cold || !facts->trips.countable ||
      facts->trips.exact || taps->sibling || !uc_is_plain_innermost(taps) || !taps->fits ||
      !taps->trips.exact || taps->trips.exact > MOST_TAPS ||
      !uc_may_use_lanes(function, taps->loop, &facts->site.settings, UC_SHORT_ROWS) ||
      uc_has_vector_hints(facts->loop))
    return;
  struct uc_body body = uc_survey(function, facts->loop);
  unsigned size = body.size * taps->trips.exact;
  if (size > LARGEST_UNROLLED_ROW || body.calls || body.carried || body.has_float ||
      body.branches > 1 || !body.stores || body.narrowest > WIDEST_SAMPLE)
    return;
  struct uc_pool *pool = facts->tree->pool;
  const struct uc_plan *plan =
      uc_extend(pool, NULL, &uc_complete_unroll, taps->loop, taps->trips.exact);
  uc_propose(search, (struct uc_candidate){
                         .plan = uc_extend(pool, plan, &uc_short_rows, facts->loop, 1),
                         .gain = {GAIN_OVER_SCALAR, (int64_t)size * 2 * UC_BYTES_PER_INSTRUCTION},
                         .evidence = facts->trips.max && facts->trips.max <= WIDE ? UC_MODELLED
                                                                                  : UC_GUARDED});
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct uc_function *function = facts->tree->function;
  if (facts->children)
    propose_with_taps(search, facts);
  struct rows rows;
  /* LLVM's vectorizer does well on a constant width that it gets to see. */
  if (!uc_is_plain_innermost(facts) || !facts->trips.countable ||
      (facts->trips.exact ? !uc_hint(facts->loop, UC_HINT_ROLLED, 0) : !facts->parent) ||
      !uc_may_use_lanes(function, facts->loop, &facts->site.settings, UC_SHORT_ROWS) ||
      !examine(&rows, function, facts->loop, facts->tree->pool) ||
      (rows.trips && !rows.lanes->overlaps))
    return;
  uc_propose_modelled(search, facts, &uc_short_rows, rows.trips ? rows.trips : 1, rows.gain);
}

/* Rewriting */

struct rewrite {
  const struct rows *rows;
  struct uc_detour detour;
  LLVMValueRef trips;
};

static void copy_block(struct uc_pass *pass, const struct rows *rows, unsigned position) {
  struct uc_pass *setup = pass->setup ? pass->setup : pass;
  unsigned last = pass->width - 1;
  LLVMValueRef at = LLVMGetFirstInstruction(rows->path[position]);
  for (; !LLVMIsABranchInst(at); at = LLVMGetNextInstruction(at))
    if (!LLVMIsAPHINode(at))
      uc_bind_scalar(setup, at, uc_copy_for_lane(pass, at, last));
    else if (position)
      uc_bind_scalar(setup, at, uc_scalar(pass, uc_incoming(at, rows->path[position - 1]), last));
}

/* The tests of the rows so far vouch for a load from the same place in all of them. */
static void hoist_loads(const struct rows *rows, struct uc_pass *entry, struct uc_pass *row) {
  LLVMValueRef at = LLVMGetFirstInstruction(rows->lanes->block);
  for (; at; at = LLVMGetNextInstruction(at))
    if (LLVMIsALoadInst(at) && !uc_is_inside(rows->scope, uc_address_of(at)))
      uc_bind_scalar(row, at, uc_scalar(entry, at, 0));
}

/* Goes on to the next row, or leaves the nest as its latch does. */
static void close_row(const struct rows *rows, struct uc_pass *pass, LLVMBasicBlockRef top) {
  LLVMBasicBlockRef latch = uc_latch_of(rows->scope), header = uc_loop_block(rows->scope, 0);
  LLVMBasicBlockRef here = LLVMGetInsertBlock(pass->builder);
  LLVMValueRef end = LLVMGetBasicBlockTerminator(latch);
  bool stays_if_true = LLVMGetSuccessor(end, 0) == header;
  LLVMBasicBlockRef exit = LLVMGetSuccessor(end, stays_if_true);
  unsigned last = pass->width - 1;
  UC_EACH_PHI(phi, exit) {
    uc_add_incoming(phi, uc_scalar(pass, uc_incoming(phi, latch), last), here);
  }
  if (!rows->length) {
    LLVMBuildBr(pass->builder, exit);
    return;
  }
  UC_EACH_PHI(phi, header) {
    uc_add_incoming(uc_scalar(pass, phi, 0), uc_scalar(pass, uc_incoming(phi, latch), last), here);
  }
  LLVMBuildCondBr(pass->builder, uc_scalar(pass, LLVMGetCondition(end), last),
                  stays_if_true ? top : exit, stays_if_true ? exit : top);
}

/* Returns the nest's first block. */
static LLVMBasicBlockRef write_nest(struct rewrite *rewrite, unsigned width, bool is_loop) {
  const struct rows *rows = rewrite->rows;
  struct uc_lanes *lanes = rows->lanes;
  struct uc_detour *detour = &rewrite->detour;
  LLVMBasicBlockRef first = uc_add_block(detour), top = uc_add_block(detour),
                    bail = uc_add_block(detour), body = uc_add_block(detour);
  struct uc_pass *entry = uc_begin_pass(lanes, NULL, first, width);
  struct uc_pass *row = uc_begin_pass(lanes, NULL, top, width);
  struct uc_pass *pass = uc_begin_pass(lanes, row, body, width);
  LLVMValueRef trips = is_loop ? rewrite->trips : uc_int64(lanes->function, width);

  hoist_loads(rows, entry, row);
  LLVMBuildBr(entry->builder, top);
  unsigned position = 0;
  UC_EACH_PHI(phi, uc_loop_block(rows->scope, 0)) {
    LLVMValueRef start = uc_start_of(rows->scope, phi);
    if (rows->length)
      uc_bind_scalar(row, phi, start = uc_build_phi(row->builder, start, first));
    uc_resume_with(detour, phi, start, bail);
  }
  for (; rows->length && rows->path[position] != lanes->block; position++)
    copy_block(row, rows, position);
  uc_test_overlaps(row, trips, bail);

  if (is_loop)
    pass->index = uc_build_phi(pass->builder, pass->index, LLVMGetInsertBlock(row->builder));
  uc_widen_accesses(pass, true);
  uc_widen_accesses(pass, false);
  if (is_loop)
    uc_close_counted_loop(detour, pass->builder, pass->index, width, trips);
  while (++position < rows->length)
    copy_block(pass, rows, position);
  close_row(rows, pass, top);
  LLVMBuildBr(row->builder, body);
  LLVMPositionBuilderAtEnd(row->builder, bail);
  LLVMBuildBr(row->builder, detour->resume);
  uc_note_loop(detour, top);
  uc_end_pass(pass);
  uc_end_pass(row);
  uc_end_pass(entry);
  return first;
}

/* Whether the branches on the way to the row lead there. */
static LLVMValueRef build_arrival(const struct rows *rows, LLVMBuilderRef builder) {
  LLVMValueRef no = uc_truth(rows->lanes->function, false);
  LLVMValueRef arrives = uc_truth(rows->lanes->function, true);
  for (unsigned i = 0; rows->length && rows->path[i] != rows->lanes->block; i++) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(rows->path[i]);
    if (!LLVMIsConditional(end))
      continue;
    LLVMValueRef condition = LLVMGetCondition(end);
    if (LLVMGetSuccessor(end, 0) != rows->path[i + 1])
      condition = LLVMBuildNot(builder, condition, "");
    arrives = LLVMBuildSelect(builder, arrives, condition, no, "");
  }
  return arrives;
}

static void write_dispatch(struct rewrite *rewrite, LLVMValueRef backedges) {
  const struct rows *rows = rewrite->rows;
  struct uc_function *function = rows->lanes->function;
  struct uc_detour *detour = &rewrite->detour;
  LLVMBuilderRef builder = detour->builder;
  uc_go_on_if(detour, build_arrival(rows, builder));
  rewrite->trips = LLVMBuildAdd(builder, backedges, uc_int64(function, 1), "");
  /* Other widths are turned away by one test, and narrow rows have the least time to lose. */
  unsigned widest = rows->widths[0], narrowest = rows->widths[rows->count - 1];
  if (rows->count > 1 && !rows->takes_multiples)
    uc_go_on_if_within(detour, rewrite->trips, narrowest, widest);
  for (unsigned i = rows->count; --i;) {
    LLVMBasicBlockRef nest = write_nest(rewrite, rows->widths[i], false),
                      other = uc_add_block(detour);
    LLVMValueRef width = uc_int64(function, rows->widths[i]);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, rewrite->trips, width, ""), nest,
                    other);
    LLVMPositionBuilderAtEnd(builder, other);
  }
  LLVMValueRef taken = rows->takes_multiples ? uc_build_multiple(builder, rewrite->trips, widest)
                                             : uc_int64(function, widest);
  uc_go_on_if(detour, LLVMBuildICmp(builder, LLVMIntEQ, rewrite->trips, taken, ""));
  LLVMBuildBr(builder, write_nest(rewrite, widest, rows->takes_multiples));
}

static bool rewrite_nest(struct uc_function *function, struct uc_loop *loop, unsigned value) {
  (void)value;
  struct uc_pool *pool = uc_pool_new();
  struct rows rows;
  bool can = examine(&rows, function, loop, pool) && uc_can_detour(rows.scope);
  if (can) {
    /* What is left for overlapping rows is unrolled as it would have been. */
    if (rows.trips) {
      uc_drop_hints(loop, UC_HINT_ROLLED);
      uc_set_hint(loop, UC_LLVM_VECTORIZED, 1);
    }
    uc_set_flag(loop, UC_HINT_SETTLED);
    uc_note_ranges(rows.lanes);
    uc_prepare_overlaps(rows.lanes, rows.scope);
    LLVMValueRef backedges = uc_compute_before(function, rows.lanes->backedges, rows.scope);
    struct rewrite rewrite = {.rows = &rows};
    uc_begin_detour(&rewrite.detour, function, rows.scope, pool);
    write_dispatch(&rewrite, backedges);
    uc_end_detour(&rewrite.detour);
  }
  uc_pool_free(pool);
  return can;
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_short_rows.hint, rewrite_nest);
}

static void describe(FILE *out, unsigned trips) {
  if (trips > 1)
    fprintf(out, "vectorized as a row of %u, behind a test for overlap", trips);
  else
    fputs("vectorized as a row, with a nest for each usual width", out);
}

const struct uc_transformation uc_short_rows = {.hint = UC_HINT "rows",
                                                .outcome = "VectorizedRows",
                                                .is_late = true,
                                                .propose = propose,
                                                .apply = apply,
                                                .describe = describe};
