#!/usr/bin/env python3
"""Compares uclang with clang and GCC on the kernels: speed, code size, compile time, checksums.

Peers are compiled once and kept; uclang's kernels are compiled on every run. Compilers that produce
the same object share one measurement. `--march aarch64` counts instructions under qemu and adds
llvm-mca's estimates in place of timing. Exits with status 1 if any checksum differs from clang's.
"""

import argparse
import functools
import itertools
import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

import aarch64
import measure
from kernel_build import AARCH64, EVERYDAY, KERNELS, Binary, Builder, include_flags
from measure import BenchError, run
from report import KernelResult, KernelTable, kernel_markdown

SETS = {
    path.name: path for path in sorted([*KERNELS.iterdir(), *EVERYDAY.iterdir()]) if path.is_dir()
}

Binaries = dict[Path, dict[str, Binary]]  # by source, then by compiler


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    measure.add_common_options(parser)
    add = parser.add_argument
    add("--sets", nargs="+", choices=SETS, default=["tuning"], help="default: tuning")
    add("--kernels", nargs="+", metavar="NAME", help="only these kernels of the sets")
    add("--march", nargs="+", default=["x86-64-v3"], help="-march values, or aarch64")
    add("-O", dest="levels", nargs="+", choices=list("123sz"), default=["3"], help="default: 3")
    add("--uclang-flags", type=shlex.split, default=[], help="write as --uclang-flags='-a -b'")
    add("--rebuild", action="store_true", help="compile the peers again, for fair compile times")
    return measure.parse_with_peers(parser, ["threshold", "gcc"])


def select_sources(args: argparse.Namespace) -> list[Path]:
    sources = [source for name in args.sets for source in sorted(SETS[name].glob("*.c"))]
    if not args.kernels:
        return sources
    if unknown := set(args.kernels) - {source.stem for source in sources}:
        raise BenchError(f"no kernel {', '.join(sorted(unknown))} in {', '.join(args.sets)}")
    return [source for source in sources if source.stem in args.kernels]


class Comparison:
    """All compilers at one -march value and -O level."""

    def __init__(self, args: argparse.Namespace, march: str, level: str) -> None:
        self.args = args
        self.march = march
        self.level = level
        self.builder = Builder(args.work.resolve() / "kernels", args.clang)
        commands = {"uclang": [args.uclang, *args.uclang_flags], "clang": [args.clang]}
        if "threshold" in args.peers:
            commands["threshold"] = [args.clang, "-mllvm", "-unroll-threshold=5000"]
        if "gcc" in args.peers and march != AARCH64:
            commands["gcc"] = [args.gcc]
        self.commands = {name: [*command, f"-O{level}"] for name, command in commands.items()}

    def command(self, compiler: str, source: Path) -> list[str]:
        return [*self.commands[compiler], *include_flags(self.args.work, source)]

    def build(self, compiler: str, source: Path) -> Binary:
        if self.args.time_only:
            step = self.builder.load
        elif compiler == "uclang" or self.args.rebuild:
            step = self.builder.compile
        else:
            step = self.builder.load_or_compile
        return step(self.command(compiler, source), source, self.march)

    def build_all(self, sources: list[Path]) -> Binaries:
        return {src: {name: self.build(name, src) for name in self.commands} for src in sources}

    def checksum(self, binary: Binary) -> str:
        if self.march == AARCH64:
            return self.emulated(binary.executable).checksum
        return run([binary.executable, "once"]).output

    def emulated(self, executable: Path) -> aarch64.Emulated:
        saved = executable.with_suffix(".emulated")
        if not saved.exists():
            saved.write_text(json.dumps(asdict(aarch64.emulate(self.args.clang, executable))))
        return aarch64.Emulated(**json.loads(saved.read_text()))

    def agrees_unfused(self, peer: str, source: Path) -> bool:
        """Compilers may fuse different products into FMAs, so a peer gets a second try without."""
        commands = ([*self.command(name, source), "-ffp-contract=off"] for name in (peer, "clang"))
        binaries = (self.builder.load_or_compile(words, source, self.march) for words in commands)
        return len(set(map(self.checksum, binaries))) == 1

    def checksums_agree(self, binaries: Binaries) -> bool:
        agree = True
        for source, built in binaries.items():
            sums = {name: self.checksum(binary) for name, binary in built.items()}
            for name in (name for name in sums if sums[name] != sums["clang"]):
                if name == "uclang" or not self.agrees_unfused(name, source):
                    where = f"{source.stem}, {self.march}, -O{self.level}"
                    print(f"error: {where}: {name}'s checksum is not clang's", file=sys.stderr)
                    agree = False
        return agree

    def costs(self, executables: list[Path]) -> dict[str, dict[Path, float]]:
        """The cost of one call, by metric and executable."""
        if self.march == AARCH64:
            costs = {path: self.emulated(path).costs for path in executables}
            metrics = costs[executables[0]]
            return {metric: {path: costs[path][metric] for path in costs} for metric in metrics}
        timers = {path: functools.partial(nanoseconds, path) for path in executables}
        return {"time": measure.best_of_rounds(timers, self.args.rounds)}

    def tables(self, binaries: Binaries) -> list[KernelTable]:
        executables = [each.executable for built in binaries.values() for each in built.values()]
        tables = []
        for metric, cost in self.costs(executables).items():
            kernels = {
                f"{source.parent.name}/{source.stem}": {
                    name: KernelResult(
                        cost=cost[binary.executable],
                        text_bytes=binary.text_bytes,
                        compile_seconds=binary.compile_seconds,
                    )
                    for name, binary in built.items()
                }
                for source, built in binaries.items()
            }
            tables.append(
                KernelTable(march=self.march, level=self.level, metric=metric, kernels=kernels)
            )
        return tables


def nanoseconds(executable: Path) -> float:
    return float(run([executable]).output.split()[1])


def main() -> bool:
    args = parse_arguments()
    sources = select_sources(args)
    agree = True
    tables: list[KernelTable] = []
    for march, level in itertools.product(args.march, args.levels):
        comparison = Comparison(args, march, level)
        binaries = comparison.build_all(sources)
        agree &= comparison.checksums_agree(binaries)
        if not args.build_only:
            for table in comparison.tables(binaries):
                print(kernel_markdown(table), flush=True)
                tables.append(table)
    if args.json and not args.build_only:
        method = measure.method(args, *filter(None, [args.gcc]))
        args.json.write_text(json.dumps({"method": method, "kernels": tables}, indent=1))
    return agree


if __name__ == "__main__":
    measure.exit_with(main)
