/* Estimates a nest's time as clang would compile it and as jammed. An inner iteration takes as long
 * as its busiest resource or its recurrence, whichever is longer. Since the jammed code is built
 * here, instruction by instruction, this needs no trial. */
#include "passes/llvm/lanes.h"
#include "passes/transform/jam/model.h"
#include <math.h>
#include <stdlib.h>

/* Waiting instructions past which the next outer iteration cannot start early. */
static const double WINDOW = 160;
/* Cycles to enter and leave a loop; to do so for a vectorized one, with its checks and its sums;
 * and to place a block. */
static const double LOOP_CYCLES = 2, VECTOR_LOOP_CYCLES = 8, BLOCK_CYCLES = 10;
/* The vectorizer has forms, such as pairwise products, that are cheaper than their parts. */
static const double VECTORIZER_DISCOUNT = 0.6;
/* A trip count is worth jamming at from this gain. A tile's rival is much like it, so that their
 * estimates err alike. */
static const double CLEAR_GAIN = 1.25, CLEAR_TILE_GAIN = 1.1;
/* Bytes that stay in the first cache, and the cycles to bring each line of more from further out.
 */
static const double CACHE_BYTES = 32768, STREAMED_LINE_CYCLES = 3;
/* A nest that takes fewer cycles in all does not repay its checks. */
static const double FEWEST_CYCLES = 300;

enum {
  /* Unknown trip counts are tried at each power of two from the one to the other. Interleaved loads
   * rely on the first. */
  FEWEST_TRIPS = 4,
  SAMPLES = 8,
  MOST_TRIPS = FEWEST_TRIPS << (SAMPLES - 1),
  /* The inner trip count of such a brief nest, and iterations that are always enough. */
  BRIEF_TRIPS = 16,
  ENOUGH_ITERATIONS = 128,
  /* For an outer loop of unknown length. */
  USUAL_OUTER_TRIPS = 100,
  BYTES_PER_OPERATION = 6,
  BYTES_PER_CHECK = 30,
  FRAME_BYTES = 200,
};

static double trips_of(const struct uc_jam_nest *nest, unsigned loop, double unknown) {
  const struct uc_affine *backedges = nest->loops[loop].backedges;
  struct uc_interval range = uc_range_of(backedges->base);
  if (loop && nest->is_ragged)
    return backedges->base->count ? unknown
                                  : fmax(1, 1 + range.max +
                                                backedges->step[0]->constant *
                                                    (trips_of(nest, 0, USUAL_OUTER_TRIPS) - 1) / 2);
  return 1 + fmax((double)range.min, fmin((double)range.max, unknown - 1));
}

/* A vector loop leaves half a vector to scalar code, on average. */
static double vector_loop_time(const struct uc_jam_usage *vector, double scalar, unsigned width,
                               double trips, bool is_exact) {
  double left = is_exact ? fmod(trips, width) : fmin(trips, width / 2.0);
  return VECTOR_LOOP_CYCLES + (trips - left) / width * uc_jam_cycles(vector) * VECTORIZER_DISCOUNT +
         left * scalar;
}

/* What all rows read must be fetched for each pass over it, unless it fits in the cache. An unknown
 * number of columns is taken to be the inner trip count. */
static double streaming_of(const struct uc_jam_model *model, unsigned d, double unknown) {
  double lines = model->loops[d].shared_lines;
  double blocks = trips_of(model->nest, 0, unknown) / model->shape->lanes;
  return lines * UC_CACHE_LINE * blocks * trips_of(model->nest, d, unknown) > CACHE_BYTES
             ? lines * STREAMED_LINE_CYCLES
             : 0;
}

