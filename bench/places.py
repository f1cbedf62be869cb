#!/usr/bin/env python3
"""Checks on real programs that each verdict names its loop's own line and function.

The truth is in what plain clang's front end writes, before any pass has run. A loop of `goto`s or
of recursion has no place there, so a verdict elsewhere is a fault only inside a loop said to be
removed, or at a loop's own place.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import measure
from hot_loops import Extent, extents_in
from measure import run
from program_build import Program, add_program_options, chosen_programs, open_program, target_flags
from remarks import Place


class Reported(NamedTuple):
    place: Place
    function: str
    is_named: bool  # a selector can name it
    is_removed: bool


def reported_in(record: Path, uclang: str, directory: Path) -> list[Reported]:
    report = [str(Path(uclang).with_name("uclang-report")), "--json", "--system", str(record)]
    return [
        Reported(
            Place(os.path.normpath(directory / loop["file"]), loop["line"], loop["column"]),
            loop.get("function", ""),
            bool(loop.get("position")),
            all(verdict["outcome"] == "Removed" for verdict in loop["verdicts"]),
        )
        for loop in json.loads(run(report, directory).output)["loops"]
    ]


def faults(extents: set[Extent], reported: Sequence[Reported], directory: Path) -> Iterator[str]:
    def absolute(place: Place) -> Place:
        return place._replace(file=os.path.normpath(directory / place.file))

    spans = [(absolute(each.start), absolute(each.end), each.function) for each in sorted(extents)]
    removed = {loop.place for loop in reported if loop.is_removed}
    for start, _, function in spans:
        names = {loop.function for loop in reported if loop.place == start}
        if not names:
            yield f"{start}: in {function}, but has no verdict"
        elif function not in names:
            yield f"{start}: in {function}, but said to be in {', '.join(sorted(names))}"
    for loop in reported:
        for start, end, _ in spans:
            is_inside = start < loop.place <= end and start in removed
            if not loop.is_named and (loop.place == start or is_inside):
                yield f"{loop.place}: stands for the loop at {start}"


def check(program: Program, args: argparse.Namespace) -> bool:
    loops = 0
    found: list[str] = []
    flags = target_flags(args)
    with tempfile.TemporaryDirectory() as scratch:
        record = Path(scratch) / "loops.opt.yaml"
        saving = [f"-foptimization-record-file={record}", "-foptimization-record-passes=uclang"]
        for source in program.sources:
            command = program.compile_command([args.uclang, *flags, *saving], source)
            run([*command, "-o", f"{scratch}/o"], program.tree, {"UCLANG_POLICY": "none"})
            extents = extents_in(program, source, flags)
            loops += len(extents)
            if extents:
                reported = reported_in(record, args.uclang, program.tree)
                found += faults(extents, reported, program.tree)
    print(*found, f"{program.name}: {loops} loops, {len(found)} faults", sep="\n", flush=True)
    return not found


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_program_options(parser)
    args = parser.parse_args()
    are_right = []
    for name in chosen_programs(args):
        with open_program(args, name) as program:
            are_right.append(check(program, args))
    return all(are_right)


if __name__ == "__main__":
    measure.exit_with(main)
