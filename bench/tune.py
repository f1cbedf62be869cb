#!/usr/bin/env python3
"""Runs uclang-tune, and measures its result afresh.

exhaustive  five kernels: the gain within 30 builds, against the best of every combination
tables      five table kernels, from `heuristic = false`
nests       loop nests: the result against the default and against Polly on each

For real programs, see yardstick.py --tune.
"""

import argparse
import itertools
import re
import shlex
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import measure
from measure import ROOT, run

# Each has two loops, which keeps the number of combinations within reach, and runs faster under
# some setting than under the default, which most kernels do not.
FIVE_KERNELS = ("boosted_stumps", "const_program", "geohash", "nearest_colour", "sudoku_masks")
TABLE_KERNELS = ("bit_permute", "const_program", "halfband", "sparse_matvec", "unpack_fields")
NESTS = sorted(path.stem for path in ROOT.glob("bench/nests/*.c") if path.stem != "harness")
SECONDS_PER_KERNEL = 0.015
FINALISTS = 4

ON_EITHER_LOOP = ("", 'unroll = "off";', "vectorize = false;", "count = 2;", "count = 4;")
ON_OUTER_LOOP = (*ON_EITHER_LOOP, *(f"interleave = {n};" for n in (1, 2, 4)))
ON_INNER_LOOP = (*ON_OUTER_LOOP, "interleave = 8;", "count = 8;", "count = 16;", 'unroll = "full";')
ON_NEST = ("heuristic = false;", "", "min_savings_percent = 0; max_size = 20000;")
STOCK = "defaults = { heuristic = false; };\n"


def combinations() -> Iterator[str]:
    for nest, outer, inner in itertools.product(ON_NEST, ON_OUTER_LOOP, ON_INNER_LOOP):
        yield f'rules = ({{ {nest} }}, {{ loop = "1"; {outer} }}, {{ loop = "1.1"; {inner} }});'


def fresh_directory(path: Path) -> Path:
    if path.exists():
        shutil.rmtree(path)
    path.mkdir(parents=True)
    return path


def tune(args: argparse.Namespace, tree: Path, build: str, workload: str, *options: str) -> None:
    """Runs the tuner from scratch with --write. Its progress goes to tune.log."""
    shutil.rmtree(tree / ".uclang-tune", ignore_errors=True)
    tuner = Path(args.uclang).with_name("uclang-tune")
    command = [
        str(tuner),
        "--build",
        build,
        "--run",
        workload,
        f"--budget={args.budget}s",
        "--write",
    ]
    start = time.monotonic()
    log = run([*command, *options], tree).output
    (tree / "tune.log").write_text(log)
    builds = re.findall(r"left\] build (\d+)", log)[-1]
    print(f"{builds} builds in {time.monotonic() - start:.0f} s of {args.budget}")
    print(*re.findall(r"^uclang-tune: .*", log, re.MULTILINE), sep="\n")


def kernel_of(version: Path) -> str:
    return version.name.partition(".")[0]


