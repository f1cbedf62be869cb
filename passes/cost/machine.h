/* The machine code of a trial, as the target's scheduling model describes it. */
#ifndef UCLANG_PASSES_COST_MACHINE_H
#define UCLANG_PASSES_COST_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Registers and spill slots are numbered together. */
struct uc_read {
  unsigned location;
  unsigned delay; /* Cycles into the instruction before it needs the value. */
};

struct uc_port_use {
  unsigned port;
  double cycles; /* Divided among the port's units. */
};

/* Memory at `offset` bytes from a base that no loop changes, moved on by each iteration of the
 * loops in `steps`. Accesses from different bases are taken not to overlap. */
struct uc_access {
  unsigned base, size; /* The size is 0 if there is no access, or its place is not known. */
  int64_t offset;
  struct {
    size_t loop;
    int64_t stride;
  } steps[3];
};

struct uc_instruction {
  unsigned micro_ops, latency;
  bool is_call, is_spill, is_move;
  unsigned lanes; /* Of a gather or scatter. */
  size_t read_count, write_count, port_count;
  const struct uc_read *reads;
  const unsigned *writes;
  const struct uc_port_use *ports;
  struct uc_access load, store;
};

struct uc_machine_block {
  double frequency;  /* Runs per call of the function. */
  double least_edge; /* The probability of its least likely successor; 1 if it does not branch. */
  bool leaves_loop;
  size_t loop; /* The innermost one that holds it. */
  size_t instruction_count;
  const struct uc_instruction *instructions;
};

struct uc_machine_loop {
  size_t parent, header;
  double entries; /* Per call of the function. */
};

struct uc_machine_code {
  unsigned issue_width, window;
  size_t port_count, location_count;
  size_t bytes; /* Code and constant pools. */
  /* What the loop vectorizer did: to how many loops, and how to the last of them. */
  unsigned vectorized_loops, width, interleave;
  bool is_vectorizable; /* It declined some loop on cost alone. */
  size_t block_count, loop_count;
  const struct uc_machine_block *blocks; /* In reverse post-order. */
  const struct uc_machine_loop *loops;   /* The first stands for the function itself. */
  /* The same blocks and loops with another processor's timings, or NULL. */
  const struct uc_machine_code *elsewhere;
};

#endif
