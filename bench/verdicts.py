#!/usr/bin/env python3
"""Saves uclang's verdict on every loop of the yardstick and the kernels, or compares two such sets.

save DIRECTORY     writes one JSON file for each program and each set of kernels
diff BEFORE AFTER  lists the loops whose outcome changed, in the files that both directories have
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import measure
import remarks
from kernel_build import KERNELS, include_flags
from measure import ROOT, BenchError, run
from program_build import add_program_options, chosen_programs, open_program, target_flags

Verdicts = dict[str, list[str]]  # by the loop's place, and the source if that is another file


def kernel_sets() -> dict[str, Path]:
    folders = (path for top in (KERNELS, ROOT / "bench/everyday") for path in top.iterdir())
    return {f"{path.parent.name}-{path.name}": path for path in sorted(folders) if path.is_dir()}


def collect(outputs: Mapping[str, str]) -> Verdicts:
    """From what each source's compile printed."""
    return {
        str(place) if place.file == source else f"{place} in {source}": texts
        for source, output in outputs.items()
        for place, texts in remarks.verdicts(output).items()
    }


def kernel_output(args: argparse.Namespace, source: Path) -> str:
    options = [
        *target_flags(args),
        *remarks.FLAGS,
        f"-I{KERNELS}",
        *include_flags(args.work, source),
    ]
    command = [args.uclang, *options, "-c", source.name, "-o", os.devnull]
    output = run(command, source.parent, {"UCLANG_POLICY": "none"}).output
    return output.replace(f"{args.work.resolve()}/", "").replace(f"{ROOT}/", "")


def compile_all(args: argparse.Namespace) -> Iterator[tuple[str, dict[str, str]]]:
    for name in chosen_programs(args):
        with open_program(args, name) as program:
            results = program.annotated([args.uclang, *target_flags(args)]).results()
        yield name, {source: finished.output for source, finished in results.items()}
    for name in args.sets:
        sources = sorted(kernel_sets()[name].glob("*.c"))
        yield name, {source.name: kernel_output(args, source) for source in sources}


def save(args: argparse.Namespace) -> None:
    args.directory.mkdir(parents=True, exist_ok=True)
    for name, outputs in compile_all(args):
        verdicts = collect(outputs)
        path = args.directory / f"{name}{''.join(target_flags(args))}.json"
        path.write_text(json.dumps(verdicts, indent=1) + "\n")
        print(f"{len(verdicts)} loops in {path}", flush=True)


def load(path: Path) -> Verdicts:
    try:
        verdicts: Verdicts = json.loads(path.read_text())
    except ValueError as error:
        raise BenchError(f"{path}: {error}") from error
    return verdicts


def diff(args: argparse.Namespace) -> None:
    ours, theirs = ({p.name for p in top.glob("*.json")} for top in (args.before, args.after))
    if not ours & theirs:
        raise BenchError(f"{args.before} and {args.after} have no saved file in common")
    changes: Counter[str] = Counter()
    loops = 0
    for name in sorted(ours & theirs):
        before, after = load(args.before / name), load(args.after / name)
        for place in before | after:
            loops += 1
            old, new = (side.get(place, ["no verdict"]) for side in (before, after))
            was, now = (", ".join(sorted(map(remarks.outcome, side))) for side in (old, new))
            if was != now or (args.wording and old != new):
                changes[f"{was} -> {now}"] += 1
                print(f"{Path(name).stem}: {place}")
                print(*(f"  - {text}" for text in old), *(f"  + {text}" for text in new), sep="\n")
    print(f"{changes.total()} of {loops} loops changed")
    for change, count in changes.most_common():
        print(f"{count:6} {change}")
    if ours != theirs:
        print("On one side only:", ", ".join(sorted(ours ^ theirs)))


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    modes = parser.add_subparsers(required=True, metavar="save|diff")
    saving = modes.add_parser("save")
    saving.set_defaults(action=save)
    saving.add_argument("directory", type=Path)
    add_program_options(saving)
    sets = list(kernel_sets())
    saving.add_argument("--sets", nargs="*", choices=sets, default=sets, help="default: all")
    comparing = modes.add_parser("diff")
    comparing.set_defaults(action=diff)
    comparing.add_argument("before", type=Path)
    comparing.add_argument("after", type=Path)
    comparing.add_argument("--wording", action="store_true", help="count any change of the text")
    args = parser.parse_args()
    args.action(args)
    return True


if __name__ == "__main__":
    measure.exit_with(main)