/* Of one entry to an inner loop, for one lane or for all. */
static double time_of(const struct uc_jam_model *model, unsigned d, double unknown,
                      bool is_jammed) {
  const struct uc_jam_nest *nest = model->nest;
  const struct uc_jam_loop_model *loop = &model->loops[d];
  double trips = d ? trips_of(nest, d, unknown) : 1, inside = 0;
  for (unsigned child = d + 1; child < nest->loop_count; child++)
    if (nest->loops[child].parent == d)
      inside += time_of(model, child, unknown, is_jammed);
  const struct uc_jam_usage *usage = is_jammed ? &loop->jammed : &loop->scalar;
  /* A short chain overlaps with the next one, unless that continues it. */
  double exposed = nest->loops[d].parent ? 1 : fmin(1, trips * (usage->operations + 2) / WINDOW);
  double pace = fmax(uc_jam_cycles(usage), inside ? 0 : loop->recurrence * exposed) + inside;
  pace = fmax(pace, is_jammed ? streaming_of(model, d, unknown) : 0);
  bool is_exact = !nest->loops[d].last->count;
  if (!loop->vector_width || (is_jammed && !nest->is_stacked))
    return LOOP_CYCLES + trips * pace;
  double scalar = uc_jam_cycles(&loop->scalar);
  if (is_jammed)
    return vector_loop_time(usage, scalar * model->shape->lanes, loop->vector_width, trips,
                            is_exact);
  return fmin(LOOP_CYCLES + trips * pace,
              vector_loop_time(&loop->vectorized, scalar, loop->vector_width, trips, is_exact));
}

static unsigned count_checks(const struct uc_jam_nest *nest, enum uc_variance least) {
  unsigned count = 0;
  for (const struct uc_check *check = nest->checks; check; check = check->next)
    count += check->term->variance >= least;
  return count;
}

static double speedup_at(const struct uc_jam_model *model, double unknown) {
  const struct uc_jam_nest *nest = model->nest;
  double lanes = model->shape->lanes, outer = trips_of(nest, 0, USUAL_OUTER_TRIPS);
  double region = time_of(model, 0, unknown, false), tail = uc_jam_cycles(&model->tail);
  double block =
      BLOCK_CYCLES + 2 * count_checks(nest, UC_PER_BLOCK) + time_of(model, 0, unknown, true);
  double rows = fmax(1, model->shape->tile), each = rows * (tail + 1);
  if (nest->is_ragged) {
    double trips = trips_of(nest, 1, unknown);
    double left = 1 + lanes / 2 * llabs(nest->loops[1].backedges->step[0]->constant);
    each += LOOP_CYCLES +
            left * fmax(uc_jam_cycles(&model->loops[1].scalar), model->loops[1].recurrence / 2);
    if (left >= trips)
      return 0;
    block *= 1 - left / trips;
  }
  double blocks = nest->can_overlap ? ceil(outer / lanes) : floor(outer / lanes);
  double rest = nest->can_overlap ? 0 : outer - blocks * lanes;
  if (uc_narrow_lanes(nest, model->shape)) {
    blocks = outer / lanes + 0.25;
    rest = 0;
  }
  return rows * outer * (region + tail) /
         (BLOCK_CYCLES + count_checks(nest, UC_INVARIANT) + blocks * block + outer * each +
          rest * rows * region);
}

static int64_t growth_of(const struct uc_jam_model *model) {
  const struct uc_jam_nest *nest = model->nest;
  double operations = 0;
  for (unsigned d = 0; d < nest->loop_count; d++)
    operations += model->loops[d].jammed.operations + model->loops[d].jammed.vector_registers + 4;
  operations *= (nest->is_stacked ? 3 : 1) *
                (1 + (double)uc_narrow_lanes(nest, model->shape) / model->shape->lanes);
  operations += 2 * fmax(1, model->shape->tile) * model->tail.operations +
                (nest->is_ragged ? model->loops[1].scalar.operations + 10 : 0);
  return FRAME_BYTES + BYTES_PER_CHECK * count_checks(nest, UC_INVARIANT) +
         (int64_t)(BYTES_PER_OPERATION * operations);
}

