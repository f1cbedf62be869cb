/* A profile points to one count if its mean is a whole number. The source does where the count is
 * one of a few constants, or has a small bound. Only a short loop inside another is worth a guess.
 */
#include "passes/transform/copies/guesses.h"
#include "passes/analysis/shapes.h"
#include "passes/llvm/cloning.h"
#include "passes/llvm/frequencies.h"
#include "passes/transform/copies/gain.h"
#include "passes/transform/copies/version.h"
#include <llvm-c/Target.h>
#include <math.h>

enum {
  MOST_TRIPS = 32,
  /* Stands for any short count, where advice is given. */
  SUPPOSED_TRIPS = 4,
  /* The counter, its test and the branch. */
  CONTROL_SIZE = 3,
  LARGEST_NEST = 400,
  /* Steps from a count back to its constants, and rows of a table that are read for them. */
  DEEPEST_ORIGIN = 4,
  MOST_ROWS = 64,
};

/* Rotating a loop puts its branch weights off by less than this. */
static const double MEAN_TOLERANCE = 0.015;
/* How much a loop matters of which no profile says that it is hot, and if it need not even reach
 * the count. */
static const double UNPROFILED_WEIGHT = 0.25;
static const double BOUND_WEIGHT = 0.05;
/* The whole function is optimized again, which a minor nest does not repay. */
static const double LEAST_WEIGHT = 0.5;

/* Each returns a list of counts, or 0. */

static uint64_t profiled_trips(struct uc_function *function, const struct uc_count *count) {
  if (!uc_profiled_hot(function, count->loop))
    return 0;
  struct uc_frequencies *frequencies = uc_frequencies_new(function);
  double mean = uc_block_frequency(frequencies, uc_loop_block(count->loop, 0)) /
                    uc_entry_frequency(frequencies, count->loop) +
                (double)count->offset - 1;
  uc_frequencies_free(frequencies);
  double whole = round(mean);
  return whole >= 1 && whole <= MOST_TRIPS && fabs(mean - whole) <= MEAN_TOLERANCE * whole
             ? (uint64_t)whole
             : 0;
}

struct listing {
  struct uc_function *function;
  const struct uc_count *count;
  LLVMValueRef variable;
  uint64_t trips;
};

/* Returns false if the list cannot take it. A value for which the loop does not run needs no place.
 */
static bool add_value(struct listing *list, LLVMValueRef value) {
  int64_t repeats;
  if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    return false;
  if (LLVMIsNull(value))
    return true;
  if (!uc_evaluate(list->function, list->count->repeats, list->variable,
                   LLVMConstIntGetSExtValue(value), &repeats) ||
      repeats > MOST_TRIPS - list->count->offset)
    return false;
  uint64_t trips = repeats + list->count->offset;
  unsigned index = 0;
  while (uc_size_at(list->trips, index) && uc_size_at(list->trips, index) != trips)
    index++;
  if (index < UC_MOST_SIZES)
    list->trips |= trips << index * UC_SIZE_BITS;
  return index < UC_MOST_SIZES;
}

/* One field of each row of a constant table. */
static bool add_column(struct listing *list, LLVMValueRef load) {
  struct uc_function *function = list->function;
  int64_t field, start;
  LLVMValueRef row = uc_split_address(function, uc_address_of(load), &field), indices[3];
  unsigned count = LLVMIsAGetElementPtrInst(row) ? LLVMGetNumOperands(row) - 1 : 0;
  LLVMValueRef table =
      count && count <= 3
          ? uc_constant_contents(uc_split_address(function, LLVMGetOperand(row, 0), &start))
          : NULL;
  for (unsigned number = 0; table && number < MOST_ROWS; number++) {
    for (unsigned i = 0; i < count; i++) {
      indices[i] = LLVMGetOperand(row, i + 1);
      if (!LLVMIsAConstantInt(indices[i]))
        indices[i] = LLVMConstInt(LLVMTypeOf(indices[i]), number, false);
    }
    LLVMValueRef value = uc_read_constant(
        function, table, start + uc_element_offset(row, indices, count) + field, LLVMTypeOf(load));
    if (!value || !add_value(list, value))
      return !value;
  }
  return false;
}

static bool add_origins(struct listing *list, LLVMValueRef value, unsigned depth) {
  if (LLVMIsALoadInst(value))
    return add_column(list, value);
  if (!depth || !(LLVMIsAPHINode(value) || LLVMIsASelectInst(value)))
    return add_value(list, value);
  for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < LLVMGetNumOperands(value); i++)
    if (!add_origins(list, LLVMGetOperand(value, i), depth - 1))
      return false;
  return true;
}

/* The cases of a switch that lead to the loop. An assertion of a few values becomes one too. */
static bool add_cases(struct listing *list, LLVMValueRef choice) {
  struct uc_loop *loop = list->count->loop;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(choice); i++)
    if (uc_precedes(list->function, LLVMGetFirstInstruction(LLVMGetSuccessor(choice, i)), loop) &&
        (!i || !add_value(list, uc_case_value(choice, i))))
      return false;
  return list->trips;
}

static uint64_t listed_trips(struct uc_function *function, const struct uc_count *count,
                             LLVMValueRef variable) {
  struct listing list = {function, count, variable, 0};
  if (add_origins(&list, variable, DEEPEST_ORIGIN))
    return list.trips;
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    list.trips = 0;
    if (LLVMIsASwitchInst(LLVMGetUser(use)) &&
        uc_precedes(function, LLVMGetUser(use), count->loop) && add_cases(&list, LLVMGetUser(use)))
      return list.trips;
  }
  return 0;
}

