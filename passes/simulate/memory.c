/* Memory in the simulation: constant tables are read, stores are forwarded to later loads, and
 * stores that nothing reads die. Overlapping accesses of different types go unnoticed, which can
 * only skew an estimate. */
#include "passes/analysis/locals.h"
#include "passes/simulate/graph.h"

/* Memory that no pointer from another region reaches. */
struct uc_region {
  struct uc_node *store_base; /* Of the latest store; NULL if it could have gone anywhere. */
  uint64_t last_store;
  uint64_t last_other_store; /* The latest through another base than that. */
  uint64_t last_read;        /* The latest that went to memory. */
};

struct uc_object {
  LLVMValueRef value, contents;
  struct uc_region *region;
  bool promotable, is_pinned, is_accessed;
  struct uc_object *next;
};

/* What is known to lie at one address. */
struct cell {
  struct uc_node *value, *store;
  uint64_t time;
};

static struct uc_region *region_of(struct uc_graph *graph, const struct uc_object *object) {
  if (!graph->shared_memory)
    graph->shared_memory = UC_NEW(graph->pool, struct uc_region, 1);
  return object && object->region ? object->region : graph->shared_memory;
}

struct uc_object *uc_object(struct uc_graph *graph, LLVMValueRef value) {
  void **slot = uc_slot(graph->pool, &graph->objects, (uintptr_t)value);
  if (*slot)
    return *slot;
  struct uc_object *object = *slot = UC_NEW(graph->pool, struct uc_object, 1);
  object->value = value;
  object->contents = uc_constant_contents(value);
  if (uc_is_private(value))
    object->region = UC_NEW(graph->pool, struct uc_region, 1);
  if (LLVMIsAAllocaInst(value)) {
    struct uc_local local = uc_examine_local(graph->function, graph->nest, value);
    object->contents = local.contents;
    object->is_pinned = local.pinned;
    object->promotable = !local.pinned;
  }
  object->next = graph->objects;
  return graph->objects = object;
}

static bool is_at_known_place(struct uc_graph *graph, const struct uc_node *address) {
  return address->object && address->base == uc_given(graph, address->object->value);
}

static void note_access(struct uc_graph *graph, struct uc_node *address) {
  if (!address->object)
    return;
  address->object->is_accessed = true;
  address->object->promotable &= is_at_known_place(graph, address);
}

static void note_store(struct uc_graph *graph, struct uc_region *region, struct uc_node *base) {
  if (!base || base != region->store_base)
    region->last_other_store = region->last_store;
  region->store_base = base;
  region->last_store = ++graph->clock;
}

/* The cell for an address, emptied if a store may have overwritten it. */
static struct cell *cell_at(struct uc_graph *graph, struct uc_node *address, LLVMTypeRef type) {
  void **slot = uc_slot(graph->pool, &address->accessed, (uintptr_t)type);
  if (!*slot)
    *slot = UC_NEW(graph->pool, struct cell, 1);
  struct cell *cell = *slot;
  const struct uc_region *region = region_of(graph, address->object);
  bool is_constant = address->object && address->object->contents;
  uint64_t threat =
      address->base == region->store_base ? region->last_other_store : region->last_store;
  if (cell->time <= threat && !is_constant)
    *cell = (struct cell){0};
  return cell;
}

static struct uc_node *read_table(struct uc_graph *graph, struct uc_node *address,
                                  LLVMTypeRef type) {
  const struct uc_object *table = address->object;
  if (!table || !table->contents || !is_at_known_place(graph, address))
    return NULL;
  LLVMValueRef value = uc_read_constant(graph->function, table->contents, address->offset, type);
  if (!value)
    return NULL;
  graph->table_loads++;
  if (!graph->first_table)
    graph->first_table = table->value;
  return uc_given(graph, value);
}

struct uc_node *uc_load(struct uc_graph *graph, struct uc_node *address, LLVMTypeRef type,
                        double size) {
  struct uc_node *value = read_table(graph, address, type);
  if (value)
    return value;
  note_access(graph, address);
  struct cell *cell = cell_at(graph, address, type);
  if (!cell->value) {
    cell->value = uc_unknown(graph, size, &address, 1);
    cell->value->object = NULL;
    cell->value->accessed = address->object;
    cell->value->is_load = true;
    cell->time = ++graph->clock;
    if (!is_at_known_place(graph, address) || !address->object->region)
      region_of(graph, address->object)->last_read = graph->clock;
  }
  return cell->value;
}

void uc_store(struct uc_graph *graph, struct uc_node *address, struct uc_node *value,
              LLVMTypeRef type, double size, bool certain) {
  note_access(graph, address);
  struct uc_region *region = region_of(graph, address->object);
  struct cell *cell = cell_at(graph, address, type);
  if (cell->value == value)
    return;
  if (certain && cell->store && region->last_read < cell->time)
    cell->store->is_effect = false;
  cell->store = uc_unknown(graph, size, (struct uc_node *[]){address, value}, 2);
  cell->store->accessed = address->object;
  cell->store->is_effect = true;
  cell->value = certain ? value : cell->value ? uc_either(graph, cell->value, value) : NULL;
  note_store(graph, region, address->base);
  cell->time = graph->clock;
}

static void disturb_region(struct uc_graph *graph, struct uc_region *region, bool writes) {
  if (writes)
    note_store(graph, region, NULL);
  region->last_read = ++graph->clock;
}

void uc_disturb(struct uc_graph *graph, struct uc_node *effect, LLVMValueRef instruction) {
  bool writes = uc_writes_memory(instruction), is_copy = LLVMIsAMemIntrinsic(instruction);
  for (unsigned i = 0; i < effect->operand_count; i++) {
    struct uc_node *address = effect->operands[i];
    if (!address->object)
      continue;
    note_access(graph, address);
    address->object->promotable &= is_copy && effect->operands[2]->constant;
    disturb_region(graph, region_of(graph, address->object), writes && (!is_copy || i == 0));
  }
  if (!is_copy || !effect->operands[0]->object)
    disturb_region(graph, region_of(graph, NULL), writes);
}

void uc_forget_memory(struct uc_graph *graph) {
  disturb_region(graph, region_of(graph, NULL), true);
  for (struct uc_object *object = graph->objects; object; object = object->next)
    disturb_region(graph, region_of(graph, object), true);
}

bool uc_is_promoted(const struct uc_object *object) { return object && object->promotable; }

void uc_count_arrays(const struct uc_graph *graph, unsigned *promoted, unsigned *pinned) {
  *promoted = *pinned = 0;
  for (const struct uc_object *object = graph->objects; object; object = object->next) {
    *promoted += object->promotable && object->is_accessed;
    *pinned += object->is_pinned;
  }
}
