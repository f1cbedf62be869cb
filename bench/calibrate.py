#!/usr/bin/env python3
"""Builds and runs every candidate of each kernel, and prints how well the model has chosen.

The candidates are clang's code, each plan that the planner ranks, and a jam by each power of two. A
file's nests take their Nth candidates together. Exits with status 1 if a checksum is not clang's.
"""

import argparse
import functools
import itertools
import statistics
import sys
from pathlib import Path

import measure
from kernel_build import KERNELS, Builder
from measure import ROOT, run

JAM_FACTORS = (2, 4, 8, 16, 32, 64)
NO_SUCH_CANDIDATE = 10_000
TOLERATED = 0.95


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    measure.add_compiler_options(parser)
    parser.add_argument("--march", default="x86-64-v3", help="default: %(default)s")
    parser.add_argument("-O", dest="level", choices=["2", "3"], default="3")
    parser.add_argument("names", nargs="*", metavar="NAME", help="kernels or folders; default: all")
    return parser.parse_args()


def select_sources(names: list[str]) -> list[Path]:
    sources = sorted([*KERNELS.glob("*/*.c"), *(ROOT / "bench/everyday").glob("*/*.c")])
    own = [each for each in sources if each.parent.name != "reference"]
    return [each for each in own if not names or {each.stem, each.parent.name} & set(names)]


class Calibration:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.work = args.work.resolve() / "kernels"
        self.builder = Builder(self.work, args.clang)
        self.agree = True

    def build(self, source: Path, *command: str) -> Path:
        words = [*command, f"-O{self.args.level}"]
        return self.builder.compile(words, source, self.args.march).executable

    def forced(self, source: Path, number: int) -> Path:
        return self.build(source, "env", f"UCLANG_CANDIDATE={number}", self.args.uclang)

    def candidates(self, source: Path) -> set[Path]:
        """Equal objects are one executable. Two plans in a row seldom both change nothing."""
        unplanned = self.forced(source, NO_SUCH_CANDIDATE)
        found, misses = set(), 0
        for number in itertools.count(1):
            found.add(executable := self.forced(source, number))
            misses = misses + 1 if executable == unplanned else 0
            if misses == 2:
                break
        for factor in JAM_FACTORS if source.parent.name == "nests" else ():
            policy = self.work / f"jam-{factor}.cfg"
            policy.write_text(f"defaults = {{ unroll_and_jam = {factor}; }};\n")
            found.add(self.build(source, self.args.uclang, f"--unroll-policy={policy}"))
        return found

    def shares(self, source: Path) -> tuple[int, float, float]:
        """The number of candidates, and the choice's speed over the best one's and clang's."""
        clang, choice = self.build(source, self.args.clang), self.build(source, self.args.uclang)
        executables = sorted({clang, choice, *self.candidates(source)})
        if len(executables) == 1:
            return 1, 1, 1
        checksums = set()

        def nanoseconds(executable: Path) -> float:
            checksum, time = run([executable]).output.split()
            checksums.add(checksum)
            return float(time)

        timers = {path: functools.partial(nanoseconds, path) for path in executables}
        times = measure.best_of_rounds(timers, self.args.rounds)
        if len(checksums) > 1:
            self.agree = False
            print(f"error: {source.stem}: a candidate's checksum is not clang's", file=sys.stderr)
        return len(times), min(times.values()) / times[choice], times[clang] / times[choice]


def main() -> bool:
    args = parse_arguments()
    calibration = Calibration(args)
    print("| kernel | candidates | of the best | over clang |\n| --- | ---: | ---: | ---: |")
    rows = []
    for source in select_sources(args.names):
        count, of_best, over_clang = calibration.shares(source)
        if count > 1:
            rows.append((of_best, over_clang))
            print(f"| {source.stem} | {count} | {of_best:.2f} | {over_clang:.2f} |", flush=True)
    if not rows:
        raise measure.BenchError("no kernel has a second candidate")
    means = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    print("| geometric mean of {} | | {:.2f} | {:.2f} |".format(len(rows), *means))
    losses = sum(over_clang < TOLERATED for _, over_clang in rows)
    print(f"\n{losses} under {TOLERATED} times clang's speed.")
    print(f"Method: {'; '.join(measure.method(args))}.")
    return calibration.agree


if __name__ == "__main__":
    measure.exit_with(main)
