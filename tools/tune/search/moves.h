/* What is worth trying on a loop nest, judging by its decision records. */
#ifndef UCLANG_TOOLS_TUNE_SEARCH_MOVES_H
#define UCLANG_TOOLS_TUNE_SEARCH_MOVES_H

#include "tools/tune/core/tuner.h"

struct uc_move {
  struct uc_config config;
  struct uc_edit focus; /* The main one of its edits. */
  double priority;      /* How likely it is to pay, times the share of time at stake. */
};

struct uc_moves {
  struct uc_move *at;
  size_t count;
};

/* The moves from the baseline, or if `from_best` from the best configuration so far. */
struct uc_moves uc_list_moves(const struct uc_tuner *tuner, size_t nest, bool from_best);
void uc_free_moves(struct uc_moves *moves);

#endif
