/* Gathers a nest's accesses into groups, each with the range of bytes that it touches. */
#ifndef UCLANG_PASSES_TRANSFORM_JAM_GROUPS_H
#define UCLANG_PASSES_TRANSFORM_JAM_GROUPS_H

#include "passes/transform/jam/nest.h"

enum { UC_MOST_GROUPS = 24 };

/* Accesses that move together from lane to lane, and share a check. */
struct uc_access_group {
  struct uc_jam_value *first, *origin; /* In program order, and as they were met. */
  uc_term loose;                       /* The part of their addresses that the body computes. */
  bool is_early, is_store;
  bool has_one_form, has_one_walk; /* The same address; the same steps in one inner loop. */
  struct uc_interval offsets;      /* Then: the bytes that they touch, from the origin's. */
  struct uc_span block, lane;      /* What a block touches, and what its first lane does. */
  unsigned last_position;
  uint32_t conflicts; /* A bit for each group to be checked against. */
};

struct uc_access_groups {
  struct uc_access_group at[UC_MOST_GROUPS];
  unsigned count;
};

/* Adds the access to a group, unless it is in one. NULL if there are too many. */
struct uc_access_group *uc_group_of(struct uc_jam_nest *nest, struct uc_access_groups *groups,
                                    struct uc_jam_value *access);

bool uc_is_member(const struct uc_jam_nest *nest, const struct uc_access_groups *groups,
                  const struct uc_jam_value *access, const struct uc_access_group *one,
                  const struct uc_access_group *other);

/* The position up to which the instruction may run again in one lane. */
unsigned uc_last_run(const struct uc_jam_nest *nest, const struct uc_jam_value *value);
/* Whether two accesses of one inner loop stay a constant distance apart. */
bool uc_walks_with(struct uc_jam_nest *nest, const struct uc_jam_value *one,
                   const struct uc_jam_value *other);
bool uc_is_same_form(const struct uc_jam_nest *nest, const struct uc_jam_value *one,
                     const struct uc_jam_value *other);
/* The `offsets` of two groups that walk with each other, from the first one's origin. */
struct uc_interval uc_joined_offsets(const struct uc_access_group *one,
                                     const struct uc_access_group *other);
struct uc_span uc_hull(struct uc_jam_nest *nest, struct uc_span one, struct uc_span other);

/* For two groups that move alike from lane to lane (stencil.c): a term that is at least 0 if their
 * rows lie apart. NULL unless lanes that take turns then keep every order that matters. */
uc_term uc_stencil_margin(struct uc_jam_nest *nest, const struct uc_access_groups *groups,
                          const struct uc_access_group *one, const struct uc_access_group *other);

#endif
