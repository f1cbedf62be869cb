/* What the C code needs from LLVM beyond llvm-c. The implementations in llvm/ gather facts and
 * carry out orders; they decide nothing. */
#ifndef UCLANG_PASSES_BRIDGE_H
#define UCLANG_PASSES_BRIDGE_H

#include "passes/session.h"
#include "passes/site.h"
#include <llvm-c/Core.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Containers (llvm/containers.cpp) */

/* Hands out zeroed memory, and frees it all at once. */
struct uc_pool *uc_pool_new(void);
void uc_pool_free(struct uc_pool *pool);
void *uc_allocate(struct uc_pool *pool, size_t size);
#define UC_NEW(pool, type, count) ((type *)uc_allocate(pool, sizeof(type) * (count)))
/* The pool's one hash table. A new slot holds NULL; the address is good until the next call. */
void **uc_slot(struct uc_pool *pool, const void *owner, uint64_t key);

/* Loops (llvm/loops.cpp) */

struct uc_loop;

/* A function whose analyses are at hand. */
struct uc_function {
  struct uc_session *session;
  LLVMValueRef ir;
  bool for_size; /* -Os, -Oz or `cold` */
};

struct uc_trips {
  unsigned exact;    /* Iterations after which some exit is certainly taken, or 0. */
  unsigned max;      /* A proven bound, or 0. */
  unsigned multiple; /* The trip count is a multiple of this. */
  bool countable;    /* The trip count can be computed on entry. */
  bool early_exits;  /* There is more than one way out. */
};

/* The loops directly inside `parent`, or the function's outermost ones; NULL past the last. */
struct uc_loop *uc_child_loop(struct uc_function *function, struct uc_loop *parent, size_t index);
struct uc_loop *uc_parent_loop(struct uc_loop *loop);
struct uc_loop *uc_loop_of(struct uc_function *function, LLVMBasicBlockRef block);
bool uc_loop_contains(struct uc_loop *loop, LLVMBasicBlockRef block);
/* Blocks in no set order but for the header, which is first; NULL past the last. */
LLVMBasicBlockRef uc_loop_block(struct uc_loop *loop, size_t index);
/* All blocks in reverse post-order, NULL-terminated. */
LLVMBasicBlockRef *uc_ordered_blocks(struct uc_function *function, struct uc_loop *loop,
                                     struct uc_pool *pool);
/* Whether the instruction runs before every entry to the loop. */
bool uc_precedes(struct uc_function *function, LLVMValueRef instruction, struct uc_loop *loop);
struct uc_trips uc_trips_of(struct uc_function *function, struct uc_loop *loop);
/* LLVM's answers about trip counts depend on what it was asked before. Questions put while this is
 * on leave no such trace. Returns the previous state. */
bool uc_ask_aside(struct uc_function *function, bool aside);
/* Whether the last of its trips only finds that the loop is over. */
bool uc_tests_first(struct uc_loop *loop);
bool uc_can_copy(struct uc_loop *loop);
/* Whether a profile says that the loop hardly runs. */
bool uc_profiled_cold(struct uc_function *function, struct uc_loop *loop);
bool uc_profiled_hot(struct uc_function *function, struct uc_loop *loop);
/* The loop's stamp. Without one of its own, the place comes from debug information. */
struct uc_site uc_site_of(struct uc_loop *loop);

/* Hints are loop metadata. An absent hint reads as `absent`, and one without a value as 1. */
uint64_t uc_hint(struct uc_loop *loop, const char *name, uint64_t absent);
void uc_set_hint(struct uc_loop *loop, const char *name, unsigned value);
void uc_set_flag(struct uc_loop *loop, const char *name);
void uc_drop_hints(struct uc_loop *loop, const char *prefix);
/* Whether the loop has metadata already, so that adding some cannot change the generated code. */
bool uc_has_hints(struct uc_loop *loop);

/* Values (llvm/values.cpp) */

