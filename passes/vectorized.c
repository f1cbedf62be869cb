/* Follows loops through the vectorizer, which turns one into a main loop and up to two remainders,
 * or into no loop at all. */
#include "passes/body.h"
#include "passes/hints.h"
#include "passes/ledger.h"
#include "passes/stages.h"
#include "passes/unroll.h"

static void enter(struct uc_function *function, struct uc_loop *loop, void *unused) {
  (void)unused;
  if (uc_child_loop(function, loop, 0) || uc_hint(loop, UC_HINT_SETTLED, 0))
    return;
  struct uc_site site = uc_site_of(loop);
  struct uc_request request = uc_request_of(function, loop, &site);
  /* A count is the total factor, and it is the unroller that applies it. */
  if (request.wish == UC_WISH_COUNT && !request.is_hint && !uc_hint(loop, UC_LLVM_INTERLEAVE, 0))
    uc_set_hint(loop, UC_LLVM_INTERLEAVE, 1);
  if (uc_is_set(&site.settings, UC_FULL_MAX_COUNT) && uc_has_hints(loop))
    uc_set_hint(loop, UC_HINT_SOURCE_TRIPS, uc_trips_of(function, loop).exact);
  if (uc_has_hints(loop))
    uc_set_hint(loop, UC_HINT_SERIAL, ++function->session->serial);
  uc_record_default(function, &site, &(struct uc_decision){.action = UC_VECTORIZED});
}

void uc_before_vectorizer(struct uc_function *function) {
  uc_each_loop(function, NULL, enter, NULL);
}

static bool holds_vectors(struct uc_loop *loop) {
  UC_EACH_INSTRUCTION(each, loop) {
    LLVMValueRef value = LLVMIsAStoreInst(each.at) ? LLVMGetOperand(each.at, 0) : each.at;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    if (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind)
      return true;
  }
  return false;
}

unsigned uc_vector_step(struct uc_loop *loop) {
  if (!uc_hint(loop, UC_LLVM_VECTORIZED, 0) || !holds_vectors(loop))
    return 0;
  uint64_t step = uc_counter_step(loop);
  return step ? step : 1; /* 1 for scalable vectors */
}

/* Of the loops that share a serial number, the main one takes the longest steps. */
static uint64_t weight(struct uc_loop *loop) {
  uint64_t step = uc_vector_step(loop);
  return step ? step << 32 : (uint32_t)uc_counter_step(loop);
}

static void elect(struct uc_function *function, struct uc_loop *loop, void *pool) {
  (void)function;
  uint64_t serial = uc_hint(loop, UC_HINT_SERIAL, 0);
  if (!uc_hint(loop, UC_LLVM_VECTORIZED, 0) || !serial)
    return;
  struct uc_loop **main = (struct uc_loop **)uc_slot(pool, NULL, serial);
  struct uc_loop *loser = loop;
  /* A loop that steps by one is a remainder even if nothing else is left. */
  if (weight(loop) > (*main ? weight(*main) : 1)) {
    loser = *main;
    *main = loop;
  }
  if (loser)
    uc_set_flag(loser, UC_HINT_SETTLED);
}

void uc_after_vectorizer(struct uc_function *function) {
  struct uc_pool *pool = uc_pool_new();
  uc_each_loop(function, NULL, elect, pool);
  uc_pool_free(pool);
}
