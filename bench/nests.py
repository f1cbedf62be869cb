#!/usr/bin/env python3
"""Times the loop nests in bench/nests under clang, clang with global Polly, GCC, and uclang.

uclang builds each nest with no policy, under `polly = true`, and under nests/best.cfg. With
--search it builds every policy of CANDIDATES instead, and names the fastest. Each build's results
must equal clang's bit for bit, on this machine and under qemu for AArch64.
"""

import argparse
import functools
import json
import shlex
import statistics
from pathlib import Path

import measure
from measure import AARCH64_FLAG, ROOT, BenchError, run

SOURCES = ROOT / "bench/nests"
CLANG, DEFAULT, PLAIN, BEST = "clang", "no policy", "polly = true", "best policy"
# Which multiply-adds are fused differs between compilers, and with what clang vectorizes.
SAME_ROUNDING = "-ffp-contract=off"
CANDIDATES = (
    "",
    "polly = true;",
    "polly = true; unroll_and_jam = 8;",
    "tile = [8, 8];",
    "tile = [16, 64];",
    "tile = [128, 8];",
    "tile = [32, 256, 64];",
    "tile = [16, 16, 512];",
    "interchange = true;",
    "unroll_and_jam = 4;",
    "unroll_and_jam = 8;",
)


def nest_names() -> list[str]:
    return sorted(path.stem for path in SOURCES.glob("*.c") if path.stem != "harness")


def compilers(args: argparse.Namespace) -> dict[str, list[str]]:
    """The command of each column. Writes the policy files that they name."""

    def under(settings: str) -> list[str]:
        policy = args.work / f"{CANDIDATES.index(settings)}.cfg"
        policy.write_text(f"defaults = {{ {settings} }};\n")
        return [args.uclang, f"--unroll-policy={policy}"]

    columns = {CLANG: [args.clang]}
    if args.search:
        return columns | {settings or "no key": under(settings) for settings in CANDIDATES}
    return columns | {
        "global Polly": [args.clang, "-mllvm", "-polly"],
        "GCC": [args.gcc],
        "GCC, Graphite": [args.gcc, "-floop-nest-optimize"],
        DEFAULT: under(""),
        PLAIN: under("polly = true;"),
        BEST: [args.uclang, f"--unroll-policy={SOURCES / 'best.cfg'}"],
    }


def build(args: argparse.Namespace, command: list[str], name: str, program: Path) -> float:
    """Builds one nest into a program. Returns the CPU time that the nest alone took."""
    target = [AARCH64_FLAG, "-static"] if AARCH64_FLAG in command else []
    nest = program.with_suffix(".o")
    harness = args.work / ("harness-aarch64.o" if target else "harness.o")
    seconds = run([*command, SAME_ROUNDING, "-c", SOURCES / f"{name}.c", "-o", nest]).seconds
    run([args.clang, *target, "-fuse-ld=lld", harness, nest, "-o", program])
    return seconds


def check_aarch64(args: argparse.Namespace, name: str, columns: dict[str, list[str]]) -> None:
    checksums = {}
    for column in (CLANG, DEFAULT, PLAIN, BEST):
        program = args.work / f"{name}-aarch64"
        build(args, [*columns[column], AARCH64_FLAG, "-O3"], name, program)
        checksums[column] = run(["qemu-aarch64", program]).output.split()[0]
    if len(set(checksums.values())) > 1:
        raise BenchError(f"{name}: results differ on AArch64: {checksums}")


def time_nest(name: str, programs: dict[str, Path], rounds: int) -> dict[str, float]:
    expected = run([programs[CLANG]]).output.split()[0]

    def seconds(column: str) -> float:
        checksum, time = run([programs[column]]).output.split()
        if checksum != expected:
            raise BenchError(f"{name}: the results under {column} differ from clang's")
        return float(time)

    timers = {column: functools.partial(seconds, column) for column in programs}
    return measure.best_of_rounds(timers, rounds)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")


def print_table(times: dict[str, dict[str, float]], columns: list[str]) -> None:
    """Prints each column's speed as a multiple of clang's."""
    print_row("Nest", "clang, ms", *columns)
    print_row("---", *["---:"] * (len(columns) + 1))
    for name, row in times.items():
        ratios = (f"{row[CLANG] / row[column]:.2f}" for column in columns)
        print_row(f"`{name}`", f"{row[CLANG] * 1000:.2f}", *ratios)
    means = (
        statistics.geometric_mean(row[CLANG] / row[column] for row in times.values())
        for column in columns
    )
    print_row("Geometric mean", "", *(f"{mean:.2f}" for mean in means))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    measure.add_common_options(parser)
    add = parser.add_argument
    add("names", nargs="*", metavar="NEST", help="default: all")
    add("--gcc", type=measure.program, default="gcc", help="the GCC to compare with")
    add("--flags", type=shlex.split, default="-O3", help="for all compilers, as --flags='-O2'")
    add("--search", action="store_true", help="try a list of policies on each nest")
    add("--no-aarch64", action="store_true", help="do not check the results under qemu")
    args = parser.parse_args()
    if unknown := set(args.names) - set(nest_names()):
        parser.error(f"no such nest: {', '.join(sorted(unknown))}")
    args.work = args.work.resolve() / "nests"
    return args


def build_all(
    args: argparse.Namespace, columns: dict[str, list[str]], programs: dict[str, dict[str, Path]]
) -> None:
    checks_aarch64 = not args.no_aarch64 and not args.search
    compile_harness = [args.clang, "-O2", "-c", SOURCES / "harness.c", "-o"]
    run([*compile_harness, args.work / "harness.o"])
    if checks_aarch64:
        run([*compile_harness, args.work / "harness-aarch64.o", AARCH64_FLAG])
    seconds = dict.fromkeys(columns, 0.0)
    for name, row in programs.items():
        for column, command in columns.items():
            seconds[column] += build(args, [*command, *args.flags], name, row[column])
        if checks_aarch64:
            check_aarch64(args, name, columns)
    print("Seconds to compile:", ", ".join(f"{key} {time:.2f}" for key, time in seconds.items()))


def main() -> bool:
    args = parse_arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    columns = compilers(args)
    programs = {
        name: {column: args.work / f"{name}-{index}" for index, column in enumerate(columns)}
        for name in args.names or nest_names()
    }
    if not args.time_only:
        build_all(args, columns, programs)
    if args.build_only:
        return True
    times = {name: time_nest(name, row, args.rounds) for name, row in programs.items()}
    print_table(times, list(columns)[1:])
    if args.search:
        for name, row in times.items():
            print(f"{name}: {min(row, key=row.__getitem__)}")
    method = [*measure.method(args, args.gcc), shlex.join([*args.flags, SAME_ROUNDING])]
    print("; ".join(method))
    if args.json:
        args.json.write_text(json.dumps({"method": method, "seconds": times}, indent=1) + "\n")
    return True


if __name__ == "__main__":
    measure.exit_with(main)
