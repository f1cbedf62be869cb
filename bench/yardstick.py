#!/usr/bin/env python3
"""Compares uclang with clang, GCC and clang with a profile, on real programs in portable C.

Prints speed, text size and compile time, then each program's hottest loops with their verdicts.
Builds are kept until their compiler changes. Exits with status 1 if a program that uclang built
computes anything else than clang's.
"""

import argparse
import functools
import json
import math
import shlex
import shutil
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import checkasm
import hot_loops
import inputs
import measure
from measure import run, text_bytes
from program_build import (
    Build,
    Program,
    add_program_options,
    chosen_programs,
    open_program,
    programs_to_time,
    target_flags,
)
from report import markdown, ratio_cells, speed_markdown
from yardstick_catalog import HELD_OUT

PEERS = ("gcc", "profile")
MUST_AGREE = ("uclang", "tuned")  # A peer may fuse other multiply-adds than clang does.
TUNED_SHARE = 0.01  # The tuner's builds compile the sources of nests that take this much time.
COMPILE_ROUNDS_HELP = "compile with clang and uclang afresh, in turns; the best of N times counts"
TUNE_HELP = "also run uclang-tune on the other input, for so long a program; default: 180"


@dataclass
class Result:
    """One program's figures, each by compiler."""

    speed: dict[str, float]
    text_bytes: dict[str, int]
    compile_seconds: dict[str, dict[str, float]]  # then by source
    unchanged: list[str]  # the sources whose object under uclang equals clang's


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_options(parser)
    add = parser.add_argument
    add("--rounds", type=measure.positive, default=40, help="timing rounds; default: 40")
    add("--input", type=int, choices=(1, 2), help="the input to time; default: 1, or 2 with --tune")
    add(
        "--loops", type=float, default=3, metavar="PERCENT", help="list nests from here; default: 3"
    )
    add("--no-loops", action="store_true", help="spare the second build that finds the hot loops")
    add("--compile-rounds", type=measure.positive, metavar="N", help=COMPILE_ROUNDS_HELP)
    add("--tune", type=measure.positive, nargs="?", const=180, metavar="SECONDS", help=TUNE_HELP)
    add("--checkasm", choices=("families", "functions"), help="time dav1d's C functions instead")
    add("--json", type=Path, help="also write the figures here")
    args = measure.parse_with_peers(parser, PEERS)
    args.input = args.input or (2 if args.tune else 1)
    return args


class Comparison:
    """All compilers on one program."""

    def __init__(self, args: argparse.Namespace, program: Program) -> None:
        self.args = args
        self.program = program
        self.uclang = [args.uclang, *target_flags(args)]
        self.timed_inputs = inputs.directory(args.work.resolve(), args.clang, args.input)
        self.agree = True

    @functools.cached_property
    def training_inputs(self) -> Path:
        return inputs.directory(self.args.work.resolve(), self.args.clang, 3 - self.args.input)

    @functools.cached_property
    def nests(self) -> list[hot_loops.Nest]:
        sampled = self.training_inputs if self.args.tune else self.timed_inputs
        return hot_loops.find(self.program, self.uclang, sampled)

    def build(self) -> dict[str, Build]:
        args, flags = self.args, target_flags(self.args)
        compilers = {"clang": [args.clang, *flags], "uclang": self.uclang}
        again = list(compilers) if args.compile_rounds else []
        if "gcc" in args.peers:
            compilers["gcc"] = [args.gcc, *flags]
        if "profile" in args.peers:
            profile = self.program.profile(compilers["clang"], self.training_inputs)
            compilers["profile"] = [*compilers["clang"], f"-fprofile-use={profile}"]
        return self.program.build(compilers, again, args.compile_rounds or 1)

    def tune(self, untuned: Build) -> Build:
        """Leaves the tuner's rules in the tree's uclang.cfg, and its progress in tune.log."""
        program, policy = self.program, self.program.tree / "uclang.cfg"
        build = Build(program.tree / "tuned")
        shutil.rmtree(build.directory, ignore_errors=True)
        shutil.copytree(untuned.directory, build.directory)
        policy.write_text("")
        commands = [
            [*program.compile_command(self.uclang, source), "-o", str(build.object(source))]
            for source in sorted({nest.source for nest in self.nests if nest.share >= TUNED_SHARE})
        ]
        commands.append(program.link_command(build.objects(), build.executable))
        options = [
            *("--build", " && ".join(map(shlex.join, commands))),
            *("--run", shlex.join(["bash", "-ec", program.project.workload])),
            *(f"--budget={self.args.tune}s", f"--state={build.directory / 'state'}", "--write"),
        ]
        variables = program.variables(build.executable, self.training_inputs)
        tuner = Path(self.args.uclang).with_name("uclang-tune")
        log = run([tuner, *options], program.tree, {**variables, "UCLANG_POLICY": str(policy)})
        (program.tree / "tune.log").write_text(log.output)
        return build

    def speeds(self, builds: dict[str, Build]) -> dict[str, float]:
        paths = programs_to_time({name: build.executable for name, build in builds.items()})
        outputs: dict[Path, set[str]] = {path: set() for path in paths.values()}

        def seconds(path: Path) -> float:
            finished = self.program.run(path, self.timed_inputs)
            outputs[path].add(finished.output)
            return finished.seconds

        timers = {path: functools.partial(seconds, path) for path in outputs}
        times = measure.take_turns(timers, self.args.rounds)
        clang = paths.pop("clang")
        if len(outputs[clang]) > 1:
            raise measure.BenchError(f"{self.program.name}: the output changes from run to run")
        for name in (name for name, path in paths.items() if outputs[path] != outputs[clang]):
            self.agree &= name not in MUST_AGREE
            kind = "error" if name in MUST_AGREE else "note"
            print(f"{kind}: {self.program.name}: {name}'s output is not clang's", file=sys.stderr)
        return {name: measure.median_speedup(times[clang], times[paths[name]]) for name in paths}

    def result(self) -> Result:
        builds = self.build()
        seconds = {
            name: {source: each.seconds for source, each in build.results().items()}
            for name, build in builds.items()
        }
        unchanged = [
            source
            for source in self.program.sources
            if len({builds[name].object(source).read_bytes() for name in ("clang", "uclang")}) == 1
        ]
        if self.args.tune:
            builds["tuned"] = self.tune(builds["uclang"])
        sizes = {name: text_bytes(build.objects()) for name, build in builds.items()}
        return Result(self.speeds(builds), sizes, seconds, unchanged)