/* Size in the target's cost units. */
unsigned uc_size_of(struct uc_function *function, LLVMValueRef instruction);
bool uc_writes_memory(LLVMValueRef instruction);
bool uc_reads_memory(LLVMValueRef instruction);
bool uc_has_effects(LLVMValueRef instruction);
/* Whether it is a call that stays a call, unlike most intrinsics. */
bool uc_is_real_call(struct uc_function *function, LLVMValueRef instruction);
/* Whether it calls a function that the compiler can evaluate itself, such as exp. */
bool uc_is_foldable_call(LLVMValueRef instruction);
/* Whether it only informs the optimizer, like a lifetime marker or an assumption. */
bool uc_is_marker(LLVMValueRef instruction);
bool uc_is_induction(struct uc_function *function, LLVMValueRef value);
/* By how much the value changes per iteration of `loop`, if that is a constant. */
bool uc_stride(struct uc_function *function, struct uc_loop *loop, LLVMValueRef value,
               int64_t *stride);
/* Bits that an integer provably fits in, with its sign. */
unsigned uc_signed_bits(struct uc_function *function, LLVMValueRef value);
unsigned uc_register_count(struct uc_function *function, bool vector);

/* An unknown value of `type`, distinct for each index below UC_STAND_INS. */
enum { UC_STAND_INS = 8 };
LLVMValueRef uc_stand_in(struct uc_function *function, LLVMTypeRef type, unsigned index);
/* What the instruction simplifies to with these operands, or NULL. */
LLVMValueRef uc_simplify(struct uc_function *function, LLVMValueRef instruction,
                         LLVMValueRef *operands, unsigned count);
LLVMBasicBlockRef uc_switch_target(LLVMValueRef instruction, LLVMValueRef value);
/* The value at `offset` in a constant. NULL if it is out of bounds or cannot be read as `type`. */
LLVMValueRef uc_read_constant(struct uc_function *function, LLVMValueRef contents, int64_t offset,
                              LLVMTypeRef type);
/* The contents of a global that cannot change, or NULL. */
LLVMValueRef uc_constant_contents(LLVMValueRef global);
/* The pointer that `address` lies a constant `offset` past. */
LLVMValueRef uc_split_address(struct uc_function *function, LLVMValueRef address, int64_t *offset);
/* The offset that a getelementptr adds, given integer constants for its indices. */
int64_t uc_element_offset(LLVMValueRef instruction, LLVMValueRef *indices, unsigned count);
LLVMValueRef uc_object_of(LLVMValueRef address);
/* In bytes; 0 unless it is a constant. */
uint64_t uc_allocation_size(LLVMValueRef allocation);
/* Whether only pointers derived from the object reach it: a local or a restrict argument. */
bool uc_is_private(LLVMValueRef object);

/* Unrolling (llvm/unroller.cpp) */

/* LLVM unrolls twice: completely while it simplifies, and in any way after vectorizing. */
enum uc_point { UC_EARLY, UC_LATE };

enum uc_obstacle { UC_NO_OBSTACLE, UC_JAMMED, UC_IRREGULAR, UC_UNCOPYABLE, UC_AWAITS_INLINING };

struct uc_limits {
  unsigned threshold, partial_threshold, full_max_count, max_count, max_upper_bound;
  bool partial, runtime, remainder, peel, upper_bound;
};

struct uc_facts {
  enum uc_obstacle obstacle; /* If there is one, the rest is not filled in. */
  bool is_rigid;             /* LLVM can peel it at best. */
  bool tests_first;          /* The last of its trips only finds that the loop is over. */
  unsigned size;             /* Of the rolled loop. */
  unsigned control_size;     /* The part of that which unrolling does not copy. */
  struct uc_trips trips;     /* `max` only where `exact` is 0; `countable` is left out. */
  struct uc_limits limits;   /* clang's, for this target, loop and point. */
};

