/* The loop metadata that the passes read and write. uclang's own is removed before output. */
#ifndef UCLANG_PASSES_HINTS_H
#define UCLANG_PASSES_HINTS_H

#define UC_LLVM_UNROLL "llvm.loop.unroll."
#define UC_LLVM_UNROLL_DISABLE UC_LLVM_UNROLL "disable"
#define UC_LLVM_UNROLL_ENABLE UC_LLVM_UNROLL "enable"
#define UC_LLVM_UNROLL_FULL UC_LLVM_UNROLL "full"
#define UC_LLVM_UNROLL_COUNT UC_LLVM_UNROLL "count"
#define UC_LLVM_NO_RUNTIME UC_LLVM_UNROLL "runtime.disable"
#define UC_LLVM_PEELED "llvm.loop.peeled.count"
#define UC_LLVM_ONLY_FORCED "llvm.loop.disable_nonforced"
#define UC_LLVM_VECTORIZE "llvm.loop.vectorize.enable"
#define UC_LLVM_WIDTH "llvm.loop.vectorize.width"
#define UC_LLVM_INTERLEAVE "llvm.loop.interleave.count"
#define UC_LLVM_VECTORIZED "llvm.loop.isvectorized"
#define UC_LLVM_JAM "llvm.loop.unroll_and_jam."
#define UC_LLVM_JAM_COUNT "llvm.loop.unroll_and_jam.count"
#define UC_LLVM_JAM_ENABLE "llvm.loop.unroll_and_jam.enable"
#define UC_LLVM_DISTRIBUTE "llvm.loop.distribute.enable"
#define UC_LLVM_AFTER_DISTRIBUTE "llvm.loop.distribute.followup"
#define UC_LLVM_VECTORIZE_ALL "llvm.loop.vectorize."
#define UC_LLVM_AFTER_VECTORIZING UC_LLVM_VECTORIZE_ALL "followup_all"
#define UC_LLVM_AFTER_DISTRIBUTING "llvm.loop.distribute.followup_all"
#define UC_LLVM_PARALLEL "llvm.loop.parallel_accesses"

#define UC_HINT "uclang.hint."
/* Unroll the loop away; the value bounds its trip count. */
#define UC_HINT_WHOLE UC_HINT "whole"
/* LLVM would unroll the loop to its harm. */
#define UC_HINT_ROLLED UC_HINT "rolled"
/* Compute the loop's sums in the narrowest type that holds them. */
#define UC_HINT_NARROW UC_HINT "narrow"
/* clang vectorizes the loop's sums in order, which rounds each product. */
#define UC_HINT_ROUNDED_PRODUCTS UC_HINT "rounded_products"
/* Becomes the vector width once the body is final. */
#define UC_HINT_WIDTH UC_HINT "width"
/* Unroll the loop by this factor before vectorizing. */
#define UC_HINT_FACTOR UC_HINT "factor"
/* In a trial, the trip count to assume where it is not a constant. */
#define UC_HINT_ASSUMED_TRIPS UC_HINT "assumed_trips"
/* The user has forbidden unrolling, which -O1 writes on every loop in the same way. */
#define UC_HINT_NOUNROLL UC_HINT "nounroll"
#define UC_HINT_COLD UC_HINT "cold"
/* Copies of one source body that an iteration holds, and copies that exist of the loop itself. */
#define UC_HINT_INNER_COPIES UC_HINT "inner_copies"
#define UC_HINT_OUTER_COPIES UC_HINT "outer_copies"
/* The trip count that a loop had before it was vectorized, if that is past full_max_count. */
#define UC_HINT_SOURCE_TRIPS UC_HINT "source_trips"
/* The loop was marked as vectorized before it met the vectorizer. */
#define UC_HINT_AS_WRITTEN UC_HINT "as_written"
/* The loop's request would make this many copies, and was declined. One loop of a nest warns. */
#define UC_HINT_DECLINED UC_HINT "declined"
#define UC_HINT_WARNS UC_HINT "warns"
/* Early unrolling waits for the transformation of the loop's nest. */
#define UC_HINT_DEFERRED UC_HINT "deferred"
/* The loop comes out of such a transformation; and one that the heuristic is not to disturb. */
#define UC_HINT_REWRITTEN UC_HINT "rewritten"
#define UC_HINT_SCHEDULED UC_HINT "scheduled"
/* Becomes the `version` of its site. */
#define UC_HINT_VERSION UC_HINT "version_mark"
/* The loop's fate is on record; whatever is left of it needs no verdict. */
#define UC_HINT_SETTLED UC_HINT "settled"

/* Marks a function's copy for constants, as GCC does, which debuggers, profilers and demanglers
 * know. A number follows. */
#define UC_COPY_SUFFIX ".constprop."

#endif
