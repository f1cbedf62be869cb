#!/usr/bin/env python3
"""Runs uclang on real projects, fetched as Debian source packages.

compare    text size, compile time, peak memory and run time against clang's
check      each project's own build and tests, under the default and an aggressive policy
identical  lists objects that differ from clang's under `heuristic = false`, for both targets
"""

import argparse
import functools
import itertools
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import debian
import measure
from catalog import PROJECTS, WORKLOADS
from measure import AARCH64_FLAG, ROOT, BenchError, Finished, run
from report import ProjectTable, project_markdown

POLICIES = {"default": "none", "aggressive": str(ROOT / "bench/aggressive.cfg")}
TARGETS = {"x86_64": "--target=x86_64-linux-gnu", "aarch64": AARCH64_FLAG}
CORPUS_PACKAGES = ("zlib", "lua5.4", "bzip2", "lz4")

Measures = dict[str, dict[str, float]]  # by compiler, then by measure


def bash(script: str, cwd: Path, **env: str) -> Finished:
    return run(["bash", "-eo", "pipefail", "-c", script], cwd, {"WORKLOADS": str(WORKLOADS), **env})


class Checkout:
    """A private copy of one project, for one mode."""

    def __init__(self, args: argparse.Namespace, name: str) -> None:
        self.args = args
        self.project = PROJECTS[name]
        self.compilers = {"uclang": args.uclang, "clang": args.clang}
        self.tree: Path = args.work.resolve() / args.mode / f"{name}-O{args.level}"

    def unpack(self) -> None:
        package = self.project.package
        if self.tree.exists():
            shutil.rmtree(self.tree)
        origin = debian.fetch(self.args.work, package) if package else WORKLOADS
        shutil.copytree(origin, self.tree, symlinks=True)

    def sources(self) -> list[Path]:
        self.unpack()
        bash(self.project.generate, self.tree)
        found = (path for glob in self.project.sources for path in self.tree.glob(glob))
        names = (path.relative_to(self.tree) for path in found)
        return sorted(path for path in names if path.name not in self.project.exclude)

    def object(self, compiler: str, source: Path) -> Path:
        return self.tree / source.with_suffix(f".{compiler}.o")

    def compile(self, compiler: str, source: Path, flags: Sequence[str], **env: str) -> Finished:
        options = [f"-O{self.args.level}", "-w", *self.project.flags, *flags]
        output = self.object(compiler, source)
        return run([self.compilers[compiler], *options, "-c", source, "-o", output], self.tree, env)

    def build(self) -> None:
        """Makes one program per compiler, and saves what that cost."""
        sources = self.sources()
        flags = [f"-march={self.args.march}"] if self.args.march else []
        runs: dict[tuple[str, Path], list[Finished]] = {}
        for source, _, name in itertools.product(
            sources, range(self.args.compile_rounds), self.compilers
        ):
            runs.setdefault((name, source), []).append(self.compile(name, source, flags))
        measures: Measures = {}
        for name in self.compilers:
            objects = [self.object(name, source) for source in sources]
            run([self.args.clang, *objects, "-lm", "-o", self.tree / f"program.{name}"])
            best = [min(runs[name, source], key=lambda each: each.seconds) for source in sources]
            measures[name] = {
                "text size": measure.text_bytes(objects),
                "compile time": sum(each.seconds for each in best),
                "peak memory": max(each.peak_kib for each in best),
            }
        (self.tree / "measures.json").write_text(json.dumps(measures))

    def built_measures(self) -> Measures:
        measures: Measures = json.loads((self.tree / "measures.json").read_text())
        return measures

    def run_times(self, corpus: Path) -> dict[str, float]:
        outputs = set()

        def seconds(compiler: str) -> float:
            program = str(self.tree / f"program.{compiler}")
            finished = bash(self.project.workload, self.tree, PROGRAM=program, CORPUS=str(corpus))
            outputs.add(finished.output)
            return finished.seconds

        timers = {name: functools.partial(seconds, name) for name in self.compilers}
        best = measure.best_of_rounds(timers, self.args.rounds)
        if len(outputs) != 1:
            raise BenchError(f"{self.tree.name}: the programs' outputs differ: {sorted(outputs)}")
        return best


