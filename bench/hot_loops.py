"""Finds the source loops that a workload spends its time in.

perf samples the program on a timer. Each sample goes to the innermost loop around its source
position, looking outwards through inlined calls. Loops' extents come from clang's loop metadata.
"""

import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import remarks
from measure import llvm_tool, run
from program_build import Program
from remarks import Place

SAMPLED_RUNS = 5
SAMPLES_PER_SECOND = 10000


@dataclass(frozen=True, order=True)
class Extent:
    start: Place
    end: Place
    function: str


@dataclass
class Nest:
    """An outermost loop of a function. Shares are of the whole run."""

    function: str
    source: str  # a file whose compilation holds it
    shares: dict[Place, float] = field(default_factory=dict)  # each loop's, without inner loops'
    verdicts: dict[Place, list[str]] = field(default_factory=dict)

    @property
    def share(self) -> float:
        return sum(self.shares.values())


def parse_extents(ir: str) -> set[Extent]:
    """The loops in LLVM IR with line tables, which no pass has changed."""
    nodes = dict(re.findall(r"^!(\d+) = (?:distinct )?(.*)$", ir, re.M))

    def member(node: str, name: str) -> str:
        found = re.search(rf'\b{name}: [!"]?([^,")]*)', nodes[node])
        return found[1] if found else "0"

    def place(node: str) -> Place:
        file = os.path.normpath(member(member(member(node, "scope"), "file"), "filename"))
        return Place(file, int(member(node, "line")), int(member(node, "column")))

    def function(node: str) -> str:
        is_found = nodes[node].startswith("!DISubprogram")
        return member(node, "name") if is_found else function(member(node, "scope"))

    extents = set()
    for loop in re.findall(r"!llvm\.loop !(\d+)", ir):
        operands = re.findall(r"!(\d+)", nodes[loop])
        ends = [node for node in operands if nodes[node].startswith("!DILocation")]
        if len(ends) == 2:
            extents.add(Extent(place(ends[0]), place(ends[1]), function(ends[0])))
    return extents


def extents_in(program: Program, source: str, flags: Sequence[str]) -> set[Extent]:
    front_end = ["-gline-tables-only", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
    command = program.compile_command([program.clang, *flags, *front_end], source)
    return parse_extents(run([*command, "-o", "-"], program.tree).output)


def sample(program: Program, executable: Path, inputs: Path) -> tuple[Counter[int], int]:
    """The samples at each address of the executable, and the number of all the workload's."""
    with tempfile.TemporaryDirectory() as scratch:
        data = f"{scratch}/perf.data"
        record = ["perf", "record", "-qN", "-e", "cpu-clock:u", f"-F{SAMPLES_PER_SECOND}"]
        script = f"({program.project.workload})\n" * SAMPLED_RUNS
        variables = program.variables(executable, inputs)
        run([*record, "-o", data, "bash", "-ec", script], program.tree, variables)
        output = run(["perf", "script", "-i", data, "-F", "ip,dso"]).output
    samples = re.findall(r"^ *([0-9a-f]+) \((.*)\)$", output, re.M)
    return Counter(int(ip, 16) for ip, dso in samples if dso == str(executable)), len(samples)


def call_stacks(
    program: Program, executable: Path, addresses: Sequence[int]
) -> Iterator[list[tuple[str, Place]]]:
    """For each address, the functions that are inlined there and their places, innermost first."""
    symbolizer = llvm_tool(program.clang, "llvm-symbolizer")
    output = run([symbolizer, "--output-style=JSON", "-e", executable, *map(hex, addresses)]).output
    for entry in json.loads(output):
        stack = []
        for frame in entry["Symbol"]:
            file = os.path.relpath(program.tree / frame["FileName"], program.tree)
            stack.append((frame["FunctionName"], Place(file, frame["Line"], frame["Column"])))
        yield stack


def find(program: Program, uclang: Sequence[str], inputs: Path) -> list[Nest]:
    """The nests of uclang's build, hottest first."""
    build = program.annotated(uclang)
    counts, total = sample(program, build.executable, inputs)
    addresses = sorted(counts)
    stacks = list(call_stacks(program, build.executable, addresses)) if addresses else []
    sampled_files = {place.file for stack in stacks for _, place in stack}
    loops: dict[str, dict[Extent, str]] = {}  # by file; the source that was compiled
    verdicts: dict[Place, list[str]] = {}
    for source, finished in build.results().items():
        found = remarks.verdicts(finished.output)
        if any(place.file in sampled_files and place not in verdicts for place in found):
            verdicts = found | verdicts
            for extent in extents_in(program, source, uclang[1:]):
                loops.setdefault(extent.start.file, {}).setdefault(extent, source)

    nests: dict[Extent, Nest] = {}
    previous: list[tuple[str, Place]] = []
    for address, stack in zip(addresses, stacks, strict=True):
        # An instruction that optimization left without a line belongs with those before it.
        if stack[0][1].line or not previous or previous[-1][0] != stack[-1][0]:
            previous = stack
        for function, place in previous:
            around = sorted(e for e in loops.get(place.file, ()) if e.start <= place <= e.end)
            if around:
                nest = nests.setdefault(around[0], Nest(function, loops[place.file][around[0]]))
                for start in (extent.start for extent in around):
                    nest.shares.setdefault(start, 0)
                    nest.verdicts[start] = verdicts.get(start, ["no verdict"])
                nest.shares[around[-1].start] += counts[address] / total
                break
    return sorted(nests.values(), key=lambda nest: -nest.share)


def markdown(nests: Sequence[Nest], least_share: float) -> str:
    """Each nest that takes this share, with its outer loop and those that take a tenth of it."""
    lines = []
    for nest in (nest for nest in nests if nest.share >= least_share):
        lines.append(f"- {nest.share:.1%} in `{nest.function}`, compiled in {nest.source}\n")
        for index, (place, share) in enumerate(sorted(nest.shares.items())):
            if index == 0 or share >= min(nest.share / 10, least_share):
                lines.append(f"  - {share:.1%} {place}: {'; '.join(nest.verdicts[place])}\n")
    return "".join(lines) or f"No nest takes {least_share:.0%} of the time.\n"
