/* Tests at run time whether lanes would change what a loop's loads and stores see of each other.
 * Accesses at a fixed distance form a stream, and each pair of streams takes one comparison. */
#include "passes/analysis/body.h"
#include "passes/transform/lanes/lanes.h"
#include "passes/transform/rewriting.h"

enum { MOST_TESTS = 8, MOST_ACCESSES = 64 };

struct member {
  LLVMValueRef access;
  const struct uc_formula *distance; /* From the first of its stream. */
  struct member *next;
};

struct stream {
  struct member *members;
  LLVMValueRef first;
  int64_t stride;
  unsigned size;
  unsigned place;               /* Among the stores of an iteration. */
  LLVMValueRef lowest, highest; /* Of the distances. */
};

struct uc_overlap {
  struct stream *earlier, *later;
  struct uc_overlap *next;
};

static unsigned size_of(const struct uc_lanes *lanes, LLVMValueRef access) {
  return (uc_bits_of(lanes, uc_element_of(access)) + 7) / 8;
}

static bool is_periodic(const struct uc_lanes *lanes, LLVMValueRef access) {
  return uc_lane_value(lanes, access)->variation == UC_PERIODIC;
}

/* Loads between the same two stores may join. */
static bool join(struct uc_lanes *lanes, struct uc_loop *scope, struct stream *stream,
                 const struct stream *single) {
  if (stream->place != single->place || stream->stride != single->stride ||
      stream->size != single->size || is_periodic(lanes, stream->first) ||
      is_periodic(lanes, single->first))
    return false;
  const struct uc_formula *distance =
      uc_distance(lanes->function, uc_address_of(stream->first), uc_address_of(single->first));
  if (!uc_is_known_before(lanes->function, distance, scope))
    return false;
  *single->members = (struct member){single->first, distance, stream->members};
  stream->members = single->members;
  return true;
}

enum relation { APART, UNKNOWN, TOO_CLOSE };

/* Lanes put each access before the next one's, for all their iterations. That matters only if the
 * later one runs less than a pass ahead. */
static enum relation relate(struct uc_lanes *lanes, LLVMValueRef earlier, LLVMValueRef later,
                            unsigned width) {
  bool is_store = LLVMIsAStoreInst(earlier);
  if ((!is_store && !LLVMIsAStoreInst(later)) ||
      !uc_may_overlap(lanes->function, is_store ? later : earlier, is_store ? earlier : later))
    return APART;
  int64_t stride = uc_lane_value(lanes, earlier)->stride, distance;
  if (stride != uc_lane_value(lanes, later)->stride ||
      !uc_is_number(uc_distance(lanes->function, uc_address_of(earlier), uc_address_of(later)),
                    &distance))
    return UNKNOWN;
  int64_t lead = stride < 0 ? -distance : distance;
  return lead > 0 && lead < (int64_t)width * size_of(lanes, earlier) ? TOO_CLOSE : APART;
}

static bool plan_pair(struct uc_lanes *lanes, struct stream *earlier, struct stream *later,
                      unsigned width) {
  bool needs_test = false;
  for (const struct member *one = earlier->members; one; one = one->next)
    for (const struct member *other = later->members; other; other = other->next) {
      enum relation relation = relate(lanes, one->access, other->access, width);
      if (relation == TOO_CLOSE)
        return false;
      needs_test |= relation == UNKNOWN;
    }
  if (!needs_test)
    return true;
  /* In the order of the body: a load that gives a later access its address is made for that one's
   * test, and must by then be known to miss the stores before it. */
  struct uc_overlap **last = &lanes->overlaps;
  while (*last)
    last = &(*last)->next;
  *last = UC_NEW(lanes->pool, struct uc_overlap, 1);
  **last = (struct uc_overlap){.earlier = earlier, .later = later};
  return ++lanes->overlap_count <= MOST_TESTS;
}

bool uc_plan_overlaps(struct uc_lanes *lanes, struct uc_loop *scope, unsigned width) {
  lanes->overlaps = NULL;
  lanes->overlap_count = 0;
  if (!lanes->stores)
    return true;
  struct stream *streams = UC_NEW(lanes->pool, struct stream, MOST_ACCESSES);
  unsigned count = 0, accesses = 0, place = 0;
  UC_EACH_INSTRUCTION(each, lanes->loop) {
    if (!uc_address_of(each.at))
      continue;
    if (++accesses > MOST_ACCESSES)
      return false;
    bool is_store = LLVMIsAStoreInst(each.at);
    streams[count] = (struct stream){.members = UC_NEW(lanes->pool, struct member, 1),
                                     .first = each.at,
                                     .stride = uc_lane_value(lanes, each.at)->stride,
                                     .size = size_of(lanes, each.at),
                                     .place = place + is_store};
    streams[count].members->access = each.at;
    place += 2 * is_store;
    unsigned i = 0;
    while (i < count && !join(lanes, scope, &streams[i], &streams[count]))
      i++;
    count += i == count;
  }
  for (unsigned later = 0; later < count; later++)
    for (unsigned earlier = 0; earlier < later; earlier++)
      if (!plan_pair(lanes, &streams[earlier], &streams[later], width))
        return false;
  return true;
}

