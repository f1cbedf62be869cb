"""Times dav1d's C functions one by one, with dav1d's own checkasm linked to each build."""

import functools
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean

from catalog import WORKLOADS
from measure import digest, run, take_turns
from program_build import Build, Program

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
    code = {name: digest(path.read_bytes()) for name, path in executables.items()}
    timers = {code[name]: functools.partial(function_times, executables[name]) for name in builds}
    samples = take_turns(timers, rounds)

    def best(name: str, function: str) -> float:
        return min(times.get(function, 0) for times in samples[code[name]])

    groups: dict[str, list[str]] = {}
    for function in samples[code["clang"]][0]:
        if all(best(name, function) > 0 for name in builds):  # or it is too short for the clock
            groups.setdefault(family(function) if by_family else function, []).append(function)
    return {
        group: {
            name: geometric_mean(best("clang", each) / best(name, each) for each in functions)
            for name in builds
            if name != "clang"
        }
        for group, functions in groups.items()
    }
