/* Unrolls a loop over packed fields of bits by eight. Eight fields fill whole bytes, so each copy
 * has the same shift in every pass, and the same offset from where the pass begins. */
#include "passes/analysis/shapes.h"
#include "passes/hints.h"
#include "passes/transform/steps/iteration.h"

enum {
  FIELDS = 8,
  BYTE_SHIFT = 3,
  MOST_PARTS = 4,
  LARGEST_BODY = 16,
  /* So many narrower fields share a byte that LLVM's vector code is faster. */
  NARROWEST_FIELD = 4,
  /* That repay working out the shifts and offsets. */
  FEWEST_TRIPS = 64,
  /* A field has fewer bits than 2 to this power. */
  FIELD_BITS = 8,
  /* The position, its two parts and the loop's test. */
  SIZE_SAVED = 5,
};

extern const struct uc_transformation uc_packed_fields;

/* A position's `% 8` or `/ 8`, from which LLVM may have cancelled factors. */
struct part {
  LLVMValueRef instruction, first, step;
  bool is_byte;
  unsigned strides; /* Steps that a pass adds to it. */
};

struct fields {
  struct part parts[MOST_PARTS];
  unsigned count;
};

static bool examine(struct uc_function *function, struct uc_loop *loop, struct fields *fields) {
  unsigned bytes = 0;
  if (uc_loop_block(loop, 1))
    return false;
  UC_EACH_INSTRUCTION(each, loop) {
    int64_t shift = uc_constant_of(each.at, LLVMLShr) + uc_constant_of(each.at, LLVMAShr);
    int64_t mask = uc_constant_of(each.at, LLVMAnd);
    bool is_byte = shift > 0 && shift <= BYTE_SHIFT;
    if (!is_byte && !(mask > 0 && mask < FIELDS))
      continue;
    LLVMValueRef position = LLVMGetOperand(each.at, 0);
    if (fields->count == MOST_PARTS ||
        (is_byte && LLVMGetIntTypeWidth(LLVMTypeOf(position)) < 32) ||
        !uc_is_known_before(function, uc_step_of(function, loop, position), loop) ||
        !uc_is_known_before(function, uc_first_of(function, position), loop))
      continue;
    int64_t step;
    if (is_byte && uc_is_number(uc_step_of(function, loop, position), &step) &&
        step * (FIELDS >> shift) < NARROWEST_FIELD)
      return false;
    fields->parts[fields->count++] = (struct part){
        .instruction = each.at, .is_byte = is_byte, .strides = is_byte ? FIELDS >> shift : 0};
    bytes += is_byte;
  }
  return bytes && bytes < fields->count &&
         uc_is_known_before(function, uc_backedges(function, loop, uc_loop_block(loop, 0)), loop);
}

static void propose(struct uc_search *search, struct uc_loop_facts *facts) {
  struct fields fields = {0};
  if (!uc_is_plain_innermost(facts) || !facts->trips.countable ||
      (facts->trips.max && facts->trips.max < 2 * FEWEST_TRIPS) ||
      !examine(facts->tree->function, facts->loop, &fields))
    return;
  unsigned size = uc_size_to_copy(facts, UC_PERIODS, FIELDS, LARGEST_BODY);
  if (size <= SIZE_SAVED || uc_survey(facts->tree->function, facts->loop).has_float)
    return;
  struct uc_gain gain = {(double)size / (size - SIZE_SAVED),
                         (int64_t)size * FIELDS * UC_BYTES_PER_INSTRUCTION};
  uc_propose_modelled(search, facts, &uc_packed_fields, FIELDS, gain);
}

/* A position that stays below half its range divides as it would with unlimited bits. */
static void check_range(struct uc_detour *detour, const struct part *part, LLVMValueRef backedges) {
  uint64_t quarter = UINT64_C(1) << (LLVMGetIntTypeWidth(LLVMTypeOf(part->first)) - 2);
  uc_go_on_if_within(detour, LLVMBuildFreeze(detour->builder, part->first, ""), 0, quarter);
  uc_go_on_if_within(detour, LLVMBuildFreeze(detour->builder, part->step, ""), 0,
                     (1 << FIELD_BITS) - 1);
  uc_go_on_if_within(detour, backedges, 0, quarter >> FIELD_BITS);
}

static void write_passes(struct uc_detour *detour, const struct fields *fields,
                         LLVMValueRef backedges) {
  LLVMBuilderRef builder = detour->builder;
  uc_go_on_if_within(detour, backedges, FEWEST_TRIPS, UINT64_MAX);
  for (unsigned i = 0; i < fields->count; i++)
    if (fields->parts[i].is_byte)
      check_range(detour, &fields->parts[i], backedges);
  LLVMValueRef in_first_pass[MOST_PARTS][FIELDS];
  for (unsigned i = 0; i < fields->count; i++)
    for (unsigned k = 0; k < FIELDS; k++) {
      const struct part *part = &fields->parts[i];
      in_first_pass[i][k] = LLVMBuildBinOp(
          builder, part->is_byte ? LLVMLShr : LLVMAnd,
          uc_build_advance(builder, part->first, part->step, uc_int64(detour->function, k)),
          LLVMGetOperand(part->instruction, 1), "");
    }
  LLVMValueRef passes =
      LLVMBuildLShr(builder, backedges, uc_int64(detour->function, BYTE_SHIFT), "");

  struct uc_iteration *top = uc_iteration_after(detour, NULL), *next = top;
  LLVMValueRef pass = uc_open_loop(top);
  for (unsigned k = 0; k < FIELDS; k++) {
    for (unsigned i = 0; i < fields->count; i++) {
      const struct part *part = &fields->parts[i];
      LLVMValueRef steps =
          LLVMBuildMul(builder, pass, uc_int64(detour->function, part->strides), "");
      uc_substitute(next, part->instruction,
                    uc_build_advance(builder, in_first_pass[i][k], part->step, steps));
    }
    uc_write_iteration(next, uc_loop_block(detour->loop, 0));
    next = uc_iteration_after(detour, next);
  }
  uc_loop_back(top, next);
  uc_close_counted_loop(detour, builder, pass, 1, passes);
  uc_write_rest(next);
}

static bool rewrite(struct uc_function *function, struct uc_loop *loop, unsigned count) {
  (void)count;
  struct fields fields = {0};
  if (!uc_can_write_iterations(loop) || !examine(function, loop, &fields))
    return false;
  for (struct part *part = fields.parts; part < fields.parts + fields.count; part++) {
    LLVMValueRef position = LLVMGetOperand(part->instruction, 0);
    part->first = uc_compute_before(function, uc_first_of(function, position), loop);
    part->step = uc_compute_before(function, uc_step_of(function, loop, position), loop);
  }
  LLVMValueRef backedges =
      uc_compute_before(function, uc_backedges(function, loop, uc_loop_block(loop, 0)), loop);
  struct uc_pool *pool = uc_pool_new();
  struct uc_detour detour;
  uc_begin_detour(&detour, function, loop, pool);
  write_passes(&detour, &fields, backedges);
  uc_end_detour(&detour);
  uc_pool_free(pool);
  return true;
}

static bool apply(struct uc_function *function) {
  return uc_rewrite_each(function, uc_packed_fields.hint, rewrite);
}

static void describe(FILE *out, unsigned count) {
  fprintf(out, "unrolled by %u, after which its bit offsets repeat", count);
}

const struct uc_transformation uc_packed_fields = {.hint = UC_HINT "fields",
                                                   .outcome = "UnrolledFields",
                                                   .is_late = true,
                                                   .propose = propose,
                                                   .apply = apply,
                                                   .describe = describe};
