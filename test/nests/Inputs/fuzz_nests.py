#!/usr/bin/env python3
"""Differential testing of the nest keys, with the options and the judge of test/differential.

Each program holds a few affine nests under random pragmas. It calls each with sizes from 0 up, with
rows that are too short for their subscripts, and with arrays that lie apart or overlap.
"""

import sys
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "differential/Inputs"))
import fuzz

KERNELS = 4
SETTINGS = (
    "polly(true)",
    "tile(4, 3)",
    "tile(2, 8, 5)",
    "interchange(true)",
    "unroll_and_jam(2)",
    "unroll_and_jam(3)",
    "distribute(true)",
    "fuse(true)",
)
# How an array is declared, and how element (row, column) of it is written.
SHAPES = (
    ("{type} (*{restrict} {name})[32]", "{name}[{row}][{column}]"),
    ("{type} *{restrict} {name}", "{name}[({row}) * m + {column}]"),
    ("{type} *{restrict} {name}", "{name}[({row}) * 12 + {column}]"),
)
PRELUDE = """#include <stdio.h>
#include <string.h>
enum { ROOM = 1100 };
static TYPE pool[3 * ROOM];
typedef TYPE kernel(int n, int m, void *a, void *b, void *c);

static inline void mix(TYPE *restrict to, const TYPE *restrict from) { *to = *to / 2 + *from / 4; }

static void call(kernel *function, int n, int m, int b, int c) {
  for (unsigned i = 0; i < 3 * ROOM; i++)
    pool[i] = (TYPE)(i * 2654435761u >> 20) / 7;
  pool[0] += function(n, m, pool, pool + b, pool + c);
  unsigned long long sum = 0;
  for (unsigned i = 0; i < 3 * ROOM; i++) {
    unsigned long long bits = 0;
    memcpy(&bits, &pool[i], sizeof *pool);
    sum = sum * 1099511628211 + bits;
  }
  printf("%d %d %d %d: %llx\\n", n, m, b, c, sum);
}

static void try(kernel *function, int may_overlap) {
  static const int sizes[] = {-1, 0, 1, 2, 3, 4, 6, 7, 9, 13};
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    call(function, sizes[i], 32, ROOM, 2 * ROOM);
    call(function, sizes[i], 3, ROOM, 2 * ROOM);
    if (may_overlap) {
      call(function, sizes[i], 32, 0, 2 * ROOM);
      call(function, sizes[i], 32, 33, 1);
      call(function, sizes[i], 32, ROOM, ROOM + 32 * 5 + 3);
    }
  }
}
"""


