/* A loop nest on its way through Polly, with what the policy asks of it and the answers. This is
 * all that the pass plugin shares with the module in polly/, which it loads on first need. */
#ifndef UCLANG_PASSES_NESTS_NEST_H
#define UCLANG_PASSES_NESTS_NEST_H

#include "passes/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What came of a request. Of two answers to one request, the later in this list stands. */
enum uc_answer {
  UC_NEST_NO_PARTNER, /* There is no second loop or statement to work with. */
  UC_NEST_NO_CHANGE,
  UC_NEST_TOO_SHORT,
  UC_NEST_TOO_MANY_COPIES,
  UC_NEST_DEPENDENCE,
  UC_NEST_APPLIED,
  /* These concern the whole nest. */
  UC_NEST_EXEMPT,
  UC_NEST_CALL,
  UC_NEST_BOUND,
  UC_NEST_SUBSCRIPT,
  UC_NEST_POINTER,
  UC_NEST_VOLATILE,
  UC_NEST_CONTROL,
  UC_NEST_ALIASING,
  UC_NEST_UNMODELLED,
  UC_NEST_TOO_LARGE,
  UC_NEST_BUDGET,
};

struct uc_nest_loop {
  struct uc_loop *loop; /* Only until the nest is rewritten. */
  LLVMBasicBlockRef header;
  struct uc_site site;
  struct uc_nest_loop *parent, *next; /* Within the nest; `next` goes through it in preorder. */
  unsigned depth;                     /* 0 for the outermost. */
  bool is_innermost;
  enum uc_answer answers[UC_KEY_COUNT];
};

/* What Polly's schedule came to. */
struct uc_reshaping {
  bool reordered, tiled, jammed;
};

/* One loop with all inside it, or several in a row that are to be fused. */
struct uc_nest {
  struct uc_function *function;
  struct uc_pool *pool;
  struct uc_nest_loop *loops;
  struct uc_loop *last;   /* Of the outermost. */
  unsigned obstacle_line; /* Of what stands in Polly's way, or 0. */
  bool is_checked;        /* Run-time checks choose between the new code and the old. */
  struct uc_reshaping reshaping;
};

/* Whether the settings ask for the transformation. `tile` counts as `polly`. */
bool uc_asks_for(const struct uc_settings *settings, enum uc_key key);

/* Whether two loops have `key` from the same rule or pragma. */
bool uc_share_request(const struct uc_site *a, const struct uc_site *b, enum uc_key key);

/* Whether a request for one loop is stronger than a refusal for another. */
bool uc_outranks(const struct uc_setting *request, const struct uc_setting *refusal);

/* Whether two neighbours are to be fused: one asks for it, and the other does not refuse. */
bool uc_may_fuse(const struct uc_site *a, const struct uc_site *b);

/* Answers the request that reaches `loop`, if there is one. */
void uc_reply(struct uc_nest_loop *loop, enum uc_key key, enum uc_answer answer);

/* Marks a loop whose body is new. If `is_final`, only the late point may still unroll it. */
void uc_mark_rewritten(struct uc_loop *loop, bool is_final);

/* Takes clang's pragmas off a loop that only assists another, lest LLVM warn of them for it too. */
void uc_mark_side_loop(struct uc_loop *loop);

/* The module's entry points, under the name `uc_polly`. */
struct uc_polly {
  /* Whether Polly can take in the loops from `first` to `last` at once. */
  bool (*can_span)(struct uc_function *function, struct uc_loop *first, struct uc_loop *last);
  /* UC_NEST_APPLIED if the nest was rewritten, which ends the life of every uc_loop;
   * UC_NEST_NO_CHANGE if no request could be met; else the obstacle. */
  enum uc_answer (*rewrite)(struct uc_nest *nest);
};

#ifdef __cplusplus
}
#endif
#endif