/* The iterations that take an access through all of a local or global array, or 0. */
static uint64_t array_length(struct uc_function *function, struct uc_loop *loop,
                             LLVMValueRef address) {
  LLVMValueRef object = uc_object_of(address);
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function->ir));
  uint64_t size = LLVMIsAAllocaInst(object) ? uc_allocation_size(object) : 0;
  if (LLVMIsAGlobalVariable(object) && LLVMTypeIsSized(LLVMGlobalGetValueType(object)))
    size = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(object));
  int64_t stride;
  return size && uc_stride(function, loop, address, &stride) && stride > 0 ? size / stride : 0;
}

/* A count that is no plain variable, such as a remainder, has no cause to reach its bound. */
static uint64_t bound_trips(struct uc_function *function, const struct uc_count *count) {
  uint64_t bound = uc_trips_of(function, count->loop).max;
  bound = bound ? bound + count->offset - 1 : UINT64_MAX;
  UC_EACH_INSTRUCTION(each, count->loop) {
    uint64_t length =
        uc_address_of(each.at) ? array_length(function, count->loop, uc_address_of(each.at)) : 0;
    bound = length && length < bound ? length : bound;
  }
  int64_t value;
  return bound > 1 && bound <= UC_SHORT_LOOP && uc_solve_count(function, count, bound, &value)
             ? bound
             : 0;
}

/* In the loop around it, for the count that gains least. */
static struct uc_gain gain_of(struct uc_function *function, struct uc_loop *loop, uint64_t trips,
                              double outer_size) {
  double size = uc_survey(function, loop).size, rest = outer_size - size;
  struct uc_gain gain = {.speedup = INFINITY};
  for (unsigned i = 0, count; (count = uc_size_at(trips, i)); i++) {
    double unrolled = (size - CONTROL_SIZE) * count;
    struct uc_times times =
        uc_times_of(function, &(struct uc_run){loop, unrolled, unrolled, 1, count, count, false});
    gain.speedup = fmin(gain.speedup, (times.general + rest) / (times.copy + rest));
    gain.growth += (int64_t)(unrolled + outer_size) * UC_BYTES_PER_INSTRUCTION;
  }
  return gain;
}

static struct uc_usual if_it_pays(struct uc_function *function, struct uc_loop *loop,
                                  const struct uc_site *site, struct uc_usual usual,
                                  double weight) {
  struct uc_loop *outer = uc_parent_loop(loop);
  struct uc_body nest = uc_survey(function, outer);
  usual.max_size = nest.size;
  usual.gain = gain_of(function, loop, usual.trips, nest.size);
  usual.weight = weight;
  bool pays = !nest.calls && nest.size <= LARGEST_NEST &&
              nest.size <= uc_value(&site->settings, UC_MAX_SIZE, 0) &&
              uc_copy_pays(usual.gain, weight, &site->settings) &&
              uc_weight_in_function(function, outer) >= LEAST_WEIGHT;
  return pays ? usual : (struct uc_usual){0};
}

static bool is_worth_a_guess(struct uc_function *function, struct uc_loop *loop) {
  return uc_parent_loop(loop) && !uc_child_loop(function, loop, 0) &&
         uc_may_specialize(function, loop);
}

struct uc_usual uc_guess_trips(struct uc_function *function, struct uc_loop *loop,
                               const struct uc_site *site) {
  struct uc_loop *outer = uc_parent_loop(loop);
  if (!is_worth_a_guess(function, loop))
    return (struct uc_usual){0};
  struct uc_count count = uc_count_of(function, loop);
  if (!count.repeats)
    return (struct uc_usual){0};
  LLVMValueRef variable = uc_sole_variable(count.repeats);
  struct uc_usual usual = {0};
  double weight = UNPROFILED_WEIGHT;
  if (uc_has_profile(function)) {
    usual = (struct uc_usual){.trips = profiled_trips(function, &count),
                              .grounds = "the mean in its profile"};
    weight = 1;
  }
  bool may_matter = !uc_has_profile(function) || uc_profiled_hot(function, loop);
  if (!usual.trips && may_matter && variable && !uc_is_inside(outer, variable)) {
    usual = (struct uc_usual){.trips = listed_trips(function, &count, variable),
                              .grounds = "as the source allows"};
    if (!usual.trips && !uc_has_profile(function)) {
      usual = (struct uc_usual){.trips = bound_trips(function, &count),
                                .grounds = "its bound in the source"};
      weight = BOUND_WEIGHT;
    }
  }
  if (!usual.trips)
    return usual;
  return if_it_pays(function, loop, site, usual, weight);
}

/* Whether each run of the loop goes over the same few places, such as the taps of a filter or the
 * gains of channels. A loop over the rows of an image is seldom short. */
static bool revisits(struct uc_function *function, struct uc_loop *loop) {
  int64_t step;
  UC_EACH_INSTRUCTION(each, loop) {
    if (uc_address_of(each.at) &&
        uc_stride(function, uc_parent_loop(loop), uc_address_of(each.at), &step) && !step)
      return true;
  }
  return false;
}

struct uc_usual uc_suppose_trips(struct uc_function *function, struct uc_loop *loop,
                                 const struct uc_site *site) {
  if (!is_worth_a_guess(function, loop) || uc_has_profile(function))
    return (struct uc_usual){0};
  struct uc_count count = uc_count_of(function, loop);
  LLVMValueRef variable = count.repeats ? uc_sole_variable(count.repeats) : NULL;
  int64_t value;
  if (!variable || uc_is_inside(uc_parent_loop(loop), variable) ||
      !uc_solve_count(function, &count, SUPPOSED_TRIPS, &value) || !revisits(function, loop))
    return (struct uc_usual){0};
  return if_it_pays(function, loop, site, (struct uc_usual){.trips = SUPPOSED_TRIPS}, 1);
}