class Kernel:
    """The text of one function."""

    def __init__(self, random: Random, is_float: bool) -> None:
        self.random = random
        self.is_float = is_float
        self.declaration, self.element = random.choice(SHAPES)
        self.restrict = random.choice(["", "", "restrict"])
        self.bound = random.choice(["n", "n", "n", "7", "12"])
        self.pragma_rate = random.choice([0, 0, 0.4])

    def settings(self) -> str:
        chosen = self.random.sample(SETTINGS, self.random.choice([1, 1, 1, 2, 3]))
        return " ".join({setting.partition("(")[0]: setting for setting in chosen}.values())

    def access(self, counters: list[str], names: str) -> str:
        random = self.random
        row, column = random.sample(counters if counters[1:] else [*counters, "1"], 2)
        odd = [f"{column} + 1", f"{column} + 2", f"14 - {column}", f"{row} + {column}", "0"]
        odd += [f"({row} ^ {column})"] * (random.random() < 0.2)  # Polly leaves it to LLVM's jam.
        column = random.choice([column] * 12 + odd)
        row = random.choice([row] * 8 + [f"{row} + 1", "0"])
        return self.element.format(name=random.choice(names), row=row, column=column)

    def blend(self, old: str, new: str) -> str:
        """Depends on the order of its updates, and stays finite."""
        return f"{old} * 0.5 + {new} * 0.25" if self.is_float else f"{old} * 3 + {new}"

    def statement(self, counters: list[str]) -> str:
        random = self.random
        target = self.access(counters, "aaab")
        if self.restrict and random.random() < 0.15:
            return f"mix(&{target}, &{self.access(counters, 'c')});\n"
        if random.random() < 0.04:
            target = "last"
        old = random.choice([target, self.access(counters, "abc")])
        text = f"{target} = {self.blend(old, self.access(counters, 'bcc'))};\n"
        guards = [f"if ({counters[-1]} > 2) ", f"if ({self.access(counters, 'c')} > 200) "]
        return random.choice([""] * 18 + guards) + text

    def header(self, counters: list[str]) -> str:
        random = self.random
        name = "ijk"[len(counters)]
        start = random.choice(["0"] * 6 + ["1", *counters[-1:]])
        end = random.choice([self.bound] * 7 + [f"{self.bound} - 1", *counters[-1:]])
        pragma = f"#pragma uclang loop {self.settings()}\n" * (random.random() < self.pragma_rate)
        if random.random() < 0.08:
            return f"{pragma}for (int {name} = {end} - 1; {name} >= {start}; {name}--) "
        step = random.choice([1] * 12 + [2])
        return f"{pragma}for (int {name} = {start}; {name} < {end}; {name} += {step}) "

    def local_sum(self, counters: list[str]) -> str:
        term = self.access([*counters, "ijk"[len(counters)]], "bc")
        return (
            f"{{ TYPE sum = 1;\n{self.header(counters)} sum = {self.blend('sum', term)};\n"
            f"{self.access(counters, 'a')} {self.random.choice(['=', '-='])} sum; }}\n"
        )

    def loop(self, outer: list[str], depth: int) -> str:
        random = self.random
        counters = [*outer, "ijk"[len(outer)]]
        if len(counters) == depth:
            parts = [self.statement(counters) for _ in range(random.choice([1, 1, 2, 3]))]
        elif random.random() < 0.15:
            parts = [self.local_sum(counters)]
        else:
            parts = [self.loop(counters, depth) for _ in range(random.choice([1, 1, 1, 2]))]
            if random.random() < 0.25:
                parts.insert(random.randint(0, len(parts)), self.statement(counters))
        return f"{self.header(outer)}{{\n{''.join(parts)}}}\n"

    def text(self, name: str) -> str:
        depth = self.random.choice([1, 2, 2, 2, 3])
        body = "".join(self.loop([], depth) for _ in range(self.random.choice([1, 1, 2])))
        arrays = (
            self.declaration.format(type="TYPE", restrict=self.restrict, name=array)
            for array in "abc"
        )
        pragma = "" if self.pragma_rate else f"#pragma uclang function {self.settings()}\n"
        call = f"{name}(n, m, a, b, c)"
        swapping = f"for (int t = 0; t < n % 4; t++) {{ {call}; void *old = a; a = b; b = old; }}"
        before = self.random.choice(["", "", "", f"\n#pragma unroll 2\n{swapping}\n"])
        return (
            f"{pragma}static TYPE {name}(int n, int m, {', '.join(arrays)}) {{\n"
            f"TYPE last = 0;\n{body}return last;\n}}\n"
            f"__attribute__((noinline)) TYPE call_{name}(int n, int m, void *a, void *b, void *c)"
            f" {{ {before}return {call}; }}\n"
        )


def program(random: Random) -> str:
    element = random.choice(["unsigned char", "unsigned", "unsigned long", "float", "double"])
    kernels = {f"f{i}": Kernel(random, "unsigned" not in element) for i in range(KERNELS)}
    calls = (f"try(call_{name}, {int(not kernel.restrict)});\n" for name, kernel in kernels.items())
    texts = (kernel.text(name) for name, kernel in kernels.items())
    return f"#define TYPE {element}\n{PRELUDE}{''.join(texts)}int main() {{\n{''.join(calls)}}}\n"


class NestCase(fuzz.Case):
    REMARK = "run-time checks fall back to the original loop"

    def generate(self, random: Random) -> None:
        (self.directory / "case.c").write_text(program(random))
        heuristic = "true" if random.random() < 0.1 else "false"  # Its trials take the most time.
        (self.directory / "uclang.cfg").write_text(f"defaults = {{ heuristic = {heuristic}; }};")


if __name__ == "__main__":
    sys.exit(0 if fuzz.main(NestCase) else 1)
