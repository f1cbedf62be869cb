#!/usr/bin/env python3
"""Checks uclang on real projects, fetched as Debian source packages.

check      each project's own build and tests, under the default and an aggressive policy
identical  lists objects that differ from clang's under `heuristic = false`, for both targets
"""

import argparse
import itertools
import shutil
from pathlib import Path

import debian
import measure
from catalog import PROJECTS, WORKLOADS, Project
from measure import AARCH64_FLAG, ROOT, BenchError, Finished, run

POLICIES = {"default": "none", "aggressive": str(ROOT / "bench/aggressive.cfg")}
TARGETS = {"x86_64": "--target=x86_64-linux-gnu", "aarch64": AARCH64_FLAG}
CORPUS_PACKAGES = ("zlib", "lua5.4", "bzip2", "lz4")


def bash(script: str, cwd: Path, **env: str) -> Finished:
    return run(["bash", "-eo", "pipefail", "-c", script], cwd, {"WORKLOADS": str(WORKLOADS), **env})


def unpack(project: Project, work: Path, tree: Path) -> None:
    """Replaces `tree` with a copy of the project's source."""
    if tree.exists():
        shutil.rmtree(tree)
    origin = debian.fetch(work, project.package) if project.package else WORKLOADS
    shutil.copytree(origin, tree, symlinks=True)


def find_sources(project: Project, tree: Path) -> list[Path]:
    found = (path.relative_to(tree) for glob in project.sources for path in tree.glob(glob))
    return sorted(path for path in found if not any(map(path.match, project.exclude)))


class Checkout:
    """A private copy of one project, for one mode."""

    def __init__(self, args: argparse.Namespace, name: str) -> None:
        self.args = args
        self.project = PROJECTS[name]
        self.compilers = {"uclang": args.uclang, "clang": args.clang}
        self.tree: Path = args.work.resolve() / args.mode / f"{name}-O{args.level}"

    def sources(self) -> list[Path]:
        unpack(self.project, self.args.work, self.tree)
        bash(self.project.generate, self.tree)
        return find_sources(self.project, self.tree)

    def stock_object(self, compiler: str, source: Path, target: str) -> bytes:
        """The object under `heuristic = false`."""
        options = [f"-O{self.args.level}", "-w", *self.project.flags, TARGETS[target]]
        output = self.tree / source.with_suffix(f".{compiler}.o")
        policy = {"UCLANG_POLICY": str(ROOT / "bench/stock.cfg")}
        run([self.compilers[compiler], *options, "-c", source, "-o", output], self.tree, policy)
        return output.read_bytes()


def write_corpus(work: Path) -> Path:
    trees = (debian.fetch(work, package) for package in CORPUS_PACKAGES)
    files = sorted(path for tree in trees for path in tree.rglob("*.[ch]"))
    corpus = work.resolve() / "corpus.txt"
    corpus.write_bytes(b"".join(path.read_bytes() for path in files))
    return corpus


def check(args: argparse.Namespace, names: list[str]) -> bool:
    head, clang, tail = args.uclang.rpartition("clang")
    env = {"CC": args.uclang, "CXX": f"{head}{clang}++{tail}", "OPT": f"-O{args.level}"}
    passed = True
    for name, policy in itertools.product(names, args.policies):
        checkout = Checkout(args, name)
        checkout.tree = checkout.tree.with_name(f"{checkout.tree.name}-{policy}")
        unpack(checkout.project, args.work, checkout.tree)
        script = f"exec >check.log 2>&1; {checkout.project.check}"
        try:
            bash(script, checkout.tree, UCLANG_POLICY=POLICIES[policy], **env)
            print(f"PASS {name}, {policy} policy", flush=True)
        except BenchError:
            print(f"FAIL {name}, {policy} policy: see {checkout.tree / 'check.log'}", flush=True)
            passed = False
    return passed


def identical(args: argparse.Namespace, names: list[str]) -> bool:
    same = different = 0
    for name in names:
        checkout = Checkout(args, name)
        for source, target in itertools.product(checkout.sources(), args.targets):
            objects = {checkout.stock_object(each, source, target) for each in checkout.compilers}
            if len(objects) == 1:
                same += 1
            else:
                different += 1
                print(f"DIFFERS {checkout.tree / source}, {target}", flush=True)
    print(f"{same} objects identical, {different} different")
    return same > 0 and different == 0


def main() -> bool:
    modes = {
        "check": (check, [name for name in PROJECTS if PROJECTS[name].check]),
        "identical": (identical, list(PROJECTS)),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("mode", choices=modes)
    measure.add_compiler_options(parser, timed=False)
    add("--projects", nargs="+", choices=PROJECTS, help="default: all that the mode can use")
    add("-O", dest="level", choices=list("123sz"), default="3", help="default: 3")
    add("--policies", nargs="+", choices=POLICIES, default=list(POLICIES), help="for check")
    add("--targets", nargs="+", choices=TARGETS, default=list(TARGETS), help="for identical")
    args = parser.parse_args()
    action, usable = modes[args.mode]
    if not set(args.projects or []) <= set(usable):
        parser.error(f"{args.mode} works on {', '.join(usable)}")
    return action(args, args.projects or usable)


if __name__ == "__main__":
    measure.exit_with(main)
