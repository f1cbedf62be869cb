/* Industrial control: evaluates a netlist bit-parallel; one table indexes another.
 * Unroll-sensitive. */
#include "kernel.h"

enum { INPUTS = 8, GATES = 18, OUTPUTS = 4 };
enum { AND, OR, XOR, NAND, AND_NOT };
static const uint8_t truth_table[] = {[AND] = 8, [OR] = 14, [XOR] = 6, [NAND] = 7, [AND_NOT] = 2};
static const uint8_t netlist[GATES][3] = {
    {AND, 0, 1},   {OR, 2, 3},        {AND_NOT, 8, 4}, {XOR, 5, 6},   {NAND, 9, 7},  {OR, 10, 11},
    {AND, 12, 13}, {XOR, 0, 14},      {OR, 4, 7},      {AND, 15, 16}, {NAND, 1, 11}, {XOR, 17, 18},
    {OR, 8, 19},   {AND_NOT, 20, 12}, {AND, 3, 21},    {XOR, 22, 9},  {OR, 23, 14},  {NAND, 24, 2}};
static const uint8_t coil[OUTPUTS] = {19, 21, 24, 25};

void kernel(void *restrict out, const void *restrict bytes, const float *restrict floats, int n) {
  const uint64_t *contacts = bytes;
  uint64_t *coils = out;
  int words = 4 * n;
  for (int w = 0; w < words; w++) {
    uint64_t wire[INPUTS + GATES];
    for (int i = 0; i < INPUTS; i++)
      wire[i] = contacts[i * words + w];
    for (int g = 0; g < GATES; g++) {
      uint64_t a = wire[netlist[g][1]], b = wire[netlist[g][2]], value = 0;
      for (int row = 0; row < 4; row++)
        if (truth_table[netlist[g][0]] >> row & 1)
          value |= (row & 1 ? a : ~a) & (row & 2 ? b : ~b);
      wire[INPUTS + g] = value;
    }
    for (int o = 0; o < OUTPUTS; o++)
      coils[o * words + w] = wire[coil[o]];
  }
}
