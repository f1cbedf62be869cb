// The yardstick finds where each loop starts and ends, at the place that its verdict names.
// RUN: cd %S && clang -gline-tables-only -S -emit-llvm loop_extents.c -o - \
// RUN:   | env PYTHONPATH=%root/bench python3 -B -c 'import hot_loops, sys; \
// RUN:     [print(e.start, e.end) for e in sorted(hot_loops.parse_extents(sys.stdin.read()))]' \
// RUN:   | FileCheck %s --match-full-lines

void clear(int **rows, int height, int width) {
  // CHECK: loop_extents.c:[[@LINE+1]]:3 loop_extents.c:[[@LINE+5]]:20
  do {
    // CHECK-NEXT: loop_extents.c:[[@LINE+1]]:5 loop_extents.c:[[@LINE+2]]:{{[0-9]+}}
    for (int x = 0; x < width; x++)
      rows[height][x] = 0;
  } while (height--);
}
