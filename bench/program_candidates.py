"""Times each hot function of a real program under every candidate that the planner ranks for it.

A function's time is its number of perf samples. Builds in which its code is the same are pooled.
"""

import argparse
import bisect
import functools
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import hot_loops
import inputs
import measure
from measure import digest, run
from program_build import Build, Program, target_flags

LEAST_SHARE = 0.01
NO_SUCH_CANDIDATE = 10_000

Built = TypeVar("Built")


class Times(NamedTuple):
    name: str
    candidates: list[float]
    clang: float
    choice: float


def each_candidate(build: Callable[[Sequence[str]], Built]) -> Iterator[Built]:
    """`build` gets the words that go before the compiler, and gives equal results for equal code.

    Two plans in a row seldom both change nothing, so that is taken for the end.
    """
    unplanned = build(["env", f"UCLANG_CANDIDATE={NO_SUCH_CANDIDATE}"])
    number = misses = 0
    while misses < 2:
        number += 1
        yield (built := build(["env", f"UCLANG_CANDIDATE={number}"]))
        misses = misses + 1 if built == unplanned else 0


def source_name(symbol: str) -> str:
    """A copy counts as its function."""
    return symbol.partition(".")[0]


def functions_in(binary: Path) -> list[tuple[int, str]]:
    symbols = re.findall(r"^(\w+) [tT] (\S+)$", run(["nm", "-n", binary]).output, re.M)
    return [(int(address, 16), source_name(name)) for address, name in symbols]


def code_of(executable: Path) -> dict[str, str]:
    """Each function's instructions, without padding and without what depends on its place."""
    listing = run(["objdump", "-d", "--no-show-raw-insn", "--no-addresses", executable]).output
    listing = re.sub(r"^.*(nop|int3|xchg +%ax,%ax).*\n", "", listing, flags=re.M)
    listing = re.sub(r"<.*>$|#.*|-?0x\w+\(%rip\)|0x\w{6}\b", "", listing, flags=re.M)
    code: dict[str, str] = {}
    for name, text in re.findall(r"^<(\S+)>:\n((?:\t.*\n)*)", listing, re.M):
        code[source_name(name)] = code.get(source_name(name), "") + text
    return code


class Candidates:
    def __init__(self, args: argparse.Namespace, program: Program) -> None:
        self.args, self.program = args, program
        self.inputs = inputs.directory(args.work.resolve(), args.clang, 1)
        self.uclang = [args.uclang, *target_flags(args)]
        builds = program.build({"clang": [args.clang, *target_flags(args)], "uclang": self.uclang})
        self.clang, self.choice = builds["clang"], builds["uclang"]
        samples = self.sample(self.clang.executable)
        self.hot = [
            name for name, count in samples.items() if count >= LEAST_SHARE * samples.total()
        ]

    def sample(self, executable: Path) -> Counter[str]:
        functions = functions_in(executable)
        samples: Counter[str] = Counter()
        for address, count in hot_loops.sample(self.program, executable, self.inputs)[0].items():
            samples[functions[bisect.bisect(functions, (address + 1,)) - 1][1]] += count
        return samples

    @functools.cached_property
    def hot_sources(self) -> set[str]:
        return {
            source
            for source in self.program.sources
            if any(name in self.hot for _, name in functions_in(self.clang.object(source)))
        }

    def build(self, prefix: Sequence[str]) -> Path:
        scratch = Build(self.choice.directory / "candidates")
        scratch.directory.mkdir(exist_ok=True)
        for source in self.hot_sources:
            command = self.program.compile_command([*prefix, *self.uclang], source)
            self.program.compile([*command, "-o", str(scratch.object(source))])
        objects = [
            (scratch if source in self.hot_sources else self.choice).object(source)
            for source in self.program.sources
        ]
        run(self.program.link_command(objects, scratch.executable))
        return scratch.executable.rename(
            scratch.directory / digest(scratch.executable.read_bytes())
        )

    def times(self) -> Iterator[Times]:
        clang, choice = self.clang.executable, self.choice.executable
        code = {path: code_of(path) for path in (clang, choice, *each_candidate(self.build))}
        hot = [name for name in self.hot if all(name in each for each in code.values())]
        distinct = {tuple(each[name] for name in hot): path for path, each in code.items()}
        if len({self.program.run(path, self.inputs).output for path in code}) > 1:
            raise measure.BenchError(f"{self.program.name}: a candidate's output is not clang's")
        timers = {path: functools.partial(self.sample, path) for path in distinct.values()}
        rounds = measure.take_turns(timers, self.args.rounds if len(timers) > 1 else 0)
        for name in hot:
            pooled: dict[str, list[int]] = {}
            for path, samples in rounds.items():
                pooled.setdefault(code[path][name], []).extend(each[name] for each in samples)
            if len(pooled) > 1 and all(map(all, pooled.values())):
                times = {text: statistics.geometric_mean(each) for text, each in pooled.items()}
                ends = (times[code[path][name]] for path in (clang, choice))
                yield Times(f"{self.program.name} {name}", list(times.values()), *ends)
