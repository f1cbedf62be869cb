/* The values that a simulated nest computes: a graph in which equal computations are one node, and
 * memory holds nodes. What the nest's effects do not reach is dead. */
#ifndef UCLANG_PASSES_SIMULATE_GRAPH_H
#define UCLANG_PASSES_SIMULATE_GRAPH_H

#include "passes/bridge.h"

struct uc_node {
  LLVMValueRef constant; /* NULL if the value is not known. */
  /* An address lies `offset` bytes past `base`, inside `object`. Other values are their own base.
   */
  struct uc_node *base;
  int64_t offset;
  struct uc_object *object;

  double size;                /* What computing it costs. */
  struct uc_object *accessed; /* For a load or store. */
  bool is_load, is_call, is_effect, is_live;
  unsigned operand_count;
  struct uc_node **operands;
  struct uc_node *previous; /* In order of creation, so after all its operands. */
};

struct uc_graph {
  struct uc_function *function;
  struct uc_loop *nest;
  struct uc_pool *pool;
  struct uc_node *last;
  struct uc_region *shared_memory;
  struct uc_object *objects;
  uint64_t clock; /* Orders memory accesses. */
  double table_loads;
  LLVMValueRef first_table;
};

struct uc_tally {
  double size;
  uint64_t loads, calls; /* Not scaled. */
  bool computes;         /* Something is left besides storing and passing constants. */
};

/* The node for a constant or for a value from outside the nest. */
struct uc_node *uc_given(struct uc_graph *graph, LLVMValueRef value);
/* A new value of which nothing is known. It points where its first operand does. */
struct uc_node *uc_unknown(struct uc_graph *graph, double size, struct uc_node **operands,
                           unsigned count);
/* One of two values, as control flow decides. */
struct uc_node *uc_either(struct uc_graph *graph, struct uc_node *one, struct uc_node *other);
/* What an instruction simplifies to, or NULL. */
struct uc_node *uc_fold(struct uc_graph *graph, LLVMValueRef instruction, struct uc_node **operands,
                        unsigned count);
/* The result of an instruction that does not touch memory. */
struct uc_node *uc_compute(struct uc_graph *graph, LLVMValueRef instruction, double size,
                           struct uc_node **operands, unsigned count);

/* Memory (memory.c) */

struct uc_object *uc_object(struct uc_graph *graph, LLVMValueRef value);
struct uc_node *uc_load(struct uc_graph *graph, struct uc_node *address, LLVMTypeRef type,
                        double size);
/* A store that is not `certain` to run leaves either value behind. */
void uc_store(struct uc_graph *graph, struct uc_node *address, struct uc_node *value,
              LLVMTypeRef type, double size, bool certain);
/* Accounts for an instruction that may read and write whatever its operands or anyone else reach.
 */
void uc_disturb(struct uc_graph *graph, struct uc_node *effect, LLVMValueRef instruction);
/* Forgets all that memory holds. */
void uc_forget_memory(struct uc_graph *graph);
/* Whether the object is a local array whose every access is at a known place. */
bool uc_is_promoted(const struct uc_object *object);
void uc_count_arrays(const struct uc_graph *graph, unsigned *promoted, unsigned *pinned);

/* Adds up what is live. */
struct uc_tally uc_tally(struct uc_graph *graph);

#endif
