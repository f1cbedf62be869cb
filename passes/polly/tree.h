/* A schedule as a tree of loops and statements, which is easier to rearrange than isl's own. A
 * transformation builds a new piece of tree, and keeps it if it respects Polly's dependences. */
#ifndef UCLANG_PASSES_POLLY_TREE_H
#define UCLANG_PASSES_POLLY_TREE_H

#include "passes/polly/scop.h"
#include <isl/aff.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

enum uc_node_kind {
  UC_STATEMENT,
  UC_LOOP,
  UC_TILES,  /* Steps from tile to tile of a UC_LOOP further in. */
  UC_GROUPS, /* Steps by a jam factor. Inside is a UC_COPIES, or a UC_LEFTOVER. */
  UC_COPIES, /* Is unrolled completely. */
  UC_LEFTOVER,
};

/* Nodes never change once they are part of a list, so lists may share them. */
struct uc_node {
  enum uc_node_kind kind;
  const struct uc_node *next, *body;
  isl_set *instances;          /* Of a statement. */
  isl_union_pw_aff *index;     /* Of a loop: the iteration in which each instance runs. */
  struct uc_nest_loop *source; /* The loop as written that it stems from. */
  unsigned factor;             /* Of UC_COPIES. */
  bool is_fused, is_skewed;
};

/* The loops around a node, from the inside out. */
struct uc_path {
  const struct uc_node *loop;
  const struct uc_path *outer;
};

/* The state of the work on one nest. */
struct uc_work {
  struct uc_nest *nest;
  struct uc_scop *scop;
  isl_union_map *dependences;
  struct uc_owned *owned;
  isl_set *excluded; /* Values of the parameters for which `dependences` is not complete. */
  uint64_t copies;   /* Of a statement, by the jams of the loops around it. */
  bool has_polly;    /* Some loop of the nest asks for it. */
};

/* These keep an isl object until uc_release. */
isl_set *uc_own_set(struct uc_work *work, isl_set *set);
isl_union_pw_aff *uc_own_index(struct uc_work *work, isl_union_pw_aff *index);
void uc_release(struct uc_work *work);

/* A list of one node: `like`, with another body. */
struct uc_node *uc_wrap(struct uc_work *work, const struct uc_node *like,
                        const struct uc_node *body);
/* The nodes of `list` before `end`, and then `rest`. */
const struct uc_node *uc_splice(struct uc_work *work, const struct uc_node *list,
                                const struct uc_node *end, const struct uc_node *rest);
/* A loop that steps over `size` iterations of `loop` at a time. */
struct uc_node uc_coarsen(struct uc_work *work, const struct uc_node *loop, enum uc_node_kind kind,
                          unsigned size);

bool uc_holds_loop(const struct uc_node *list);
/* The loop that is the whole body of `loop`, or NULL. */
const struct uc_node *uc_only_child(const struct uc_node *loop);
isl_union_set *uc_instances(const struct uc_node *node);
/* Maps the instances of a statement to the indices of the loops around it, outermost first. */
isl_map *uc_iterations(const struct uc_path *path, isl_set *instances);
/* The dimension that `loop` has in that map. */
unsigned uc_dimension_of(const struct uc_path *path, const struct uc_node *loop);

/* Whether `list`, standing in `path`, keeps all dependences among its statements. */
bool uc_is_legal(struct uc_work *work, const struct uc_path *path, const struct uc_node *list);

/* Returns the list that is to replace one loop. */
typedef const struct uc_node *uc_rule(struct uc_work *work, const struct uc_path *path,
                                      const struct uc_node *loop);
/* Applies a rule to each loop of the list, without looking inside. */
const struct uc_node *uc_apply_to_each(struct uc_work *work, const struct uc_path *path,
                                       const struct uc_node *list, uc_rule *rule);
/* The loop, with the rule applied to each loop of its body. */
const struct uc_node *uc_apply_inside(struct uc_work *work, const struct uc_path *path,
                                      const struct uc_node *loop, uc_rule *rule);

/* Conversions (schedule.c) */

const struct uc_node *uc_read_schedule(struct uc_work *work, isl_schedule *schedule);
isl_schedule *uc_write_schedule(struct uc_work *work, const struct uc_node *list);

#endif
