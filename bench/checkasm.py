"""Times dav1d's C functions one by one, with dav1d's own checkasm linked to each build."""

import functools
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean

from catalog import WORKLOADS
from measure import digest, median_speedup, run, take_turns
from program_build import Build, Program, programs_to_time

CALLS_PER_TIMING = 32  # checkasm's own 4096 would take minutes
SEED = "1"


def harness(program: Program) -> list[Path]:
    """checkasm's objects. They are clang's, whichever build they time."""
    clock = WORKLOADS / "checkasm_clock.h"
    directory = program.tree / f"checkasm-{digest(CALLS_PER_TIMING, clock.read_bytes())}"
    copy = directory / "tests/checkasm"
    if not copy.exists():
        shutil.copytree(program.tree / "tests/checkasm", copy)
        header = copy / "checkasm.h"
        text = re.sub(r"(define BENCH_RUNS) .*", rf"\1 {CALLS_PER_TIMING}", header.read_text())
        header.write_text(text)
    compiler = [program.clang, "-O1", "-DBITDEPTH=8", f"-I{directory}", "-include", str(clock)]
    for source in copy.glob("*.c"):
        if not (output := source.with_suffix(".o")).exists():
            run([*program.compile_command(compiler, source), "-o", output], program.tree)
    return sorted(copy.glob("*.o"))


def function_times(executable: Path) -> dict[str, float]:
    output = run([executable, "--bench", "--bench-c", SEED]).output
    return {name: float(time) for name, time in re.findall(r"^(\w+)_c: ([\d.]+)$", output, re.M)}


def family(function: str) -> str:
    """Functions that differ only in their block size or transform type share their source."""
    return re.sub(r"_w\d+|(?<=\d)_[a-z]+_[a-z]+_\d|_8bpc", "", function)


def speeds(
    program: Program, builds: Mapping[str, Build], rounds: int, by_family: bool
) -> dict[str, dict[str, float]]:
    """By function or family, each build's speed as a multiple of clang's."""
    objects = harness(program)
    executables = {name: build.directory / "checkasm" for name, build in builds.items()}
    for name, path in executables.items():
        run([program.clang, "-fuse-ld=lld", *objects, *builds[name].objects(), "-lm", "-o", path])
    paths = programs_to_time(executables)
    timers = {path: functools.partial(function_times, path) for path in paths.values()}
    samples = take_turns(timers, rounds)
    clang = paths.pop("clang")
    groups: dict[str, list[dict[str, float]]] = {}
    for function in samples[clang][0]:
        times = {path: [each.get(function, 0) for each in runs] for path, runs in samples.items()}
        if all(map(all, times.values())):  # or it is too short for the clock
            ratios = {name: median_speedup(times[clang], times[paths[name]]) for name in paths}
            groups.setdefault(family(function) if by_family else function, []).append(ratios)
    return {
        group: {name: geometric_mean(ratios[name] for ratios in members) for name in paths}
        for group, members in groups.items()
    }
