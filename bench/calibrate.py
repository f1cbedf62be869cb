#!/usr/bin/env python3
"""Builds and runs every candidate of each kernel, and of each hot function of the real programs.
Prints how well the model has chosen.

The candidates are clang's code and each plan that the planner ranks; for everyday nests, also a jam
by each power of two. A file's nests take their Nth candidates together. Exits with status 1 if a
checksum is not clang's.
"""

import argparse
import functools
import statistics
from collections.abc import Iterator
from pathlib import Path

import measure
from kernel_build import EVERYDAY, KERNELS, Builder
from measure import run
from program_build import add_program_options, chosen_programs, open_program
from program_candidates import Candidates, Times, each_candidate

JAM_FACTORS = (2, 4, 8, 16, 32, 64)
TOLERATED = 0.95


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_options(parser)
    add = parser.add_argument
    add("--rounds", type=measure.positive, default=5, help="timing rounds; default: %(default)s")
    add("--no-kernels", action="store_true", help="only the programs")
    add("names", nargs="*", metavar="NAME", help="only these kernels or folders; default: all")
    return parser.parse_args()


def select_sources(names: list[str]) -> list[Path]:
    sources = sorted([*KERNELS.glob("*/*.c"), *EVERYDAY.glob("*/*.c")])
    own = [each for each in sources if each.parent.name != "reference"]
    return [each for each in own if not names or {each.stem, each.parent.name} & set(names)]


class Kernels:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.work = args.work.resolve() / "kernels"
        self.builder = Builder(self.work, args.clang)

    def build(self, source: Path, *command: str) -> Path:
        words = [*command, f"-O{self.args.level}"]
        return self.builder.compile(words, source, self.args.march).executable

    def candidates(self, source: Path) -> Iterator[Path]:
        yield from each_candidate(lambda prefix: self.build(source, *prefix, self.args.uclang))
        for factor in JAM_FACTORS if source.parent.name == "nests" else ():
            policy = self.work / f"jam-{factor}.cfg"
            policy.write_text(f"defaults = {{ unroll_and_jam = {factor}; }};\n")
            yield self.build(source, self.args.uclang, f"--unroll-policy={policy}")

    def times(self, source: Path) -> Iterator[Times]:
        clang, choice = self.build(source, self.args.clang), self.build(source, self.args.uclang)
        executables = sorted({clang, choice, *self.candidates(source)})
        if len(executables) == 1:
            return
        checksums = set()

        def nanoseconds(executable: Path) -> float:
            checksum, time = run([executable]).output.split()
            checksums.add(checksum)
            return float(time)

        timers = {path: functools.partial(nanoseconds, path) for path in executables}
        times = measure.best_of_rounds(timers, self.args.rounds)
        if len(checksums) > 1:
            raise measure.BenchError(f"{source.stem}: a candidate's checksum is not clang's")
        yield Times(source.stem, list(times.values()), times[clang], times[choice])


def measure_all(args: argparse.Namespace) -> Iterator[Times]:
    kernels = Kernels(args)
    for source in () if args.no_kernels else select_sources(args.names):
        yield from kernels.times(source)
    for name in () if args.names and args.programs is None else chosen_programs(args):
        with open_program(args, name) as program:
            yield from Candidates(args, program).times()


def main() -> bool:
    args = parse_arguments()
    print("| code | candidates | of the best | over clang |\n| --- | ---: | ---: | ---: |")
    rows = []
    for name, times, clang, choice in measure_all(args):
        rows.append((min(times) / choice, clang / choice))
        print("| {} | {} | {:.2f} | {:.2f} |".format(name, len(times), *rows[-1]), flush=True)
    if not rows:
        raise measure.BenchError("nothing has a second candidate")
    means = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
    print("| geometric mean of {} | | {:.2f} | {:.2f} |".format(len(rows), *means))
    losses = sum(over_clang < TOLERATED for _, over_clang in rows)
    print(f"\n{losses} under {TOLERATED} times clang's speed.")
    print(f"Method: {'; '.join(measure.method(args))}; perf samples for the programs.")
    return True


if __name__ == "__main__":
    measure.exit_with(main)