static unsigned fewest_iterations(const struct uc_jam_model *model) {
  unsigned busiest = uc_busiest_loop(model->nest), count = ENOUGH_ITERATIONS;
  double pace =
      time_of(model, busiest, BRIEF_TRIPS, false) / trips_of(model->nest, busiest, BRIEF_TRIPS);
  while (count > 1 && count * pace >= 2 * FEWEST_CYCLES)
    count /= 2;
  return count;
}

static struct uc_jam_model model_of(const struct uc_jam_nest *rows, struct uc_jam_nest *nest,
                                    const struct uc_jam_shape *shape) {
  struct uc_jam_model model = {
      .nest = nest, .shape = shape, .vector_bits = uc_vector_bits(nest->function), .rows = rows};
  uc_build_jam_model(&model);
  return model;
}

/* The mean gain over short and long runs, of which the shape keeps out those that would not gain.
 */
static double limit_trips(const struct uc_jam_model *model, const double speedups[SAMPLES],
                          struct uc_jam_shape *shape) {
  double logs = 0;
  unsigned fewest = 0, most = 0;
  for (unsigned i = 0, trips = FEWEST_TRIPS; i < SAMPLES; i++, trips *= 2) {
    if (speedups[i] < (shape->tile ? CLEAR_TILE_GAIN : CLEAR_GAIN) || (fewest && most != trips / 2))
      continue;
    logs += log(speedups[i]);
    fewest = fewest ? fewest : trips;
    most = trips;
  }
  bool is_known = !model->nest->loops[uc_busiest_loop(model->nest)].backedges->base->count;
  shape->fewest_trips = is_known ? 0 : fewest;
  shape->most_trips = is_known || most == MOST_TRIPS ? 0 : most;
  shape->fewest_iterations = fewest_iterations(model);
  return exp(logs / SAMPLES);
}

struct uc_gain uc_estimate_jam(struct uc_jam_nest *nest, struct uc_jam_shape *shape) {
  struct uc_jam_shape narrow = {.lanes = uc_narrow_lanes(nest, shape),
                                .is_vector = shape->is_vector};
  unsigned wide_from = uc_wide_from(nest, shape);
  struct uc_jam_model model = model_of(NULL, nest, shape);
  struct uc_jam_model narrow_model = wide_from ? model_of(NULL, nest, &narrow) : model;
  double speedups[SAMPLES];
  for (unsigned i = 0, trips = FEWEST_TRIPS; i < SAMPLES; i++, trips *= 2)
    speedups[i] = speedup_at(trips < wide_from ? &narrow_model : &model, trips);
  return (struct uc_gain){limit_trips(&model, speedups, shape), growth_of(&model)};
}

/* The rows are jammed first, and that code stays behind the tile's as its fallback. */
struct uc_gain uc_estimate_tile(struct uc_jam_nest *rows, struct uc_jam_nest *columns,
                                const struct uc_jam_shape *alone, struct uc_jam_shape *shape) {
  struct uc_jam_model model = model_of(rows, columns, shape);
  if (model.spills_vectors)
    return (struct uc_gain){0};
  struct uc_jam_model rival = model_of(rows, columns, alone);
  double count = trips_of(rows, 0, USUAL_OUTER_TRIPS), speedups[SAMPLES];
  double left = (rows->loops[0].last->count ? (shape->tile - 1) / 2.0 : fmod(count, shape->tile));
  for (unsigned i = 0, trips = FEWEST_TRIPS; i < SAMPLES; i++, trips *= 2) {
    double time = fmax(1, speedup_at(&rival, trips)) / speedup_at(&model, trips);
    speedups[i] = count / (left + (count - left) * time);
  }
  struct uc_jam_model fallback = model_of(NULL, rows, &(struct uc_jam_shape){.lanes = shape->tile});
  return (struct uc_gain){limit_trips(&model, speedups, shape),
                          growth_of(&model) + growth_of(&fallback)};
}