def cost_markdown(unit: str, costs: dict[str, dict[str, float]]) -> str:
    """Costs by program and compiler: clang's own, the others' over it, and the totals."""
    names = list(next(iter(costs.values())))
    totals = {name: sum(row[name] for row in costs.values()) for name in names}
    rows = [
        [program, f"{row['clang']:.1f}", *ratio_cells(row[n] / row["clang"] for n in names[1:])]
        for program, row in {**costs, "total": totals}.items()
    ]
    return markdown([["program", f"clang, {unit}", *names[1:]], *rows])


def files_markdown(results: dict[str, Result]) -> str:
    """uclang's compile time on the files that it leaves as they are, and on the worst."""
    files = {
        (program, source): (seconds, result.compile_seconds["uclang"][source])
        for program, result in results.items()
        for source, seconds in result.compile_seconds["clang"].items()
    }
    same = [files[name, source] for name, each in results.items() for source in each.unchanged]
    text = f"Objects that equal clang's: {len(same)} of {len(files)}"
    if same:
        theirs, ours = map(math.fsum, zip(*same, strict=True))
        text += f", compiled in {ours / theirs:.2f} times clang's time"
    for label, worst in {
        "Highest ratio": max(files, key=lambda file: files[file][1] / files[file][0]),
        "Most time added": max(files, key=lambda file: files[file][1] - files[file][0]),
    }.items():
        theirs, ours = files[worst]
        text += f".\n{label}: {' '.join(worst)}, {ours:.2f} s against {theirs:.2f} s"
    return f"{text}.\n"


def print_figures(flags: str, results: dict[str, Result]) -> None:
    sizes: dict[str, dict[str, float]] = {}
    seconds: dict[str, dict[str, float]] = {}
    for program, result in results.items():
        sizes[program] = {name: size / 1024 for name, size in result.text_bytes.items()}
        seconds[program] = {name: sum(s.values()) for name, s in result.compile_seconds.items()}
    speeds = {program: result.speed for program, result in results.items()}
    print(f"### Speed, {flags}, relative to clang\n\n{speed_markdown('program', speeds)}")
    print(f"### Text size\n\n{cost_markdown('KiB', sizes)}")
    print(f"### Compile time\n\n{cost_markdown('s', seconds)}\n{files_markdown(results)}")


def main() -> bool:
    args = parse_arguments()
    flags = shlex.join(target_flags(args))
    if args.checkasm:
        with open_program(args, "dav1d") as dav1d:
            builds = Comparison(args, dav1d).build()
            speeds = checkasm.speeds(dav1d, builds, args.rounds, args.checkasm == "families")
        print(f"### dav1d's functions, {flags}, speed relative to clang\n")
        print(speed_markdown("function", speeds), end="")
        return True
    if not chosen_programs(args):
        raise measure.BenchError("--programs names no program")
    results, loops, agree = {}, [], True
    for name in chosen_programs(args):
        with open_program(args, name) as program:
            comparison = Comparison(args, program)
            results[name] = comparison.result()
            agree &= comparison.agree
            if not args.no_loops and name not in HELD_OUT:
                nests = hot_loops.markdown(comparison.nests, args.loops / 100)
                loops.append(f"### {name}\n\n{nests}")
    print_figures(flags, results)
    method = measure.method(args, *filter(None, [args.gcc]), statistic="median ratio")
    print(*loops, f"Method: {'; '.join(method)}; input {args.input}.", sep="\n")
    if args.json:
        figures = {name: asdict(result) for name, result in results.items()}
        args.json.write_text(json.dumps({"method": [*method, flags], "programs": figures}))
    return agree


if __name__ == "__main__":
    measure.exit_with(main)