def write_corpus(work: Path) -> Path:
    trees = (debian.fetch(work, package) for package in CORPUS_PACKAGES)
    files = sorted(path for tree in trees for path in tree.rglob("*.[ch]"))
    corpus = work.resolve() / "corpus.txt"
    corpus.write_bytes(b"".join(path.read_bytes() for path in files))
    return corpus


def compare(args: argparse.Namespace, names: list[str]) -> bool:
    march = f" -march={args.march}" if args.march else ""
    table = ProjectTable(flags=f"-O{args.level}{march}", projects={})
    corpus = write_corpus(args.work)
    for name in names:
        checkout = Checkout(args, name)
        if not args.time_only:
            checkout.build()
        table["projects"][name] = measures = checkout.built_measures()
        if not args.build_only:
            for compiler, seconds in checkout.run_times(corpus).items():
                measures[compiler]["run time"] = seconds
    print(project_markdown(table))
    if args.json:
        args.json.write_text(json.dumps({"method": measure.method(args), "projects": table}))
    return True


def check(args: argparse.Namespace, names: list[str]) -> bool:
    head, clang, tail = args.uclang.rpartition("clang")
    env = {"CC": args.uclang, "CXX": f"{head}{clang}++{tail}", "OPT": f"-O{args.level}"}
    passed = True
    for name, policy in itertools.product(names, args.policies):
        checkout = Checkout(args, name)
        checkout.tree = checkout.tree.with_name(f"{checkout.tree.name}-{policy}")
        checkout.unpack()
        script = f"exec >check.log 2>&1; {checkout.project.check}"
        try:
            bash(script, checkout.tree, UCLANG_POLICY=POLICIES[policy], **env)
            print(f"PASS {name}, {policy} policy", flush=True)
        except BenchError:
            print(f"FAIL {name}, {policy} policy: see {checkout.tree / 'check.log'}", flush=True)
            passed = False
    return passed


def identical(args: argparse.Namespace, names: list[str]) -> bool:
    policy = str(ROOT / "bench/stock.cfg")
    same = different = 0
    for name in names:
        checkout = Checkout(args, name)
        for source, target in itertools.product(checkout.sources(), args.targets):
            objects = set()
            for compiler in checkout.compilers:
                checkout.compile(compiler, source, [TARGETS[target]], UCLANG_POLICY=policy)
                objects.add(checkout.object(compiler, source).read_bytes())
            if len(objects) == 1:
                same += 1
            else:
                different += 1
                print(f"DIFFERS {checkout.tree / source}, {target}", flush=True)
    print(f"{same} objects identical, {different} different")
    return same > 0 and different == 0


def main() -> bool:
    modes = {
        "compare": (compare, [name for name in PROJECTS if PROJECTS[name].workload]),
        "check": (check, [name for name in PROJECTS if PROJECTS[name].check]),
        "identical": (identical, list(PROJECTS)),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("mode", nargs="?", choices=modes, default="compare")
    measure.add_common_options(parser)
    add("--projects", nargs="+", choices=PROJECTS, help="default: all that the mode can use")
    add("-O", dest="level", choices=list("123sz"), default="3", help="default: 3")
    add("--march", help="compare: the -march value; default: the compiler's")
    add("--compile-rounds", type=measure.positive, default=1, help="compare: the best one counts")
    add("--policies", nargs="+", choices=POLICIES, default=list(POLICIES), help="for check")
    add("--targets", nargs="+", choices=TARGETS, default=list(TARGETS), help="for identical")
    args = parser.parse_args()
    action, usable = modes[args.mode]
    if not set(args.projects or []) <= set(usable):
        parser.error(f"{args.mode} works on {', '.join(usable)}")
    return action(args, args.projects or usable)


if __name__ == "__main__":
    measure.exit_with(main)
