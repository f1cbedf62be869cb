#!/usr/bin/env python3
"""Differential testing to the last bit: random kernels must print the same under uclang as under
clang with the same flags, on x86-64, x86-64-v3 and AArch64.

A seed decides one program: its shape (see shapes/), its element type and its constants. Many are
packed into one file, and each prints a checksum of its own. The file's first seed decides the
flags. A failing file is kept with a script that repeats it.
"""

import argparse
import os
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import fuzz
from kernel import LENGTH, MOST_N, REALS, TYPES, Kernel
from shapes import SHAPES

TARGETS: dict[str, list[str]] = {
    "x86-64": [],
    "x86-64-v3": ["-march=x86-64-v3"],
    "aarch64": [fuzz.AARCH64_FLAG, "-static"],
}

PRELUDE = f"""\
#include <math.h>
int printf(const char *, ...);
typedef unsigned char u8; typedef short i16; typedef unsigned u32; typedef unsigned long long u64;
enum {{ LENGTH = {LENGTH} }};
volatile int zero;
#define SUPPORT(T, scale) \\
  T x_##T[LENGTH], y_##T[LENGTH]; \\
  __attribute__((noinline, optnone)) void fill_##T(u32 seed) {{ \\
    for (int i = 0; i < 2 * LENGTH; i++) {{ \\
      seed = seed * 1664525 + 1013904223; \\
      (i % 2 ? x_##T : y_##T)[i / 2] = (int)seed / scale; \\
    }} \\
  }} \\
  __attribute__((noinline, optnone)) void show_##T(const char *name) {{ \\
    u64 sum = 0; \\
    for (int i = 0; i < LENGTH; i++) {{ \\
      union {{ u64 bits; T value; }} pun = {{0}}; \\
      pun.value = y_##T[i] == y_##T[i] ? y_##T[i] : 1; \\
      sum = ((sum ^ sum >> 29) + pun.bits) * 1099511628211u; \\
    }} \\
    printf("%s %llx\\n", name, sum); \\
  }}
""" + "".join(f"SUPPORT({each}, {'2.1e9' if each in REALS else 3})\n" for each in TYPES)


def program(seed: int, shapes: list[str]) -> tuple[str, str]:
    """The name and text of one program. `run_NAME` runs it, and may have the kernel inlined."""
    random = Random(seed)
    shape = random.choice(shapes)
    name, element = f"{shape}_{seed}", random.choice(SHAPES[shape].TYPES)
    kernel = Kernel(random, name, element)
    body = SHAPES[shape].body(kernel)
    prefix = random.choice(["static", "__attribute__((noinline))", "__attribute__((noinline))"])
    restrict = random.choice(["restrict", "restrict", ""])
    n = f"{random.randint(1, MOST_N)}{random.choice(['', ' + zero'])}"
    tables = "\n".join(kernel.globals)
    text = f"""
{tables}
{prefix} void {name}({element} *{restrict} y, const {element} *x, int n) {{
  typedef {element} T;
  {body.strip()}
}}
__attribute__((noinline)) void run_{name}(void) {{
  fill_{element}({seed});
  {name}(y_{element}, x_{element}, {n});
  show_{element}("{name}");
}}
"""
    return name, text


class File(fuzz.Case):
    """The programs of several seeds, the first of which is `seed`."""

    FLAGS = ("-w", "-fuse-ld=lld", "case.c", "-lm")

    def write(self, seeds: range) -> None:
        programs = dict(program(seed, self.args.shapes) for seed in seeds)
        calls = "".join(f"  run_{name}();\n" for name in programs)
        main = f"int main(void) {{\n{calls}}}\n"
        (self.directory / "case.c").write_text(PRELUDE + "".join(programs.values()) + main)
        (self.directory / "uclang.cfg").write_text(self.args.policy)

    def compare(self, target: str) -> Counter[str]:
        random = Random(self.seed)
        flags = [random.choice(["-O2", "-O3"]), *["-fno-math-errno"] * (random.random() < 0.3)]
        flags += TARGETS[target] + shlex.split(self.args.flags)
        self.commands.clear()
        expected = self.output([self.args.clang], flags).splitlines()
        # Remarks take trials of their own, which would double the cost of a long run.
        remarks = ["-Rpass=uclang-unroll"] * (self.seed == self.args.seed)
        checked = ["-fverify-intermediate-code", *remarks]
        found = self.output([self.args.uclang, *checked], flags).splitlines()
        wrong = [line.split()[0] for line in expected if line not in found]
        if wrong:
            self.keep(f"{shlex.join(flags)}: wrong output from {' '.join(wrong)}", f"-{target}")
        return Counter(passed=len(expected) - len(wrong), failed=len(wrong))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    runnable = [target for target in TARGETS if fuzz.HAS_AVX2 or target != "x86-64-v3"]
    add("--shapes", nargs="+", choices=list(SHAPES), default=list(SHAPES))
    add("--targets", nargs="+", choices=runnable, default=runnable)
    add("--per-file", type=int, default=50, help="how many programs share a file")
    add("--flags", default="", help="more flags for both compilers, as in --flags=-flto")
    add("--policy", default="", help="the text of a uclang.cfg")
    parser.set_defaults(generator="packed")
    return fuzz.parse_with_shared_options(parser)


def main() -> bool:
    args = parse_arguments()
    os.environ.pop("UCLANG_POLICY", None)
    seeds = range(args.seed, args.seed + args.count)
    totals = {target: Counter[str]() for target in args.targets}
    remarks = 0
    for start in range(0, args.count, args.per_file):
        with tempfile.TemporaryDirectory() as directory:
            file = File(args, seeds[start], Path(directory))
            file.write(seeds[start : start + args.per_file])
            for target, total in totals.items():
                try:
                    total.update(file.compare(target))
                except fuzz.Failed as failure:
                    file.keep(str(failure), f"-{target}")
                    return False
            remarks += file.remarks
    print(f"{remarks} unrolling remarks, from the first file")
    for target, total in totals.items():
        print(f"{target}: {total['passed']} passed, {total['failed']} failed")
    return all(total["passed"] == args.count for total in totals.values())


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
