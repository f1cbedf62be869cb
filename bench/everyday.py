#!/usr/bin/env python3
"""Times the kernels in bench/everyday beside clang, GCC, global Polly and their by-hand versions.

Prints each one's speed as a multiple of clang's. Equal objects share one measurement, and so count
as 1.00. Exits with status 1 if uclang's checksum, or the by-hand version's, differs from clang's.
"""

import argparse
import functools
import itertools
import shlex
import sys
from pathlib import Path

import measure
from kernel_build import EVERYDAY, Builder
from measure import BenchError, run
from report import speed_markdown

PEERS = ("gcc", "polly", "by-hand")
MUST_AGREE = ("uclang", "by-hand")  # GCC and Polly may fuse other multiply-adds than clang does
SHORT_LOOPS = {"outer": (1, 0), "inner": (0, 1), "both": (1, 1)}

Trips = tuple[int, int]  # of the outer and the inner loop; 0 is the kernel's own count


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    measure.add_compiler_options(parser)
    sets = sorted(path.name for path in EVERYDAY.iterdir() if path.is_dir())
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"kernels, or sets: {', '.join(sets)}")
    add("--march", nargs="+", default=["x86-64", "x86-64-v3"], help="default: x86-64 x86-64-v3")
    add("-O", dest="level", choices=list("123sz"), default="3", help="default: 3")
    add("--uclang-flags", type=shlex.split, default=[], help="write as --uclang-flags='-a -b'")
    add("--short", nargs="+", choices=SHORT_LOOPS, help="time uclang with these loops cut short")
    add(
        "--trips", nargs="+", type=int, choices=range(1, 9), default=range(1, 9), help="for --short"
    )
    args = measure.parse_with_peers(parser, PEERS)
    if args.short:
        args.peers = []
    return args


def select_sources(names: list[str], short: bool) -> list[Path]:
    sources = sorted(EVERYDAY.glob("*/*.c"))
    if unknown := set(names) - {name for src in sources for name in (src.stem, src.parent.name)}:
        raise BenchError(f"no kernel or set named {', '.join(sorted(unknown))}")
    if names:
        sources = [src for src in sources if src.stem in names or src.parent.name in names]
    if short:
        sources = [src for src in sources if '"trips.h"' in src.read_text()]
        if not sources:
            raise BenchError("--short needs a kernel that includes trips.h")
    return sources


class Comparison:
    """All compilers at one -march value."""

    def __init__(self, args: argparse.Namespace, march: str) -> None:
        self.args = args
        self.march = march
        self.builder = Builder(args.work.resolve() / "kernels", args.clang)
        self.commands = {
            "clang": [args.clang],
            "uclang": [args.uclang, *args.uclang_flags],
            "gcc": [args.gcc],
            "polly": [args.clang, "-mllvm", "-polly"],
            "by-hand": [args.clang, "-DBY_HAND"],
        }
        self.agree = True

    def build(self, source: Path) -> dict[str, Path]:
        executables = {}
        for name in ("clang", "uclang", *self.args.peers):
            step = self.builder.compile if name == "uclang" else self.builder.load_or_compile
            command = [*self.commands[name], f"-O{self.args.level}"]
            executables[name] = step(command, source, self.march).executable
        return executables

    def speeds(self, source: Path, executables: dict[str, Path], trips: Trips) -> dict[str, float]:
        checksums = {}

        def nanoseconds(executable: Path) -> float:
            checksums[executable], time = run([executable, *map(str, trips)]).output.split()
            return float(time)

        timers = {path: functools.partial(nanoseconds, path) for path in executables.values()}
        times = measure.best_of_rounds(timers, self.args.rounds if len(timers) > 1 else 1)
        (_, clang), *others = executables.items()
        for name, path in others:
            if checksums[path] != checksums[clang]:
                self.agree &= name not in MUST_AGREE
                kind = "error" if name in MUST_AGREE else "note"
                where = f"{source.stem}, {self.march}" + (f", trips {trips}" if any(trips) else "")
                print(f"{kind}: {where}: {name}'s checksum is not clang's", file=sys.stderr)
        return {name: times[clang] / times[path] for name, path in others}

    def print_table(self, title: str, speeds: dict[str, dict[str, float]]) -> None:
        flags = f"-O{self.args.level} -march={self.march}"
        print(f"### {title}, {flags}, speed relative to clang\n")
        print(speed_markdown("kernel", speeds), flush=True)

    def usual_trips(self, sources: list[Path]) -> None:
        for name, group in itertools.groupby(sources, lambda source: source.parent.name):
            self.print_table(name, {s.stem: self.speeds(s, self.build(s), (0, 0)) for s in group})

    def short_trips(self, sources: list[Path]) -> None:
        built = {source: self.build(source) for source in sources}
        for loops in self.args.short:
            outer, inner = SHORT_LOOPS[loops]
            speeds = {
                source.stem: {
                    str(n): self.speeds(source, executables, (outer * n, inner * n))["uclang"]
                    for n in self.args.trips
                }
                for source, executables in built.items()
            }
            self.print_table(f"uclang by trip count ({loops})", speeds)


def main() -> bool:
    args = parse_arguments()
    sources = select_sources(args.names, bool(args.short))
    agree = True
    for march in args.march:
        comparison = Comparison(args, march)
        (comparison.short_trips if args.short else comparison.usual_trips)(sources)
        agree &= comparison.agree
    print(f"Method: {'; '.join(measure.method(args, *filter(None, [args.gcc])))}.")
    return agree


if __name__ == "__main__":
    measure.exit_with(main)
