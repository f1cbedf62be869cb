#include "passes/unroll/intercept.h"
#include "passes/nests/stage.h"
#include "passes/transform/copies/trips.h"
#include <string.h>

enum uc_handling uc_handling_of(const char *pass, struct uc_function *function,
                                struct uc_loop *loop) {
  const struct uc_session *session = function->session;
  if (!strcmp(pass, "SLPVectorizerPass"))
    return UC_SKIP_SCALAR_CODE;
  /* A fat object's machine code is made from its bitcode, which holds all that was decided. */
  if (session->has_ended)
    return UC_RUN;
  if (!strcmp(pass, "LoopFullUnrollPass"))
    return UC_UNROLL_EARLY;
  if (!strcmp(pass, "LoopUnrollPass"))
    return UC_UNROLL_LATE;
  /* A library call has no trips to make copies for. The pass has its turn once they are made. */
  if (!strcmp(pass, "LoopIdiomRecognizePass") && uc_awaits_copies(loop))
    return UC_SKIP;
  /* Polly cannot see through a memset that stands for a row, nor reorder iterations that hand each
   * other loaded values. So a waiting nest is spared the two passes that make these. */
  if (!strcmp(pass, "LoopIdiomRecognizePass"))
    return session->nests_wait && uc_awaits_nest_stage(function, loop) ? UC_SKIP : UC_RUN;
  if (session->nests_wait && !strcmp(pass, "GVNPass") && uc_has_waiting_nest(function))
    return UC_RUN_WITHOUT_PRE;
  return UC_RUN;
}