struct uc_unrolling {
  unsigned count; /* Below 2 in a loop that is not thereby removed: no unrolling. */
  unsigned peel;  /* If not 0, peel this many iterations instead. */
  bool peel_last;
  bool runtime;          /* A remainder loop may be made. */
  bool unroll_remainder; /* It is then unrolled completely. */
  bool expensive;        /* The trip count may be costly to compute. */
  bool force;            /* Without a remainder loop, keep each copy's exit test. */
  bool final;            /* Afterwards, mark the loop as not to be unrolled again. */
};

enum uc_outcome { UC_UNCHANGED, UC_RESHAPED, UC_GONE };

/* An unroller serves one loop, and applies at most one step. */
struct uc_unroller *uc_unroller_new(struct uc_function *function, struct uc_loop *loop,
                                    enum uc_point point, struct uc_facts *facts);
void uc_unroller_free(struct uc_unroller *unroller);
/* Fills in the facts of a loop in spite of UC_AWAITS_INLINING. */
void uc_stop_waiting(struct uc_unroller *unroller, struct uc_facts *facts);
/* Whether LLVM could give the loop a remainder loop, or why not. */
enum uc_counting { UC_COUNTABLE, UC_UNCOUNTABLE, UC_EXITS_EARLY, UC_COSTLY_TO_COUNT, UC_UNROTATED };
enum uc_counting uc_counting_of(struct uc_unroller *unroller);
/* What LLVM would do under these limits and the loop's own hints. */
struct uc_unrolling uc_ask_llvm(struct uc_unroller *unroller, const struct uc_limits *limits);
enum uc_outcome uc_apply(struct uc_unroller *unroller, const struct uc_unrolling *step);

/* Pipelines (llvm/pipeline.cpp) */

/* Puts all loops into the form that unrolling needs. Loops may be replaced. */
void uc_normalize_loops(struct uc_function *function);
/* Runs function passes, named as for `opt`, which ends the life of every uc_loop. */
void uc_run_passes(struct uc_function *function, const char *pipeline);

/* Trials (llvm/trial.cpp, llvm/listing.cpp) */

/* One hint to set on one loop. */
struct uc_mark {
  struct uc_loop *loop;
  const char *name;
  unsigned value;
};

/* A scratch copy of a loop nest, or for NULL of the whole function. NULL if that cannot stand
 * alone. */
struct uc_trial *uc_trial_new(struct uc_function *function, struct uc_loop *nest);
void uc_trial_free(struct uc_trial *trial);
/* Compiles a marked copy from `point` on, down to machine code. NULL if that fails, or with
 * `needs_vectors` if the loop vectorizer did nothing. */
const struct uc_machine_code *uc_trial_run(struct uc_trial *trial, const struct uc_mark *marks,
                                           size_t mark_count, enum uc_point point,
                                           bool needs_vectors, struct uc_pool *pool);

/* Whether the code generator makes one instruction of a multiply-add on this type. */
bool uc_target_fuses(struct uc_function *function, LLVMTypeRef type);

/* Diagnostics (llvm/remarks.cpp) */

enum uc_remark_kind { UC_REMARK_PASSED, UC_REMARK_MISSED, UC_REMARK_ANALYSIS, UC_WARNING };

/* A name and value that goes to the optimization record only. */
struct uc_field {
  const char *name;
  const char *value;
};

struct uc_remark {
  enum uc_remark_kind kind;
  const char *name;
  const struct uc_site *site;
  const char *symbol; /* The function that the code stands in. */
  const char *message;
  const struct uc_field *fields;
  size_t field_count;
};

void uc_emit(LLVMContextRef context, const struct uc_remark *remark);
/* Writes a symbol as its source has it, without parameters. Cuts off what does not fit. */
void uc_demangle(const char *symbol, char *name, size_t size);
/* Reports an error, which fails the compile. */
void uc_fail(struct uc_function *function, const char *message);

#ifdef __cplusplus
}
#endif
#endif
