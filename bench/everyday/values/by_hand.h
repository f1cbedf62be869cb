/* By hand, a routine is copied into each of its calls, and its constant loops are unrolled. */
#ifndef BY_HAND_H
#define BY_HAND_H

#ifdef BY_HAND
#define ROUTINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#else
#define ROUTINE __attribute__((noinline))
#define UNROLL
#endif

#endif