class Program:
    """Kernels or nests, each in a source of its own, linked with bench/tune/program.c."""

    def __init__(self, args: argparse.Namespace, names: Sequence[str], are_nests: bool) -> None:
        self.args, self.names, self.are_nests = args, names, are_nests
        self.tree: Path = args.work.resolve() / "tune" / args.mode
        self.calls = dict.fromkeys(names, 1)

    def compiler(self, name: str) -> list[str]:
        """Aligned functions run alike wherever they are linked."""
        includes = [f"-I{ROOT}/bench/nests", f"-I{ROOT}/bench/kernels"]
        renames = [f"-Dkernel=run_{name}", *([f"-Dsize=run_{name}_size"] if self.are_nests else [])]
        return [self.args.uclang, "-O3", "-falign-functions=64", *includes, *renames, "-c"]

    def unpack(self) -> None:
        fresh_directory(self.tree)
        for name in self.names:
            origin = "nests" if self.are_nests else "kernels/*"
            shutil.copy(next(ROOT.glob(f"bench/{origin}/{name}.c")), self.tree)
        run([self.args.clang, "-O2", "-c", ROOT / "bench/tune/program.c"], self.tree)

    def compile(self, name: str, label: str, policy: str | None) -> Path:
        """With no `policy` text, under the tree's own."""
        output = self.tree / f"{name}.{label}.o"
        (self.tree / "other.cfg").write_text(policy or "")
        flags = [] if policy is None else ["--unroll-policy=other.cfg"]
        run([*self.compiler(name), *flags, f"{name}.c", "-o", output], self.tree)
        return output

    def write_table(self, symbols: Mapping[str, str], divisor: int = 1) -> None:
        """`symbols` gives the kernel that each symbol is a version of."""
        lines, rows = [f'#include "{ROOT}/bench/tune/program.h"'], []
        for symbol, name in symbols.items():
            calls = max(self.calls[name] // divisor, 1)
            if self.are_nests:
                lines.append(f"nest_function {symbol}; extern const int {symbol}_size;")
                rows.append(f'{{"{symbol}", {calls}, 0, {symbol}, &{symbol}_size}},')
            else:
                lines.append(f"kernel_function {symbol};")
                rows.append(f'{{"{symbol}", {calls}, {symbol}}},')
        lines += ["const struct entry entries[] = {", *rows, "{0}};"]
        (self.tree / "table.c").write_text("\n".join(lines))
        run([self.args.clang, "-c", "table.c"], self.tree)

    def time(self, objects: Sequence[Path], rounds: int, divisor: int = 8) -> dict[Path, float]:
        """Each object's seconds in one run of the workload. All that differ take turns."""
        distinct = {path.read_bytes(): path for path in objects}
        symbols = {f"v{i}": kernel_of(path) for i, path in enumerate(distinct.values())}
        for (symbol, name), path in zip(symbols.items(), distinct.values(), strict=True):
            renames = [f"--redefine-sym=run_{name}{end}={symbol}{end}" for end in ("", "_size")]
            exports = [f"-G{symbol}", f"-G{symbol}_size"]
            run(["objcopy", *renames, *exports, path, f"{symbol}.o"], self.tree)
        self.write_table(symbols, divisor)
        inputs = ["program.o", "table.o", *(f"{symbol}.o" for symbol in symbols)]
        run([self.args.clang, *inputs, "-lm", "-o", "timer"], self.tree)
        times = run(["./timer", str(rounds)], self.tree).output.split()[1::2]
        seconds = dict(zip(distinct, map(float, times), strict=True))
        return {path: seconds[path.read_bytes()] * self.calls[kernel_of(path)] for path in objects}

    def balance(self, objects: Sequence[Path]) -> None:
        """Gives each of these versions of the kernels about the same time."""
        self.calls = dict.fromkeys(self.names, 1)
        times = self.time(objects, 1 if self.are_nests else 20)
        for name, path in zip(self.names, objects, strict=True):
            self.calls[name] = max(round(SECONDS_PER_KERNEL / times[path]), 1)

    def tune(self, policy: str, *options: str) -> tuple[list[Path], list[Path]]:
        """Returns the objects under `policy`, and under what the tuner made of it."""
        (self.tree / "uclang.cfg").write_text(policy)
        before = [self.compile(name, "before", None) for name in self.names]
        self.balance(before)
        self.write_table({f"run_{name}": name for name in self.names})
        objects = [f"{name}.o" for name in self.names]
        rules = [f"{name}.o:; {shlex.join(self.compiler(name))} {name}.c" for name in self.names]
        link = f"program: {' '.join(objects)}; {self.args.clang} $^ program.o table.o -lm -o $@"
        (self.tree / "Makefile").write_text("\n".join([link, *rules, ""]))
        tune(self.args, self.tree, "make -B -j2", "./program", *options)
        return before, [self.tree / name for name in objects]


def print_speedups(
    names: Sequence[str], times: Mapping[Path, float], columns: Mapping[str, Sequence[Path]]
) -> dict[str, float]:
    """A table of speedups over the first column. Returns each column's total time."""
    first, *others = columns
    totals = {label: sum(times[path] for path in paths) for label, paths in columns.items()}
    print("| |", " | ".join(others), "|\n|---|" + "---:|" * len(others))
    for i, name in enumerate(names):
        ratios = (times[columns[first][i]] / times[columns[label][i]] for label in others)
        print(f"| {name} |", " | ".join(f"{ratio:.2f}" for ratio in ratios), "|")
    print("| all |", " | ".join(f"{totals[first] / totals[label]:.2f}" for label in others), "|")
    return totals


def build_combinations(program: Program) -> None:
    """Keeps one object for each distinct code."""
    for name in program.names:
        seen = set()
        for number, policy in enumerate(combinations()):
            path = program.compile(name, f"c{number}", policy)
            if path.read_bytes() in seen:
                path.unlink()
            else:
                seen.add(path.read_bytes())


def exhaustive(args: argparse.Namespace) -> None:
    program = Program(args, FIVE_KERNELS, are_nests=False)
    if not args.time_only:
        program.unpack()
        build_combinations(program)
    if args.build_only:
        return
    before, after = program.tune(STOCK if args.stock else "", "--max-builds=30")
    versions = [sorted(program.tree.glob(f"{name}.c[0-9]*.o")) for name in program.names]
    everything = list(itertools.chain(*versions))
    first = program.time(everything, args.rounds, divisor=40)
    finalists = [sorted(paths, key=first.__getitem__)[:FINALISTS] for paths in versions]
    second = program.time(list(itertools.chain(*finalists)), 10 * args.rounds)
    best = [min(paths, key=second.__getitem__) for paths in finalists]
    times = program.time([*before, *after, *best], 30 * args.rounds)
    columns = {"baseline": before, "uclang-tune": after, "exhaustive": best}
    baseline, tuned, least = print_speedups(program.names, times, columns).values()
    print(
        f"{len(list(combinations()))} policies for each kernel, {len(everything)} distinct objects"
    )
    print(f"{(baseline - tuned) / (baseline - least):.0%} of the time that the search saves")


def tables(args: argparse.Namespace) -> None:
    program = Program(args, TABLE_KERNELS, are_nests=False)
    program.unpack()
    before, after = program.tune(STOCK)
    times = program.time([*before, *after], 20 * args.rounds)
    print_speedups(program.names, times, {"baseline": before, "uclang-tune": after})


def nests(args: argparse.Namespace) -> None:
    program = Program(args, NESTS, are_nests=True)
    program.unpack()
    before, after = program.tune("")
    polly = [program.compile(name, "polly", "defaults = { polly = true; };") for name in NESTS]
    times = program.time([*before, *after, *polly], args.rounds, divisor=2)
    print_speedups(NESTS, times, {"baseline": before, "uclang-tune": after, "Polly": polly})


def main() -> bool:
    modes = {"exhaustive": exhaustive, "tables": tables, "nests": nests}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=modes)
    measure.add_common_options(parser)
    parser.add_argument("--budget", type=measure.positive, default=60, help="the tuner's seconds")
    parser.add_argument("--stock", action="store_true", help="exhaustive: from heuristic = false")
    args = parser.parse_args()
    if args.json or (args.mode in ("tables", "nests") and (args.build_only or args.time_only)):
        parser.error("that option does not apply here")
    modes[args.mode](args)
    return True


if __name__ == "__main__":
    measure.exit_with(main)
