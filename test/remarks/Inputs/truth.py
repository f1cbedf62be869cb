"""Holds uclang's verdicts against the loops that plain clang sees in the source, LLVM's own remarks
and the loops left in the optimized code.

usage: truth.py SCRATCH_FILE COMPILER ARGUMENT...
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

record, compiler, arguments = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]

# What LLVM says that it did, and what a verdict then has to mention.
DEEDS = {
    r"completely unrolled": r"unrolled completely",
    r"unrolled loop by": r"unrolled by",
    r"vectorized loop": r"vectorized [(i]",
    r"interleaved loop": r"interleaved by|vectorized [(i]",
    r"of the loop's iterations": r"peel|unrolled completely",
}
LONGEST = 240
OWN_CODE = r"(?<!not )jammed|vectorized (as|with)|unrolled for|one test|repeat|split into|more out"


def compile_to_ir(*command):
    command += (*arguments, "-Wno-pass-failed", "-S", "-emit-llvm", "-o", "-")
    return subprocess.run(command, capture_output=True, text=True, check=True)


def place_of(file, line, column):
    return f"{Path(file).name}:{line}:{column}"


def loops_in(ir):
    """The place of each branch back. Unrolling leaves loop IDs on others too."""
    nodes = dict(re.findall(r"^(!\d+) = (.*)", ir, re.MULTILINE))

    def follow(node, pattern):
        return nodes[re.search(pattern + r"(!\d+)", node)[1]]

    for function in ir.split("\ndefine "):
        labels = set()
        for block in function.split("\n\n"):
            labels.add(block.partition(":")[0])
            branch = re.search(r".*!llvm\.loop (!\d+)", block)
            if not branch or labels.isdisjoint(re.findall(r"label %([\w.]+)", branch[0])):
                continue
            start = follow(nodes[branch[1]], ", ")
            if place := re.search(r"DILocation\(line: (\d+), column: (\d+)", start):
                file = follow(follow(start, "scope: "), "file: ")
                yield place_of(re.search(r'filename: "(.*?)"', file)[1], *place.groups())


plain = compiler.removeprefix("u")
source = compile_to_ir(plain, "-gline-tables-only", "-Xclang", "-disable-llvm-passes")
run = compile_to_ir(
    compiler,
    "-Rpass=uclang|loop-unroll|loop-vectorize",
    "-Rpass-missed=uclang",
    f"-foptimization-record-file={record}",
    "-foptimization-record-passes=uclang",
)
written = set(loops_in(source.stdout))
left = set(loops_in(run.stdout))

verdicts, done = defaultdict(str), defaultdict(str)
REMARK = r"^(.*):(\d+):(\d+): remark: (.*) \[-Rpass(?:-missed)?=(.*)\]$"
for *place, text, name in re.findall(REMARK, run.stderr, re.MULTILINE):
    (verdicts if name == "uclang-unroll" else done)[place_of(*place)] += text + "\n"

# The loops of one macro share a place, and differ in position.
positions = defaultdict(Counter)
for entry in re.split(r"^--- ", record.read_text(), flags=re.MULTILINE):
    if "- Copies:" in entry:
        place = re.search(r"File: '?(.*?)'?,\s+Line: (\d+),\s+Column: (\d+)", entry)
        position = re.search(r"Position: +(.*)", entry)
        positions[place_of(*place.groups())][position and position[1]] += 1


def faults_at(place):
    verdict, deeds = verdicts[place], done[place]
    if any(len(line) > LONGEST for line in verdict.splitlines()):
        yield "is too long"
    if place in written and not verdict:
        yield "has no verdict"
    if None in positions[place]:
        yield "has no position"
    if any(count > 1 for count in positions[place].values()):
        yield "has several verdicts"
    if positions[place].total() != verdict.count("\n"):
        yield "differs in the record"
    # LLVM goes on with the source loop behind uclang's own code, and with fates that are not shown.
    if re.search(OWN_CODE, verdict):
        return
    # Remainders of a vectorized loop are unrolled without a word.
    is_vectorized = re.search(r"vectorized loop|interleaved loop", deeds)
    for deed, claim in DEEDS.items():
        is_silent = is_vectorized and "unroll" in deed
        if re.search(deed, deeds) and not re.search(claim, verdict) and not is_silent:
            yield f"does not mention '{deed}'"
    if re.match(r"vectorized|interleaved", verdict) and not is_vectorized:
        yield "was not vectorized"
    if verdict.startswith("unrolled") and not re.search(r"unrolled|peeled", deeds):
        yield "was not unrolled"
    if re.fullmatch(r"(removed|unrolled completely)[^[\n]*\n", verdict) and place in left:
        yield "is still there"


places = sorted(written | verdicts.keys() | done.keys())
faults = [(place, fault) for place in places for fault in faults_at(place)]
for place, fault in faults:
    print(f"{place}: {fault}: {verdicts[place]!r}, against {done[place]!r}")
print(f"{len(written)} loops, {len(faults)} faults")
sys.exit(bool(faults) or not written)