static void include(LLVMBuilderRef builder, struct stream *stream, LLVMValueRef distance) {
  stream->lowest = uc_build_choice(builder, LLVMIntSLT, stream->lowest, distance);
  stream->highest = uc_build_choice(builder, LLVMIntSGT, stream->highest, distance);
}

static void measure(struct uc_lanes *lanes, struct uc_loop *scope, struct stream *stream) {
  if (stream->lowest)
    return;
  stream->lowest = stream->highest = uc_int64(lanes->function, 0);
  LLVMBuilderRef builder = uc_builder_at(uc_preheader_of(scope), lanes->block);
  for (const struct member *member = stream->members; member->distance; member = member->next)
    include(builder, stream, uc_compute_before(lanes->function, member->distance, scope));
  LLVMDisposeBuilder(builder);
}

void uc_prepare_overlaps(struct uc_lanes *lanes, struct uc_loop *scope) {
  for (const struct uc_overlap *each = lanes->overlaps; each; each = each->next) {
    measure(lanes, scope, each->earlier);
    measure(lanes, scope, each->later);
  }
}

/* Bytes from `base + from` up to `base + to`. */
struct span {
  LLVMValueRef base, from, to;
};

static LLVMValueRef address_in_lane(struct uc_pass *setup, LLVMValueRef access, unsigned lane) {
  return LLVMBuildPtrToInt(setup->builder, uc_scalar(setup, uc_address_of(access), lane),
                           LLVMTypeOf(setup->index), "");
}

/* What the stream touches in its first `trips` iterations. */
static struct span span_of(struct uc_pass *setup, struct stream stream, LLVMValueRef trips) {
  LLVMBuilderRef builder = setup->builder;
  struct uc_function *function = setup->lanes->function;
  LLVMValueRef base = address_in_lane(setup, stream.first, 0);
  for (unsigned lane = 1; is_periodic(setup->lanes, stream.first) && lane < setup->lanes->period;
       lane++)
    include(builder, &stream,
            LLVMBuildSub(builder, address_in_lane(setup, stream.first, lane), base, ""));
  LLVMValueRef moved =
      LLVMBuildMul(builder, LLVMBuildSub(builder, trips, uc_int64(function, 1), ""),
                   uc_int64(function, stream.stride), "");
  LLVMValueRef *end = stream.stride < 0 ? &stream.lowest : &stream.highest;
  *end = LLVMBuildAdd(builder, *end, moved, "");
  return (struct span){base, stream.lowest,
                       LLVMBuildAdd(builder, stream.highest, uc_int64(function, stream.size), "")};
}

/* Streams in step meet only if the later one's first iteration touches what the earlier one's does
 * in the other lanes of the first pass. */
static LLVMValueRef test_pair(struct uc_pass *setup, const struct uc_overlap *pair,
                              LLVMValueRef trips) {
  LLVMBuilderRef builder = setup->builder;
  struct uc_function *function = setup->lanes->function;
  LLVMValueRef one = uc_int64(function, 1);
  bool is_in_step = pair->earlier->stride == pair->later->stride;
  struct span a =
      span_of(setup, *pair->earlier, is_in_step ? uc_int64(function, setup->width - 1) : trips);
  struct span b = span_of(setup, *pair->later, is_in_step ? one : trips);
  if (is_in_step) {
    a.from = LLVMBuildAdd(builder, a.from, uc_int64(function, pair->earlier->stride), "");
    a.to = LLVMBuildAdd(builder, a.to, uc_int64(function, pair->earlier->stride), "");
  }
  /* They meet if b.base - a.base lies strictly between these two. */
  LLVMValueRef least = LLVMBuildAdd(builder, LLVMBuildSub(builder, a.from, b.to, ""), one, "");
  LLVMValueRef most = LLVMBuildSub(builder, a.to, b.from, "");
  LLVMValueRef distance = LLVMBuildSub(builder, b.base, a.base, "");
  return LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, distance, least, ""),
                       LLVMBuildSub(builder, most, least, ""), "");
}

/* What comes of a stale load may be poison. */
void uc_bail_if(struct uc_pass *setup, LLVMValueRef condition, LLVMBasicBlockRef bail) {
  LLVMBasicBlockRef next =
      LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(condition)), bail, "");
  uc_expect(
      LLVMBuildCondBr(setup->builder, LLVMBuildFreeze(setup->builder, condition, ""), bail, next),
      false);
  LLVMPositionBuilderAtEnd(setup->builder, next);
}

/* Each test has its own branch. Joined in one, LLVM would make slow vector code of them. */
void uc_test_overlaps(struct uc_pass *setup, LLVMValueRef trips, LLVMBasicBlockRef bail) {
  for (const struct uc_overlap *each = setup->lanes->overlaps; each; each = each->next)
    uc_bail_if(setup, test_pair(setup, each, trips), bail);
}
