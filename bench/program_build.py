"""Builds a catalog's program with several compilers, and keeps what need not be built again.

A program is configured once, in a private copy of its source. Each compiler's build has a folder
there that is named after a digest of the compiler and its flags, so none can be stale.
"""

import argparse
import contextlib
import functools
import itertools
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import measure
import remarks
from catalog import PROJECTS, WORKLOADS
from measure import Finished, digest, llvm_tool, run, version
from projects import bash, find_sources, unpack
from yardstick_catalog import HELD_OUT, YARDSTICK

RUNNABLE = YARDSTICK | {name: each for name, each in PROJECTS.items() if each.workload}


def add_program_options(parser: argparse.ArgumentParser) -> None:
    measure.add_compiler_options(parser, timed=False)
    add = parser.add_argument
    add(
        "--programs", nargs="*", choices=RUNNABLE, help="default: the yardstick's, but the held out"
    )
    add("--held-out", action="store_true", help=f"also {', '.join(HELD_OUT)}")
    add("-O", dest="level", choices=list("123sz"), default="2", help="default: 2")
    add("--march", default="x86-64-v3", help="default: x86-64-v3")


def chosen_programs(args: argparse.Namespace) -> list[str]:
    usual = [name for name in YARDSTICK if name not in HELD_OUT]
    names = usual if args.programs is None else args.programs
    return list(dict.fromkeys([*names, *(HELD_OUT if args.held_out else ())]))


def target_flags(args: argparse.Namespace) -> list[str]:
    return [f"-O{args.level}", f"-march={args.march}"]


@functools.cache
def fingerprint(compiler: str) -> str:
    """Changes with the compiler. uclang's version does not, so its files count too."""
    path = Path(shutil.which(compiler) or compiler).resolve()
    plugins = sorted(path.parent.parent.glob("lib/uclang/*.so")) if "uclang" in path.name else []
    return digest(version(compiler), *(each.read_bytes() for each in [path, *plugins]))


def programs_to_time(executables: Mapping[str, Path]) -> dict[str, Path]:
    """Equal programs get one path. A copy of clang's is added, whose times show the noise."""
    first: dict[bytes, Path] = {}
    stand_ins = {
        name: first.setdefault(path.read_bytes(), path) for name, path in executables.items()
    }
    stand_ins["clang's copy"] = shutil.copy(
        stand_ins["clang"], stand_ins["clang"].with_name("copy")
    )
    return stand_ins


@dataclass(frozen=True)
class Build:
    """One compiler's objects, what each took to compile and printed, and the linked program."""

    directory: Path

    @property
    def executable(self) -> Path:
        return self.directory / "program"

    def object(self, source: str) -> Path:
        return self.directory / f"{source.replace('/', '-')}.o"

    def record(self, results: Mapping[str, Finished]) -> None:
        files = {source: [each.seconds, each.output] for source, each in results.items()}
        (self.directory / "files.json").write_text(json.dumps(files))

    def is_complete(self) -> bool:
        return (self.directory / "files.json").exists()

    def results(self) -> dict[str, Finished]:
        files = json.loads((self.directory / "files.json").read_text())
        return {source: Finished(output, seconds) for source, (seconds, output) in files.items()}

    def objects(self) -> list[Path]:
        return [self.object(source) for source in self.results()]


class Program:
    """A configured source tree. Its driver is always clang's code, and counts in no figure."""

    def __init__(self, name: str, work: Path, clang: str) -> None:
        self.name, self.clang = name, clang
        self.project = project = RUNNABLE[name]
        flags = [*project.flags, *project.file_flags]
        recipe = digest(project.sources, project.exclude, tuple(flags), project.generate)
        self.tree = work / "programs" / f"{name}-{recipe}"
        listing = self.tree / "linked-sources.txt"
        if not listing.exists():
            unpack(project, work, self.tree)
            bash(project.generate, self.tree)
            listing.write_text("\n".join(self._linked_sources()))
        self.sources = listing.read_text().splitlines()

    def compile_command(self, compiler: Sequence[str], source: str | Path) -> list[str]:
        own = [flag for glob, flag in self.project.file_flags if Path(source).match(glob)]
        return [*compiler, "-w", *self.project.flags, *own, "-c", str(source)]

    def link_command(self, objects: Sequence[str | Path], output: Path) -> list[str]:
        words = [*self._driver(), *objects, *self.project.libraries, "-lm", "-o", output]
        # Without PIE, a sample's address is the one in the file.
        return [self.clang, "-fuse-ld=lld", "-no-pie", *map(str, words)]

    def build(
        self, compilers: Mapping[str, Sequence[str]], again: Sequence[str] = (), rounds: int = 1
    ) -> dict[str, Build]:
        """Compiles what is missing or named in `again`. The compilers take turns on each file."""
        builds = {name: self._build_of(command) for name, command in compilers.items()}
        due = [name for name in builds if name in again or not builds[name].is_complete()]
        runs: dict[tuple[str, str], list[Finished]] = {}
        for source, _, name in itertools.product(self.sources, range(rounds), due):
            command = self.compile_command(compilers[name], source)
            finished = self.compile([*command, "-o", str(builds[name].object(source))])
            runs.setdefault((name, source), []).append(finished)
        for name in due:
            best = {s: min(runs[name, s], key=lambda each: each.seconds) for s in self.sources}
            builds[name].record(best)
        for name, build in builds.items():
            runtime = [flag for flag in compilers[name] if flag == "-fprofile-generate"]
            run([*self.link_command(build.objects(), build.executable), *runtime])
        return builds

    def annotated(self, uclang: Sequence[str]) -> Build:
        """uclang's build with line tables and verdicts, which take time but change no code."""
        return self.build({"uclang": [*uclang, "-gline-tables-only", *remarks.FLAGS]})["uclang"]

    def run(self, executable: Path, inputs: Path, **env: str) -> Finished:
        return bash(self.project.workload, self.tree, **self.variables(executable, inputs), **env)

    @staticmethod
    def variables(executable: Path, inputs: Path) -> dict[str, str]:
        """What a workload's script finds in its environment."""
        paths = {"PROGRAM": executable, "INPUTS": inputs, "CORPUS": inputs / "corpus.txt"}
        return {name: str(path) for name, path in {**paths, "WORKLOADS": WORKLOADS}.items()}

    def profile(self, clang: Sequence[str], inputs: Path) -> Path:
        """The profile of the workload on these inputs, for -fprofile-use."""
        build = self.build({"counting": [*clang, "-fprofile-generate"]})["counting"]
        key = digest(build.executable.read_bytes(), inputs)
        profile = build.directory / f"{key}.profdata"
        if not profile.exists():
            with tempfile.TemporaryDirectory() as raw:
                self.run(build.executable, inputs, LLVM_PROFILE_FILE=f"{raw}/%m.profraw")
                run([llvm_tool(self.clang, "llvm-profdata"), "merge", raw, "-o", profile])
        return profile

    def compile(self, command: Sequence[str]) -> Finished:
        return run(command, self.tree, {"UCLANG_POLICY": "none"})

    def _build_of(self, compiler: Sequence[str]) -> Build:
        directory = self.tree / "builds" / digest(fingerprint(compiler[0]), list(compiler[1:]))
        directory.mkdir(parents=True, exist_ok=True)
        return Build(directory)

    def _driver(self) -> list[Path]:
        if self.name not in YARDSTICK:
            return []
        objects = []
        for source in (WORKLOADS / "workload.c", WORKLOADS / f"drivers/{self.name}.c"):
            key = digest(source.read_bytes(), (WORKLOADS / "workload.h").read_bytes())
            objects.append(self.tree / f"driver-{key}.o")
            if not objects[-1].exists():
                command = self.compile_command([self.clang, "-O2", f"-I{WORKLOADS}"], source)
                self.compile([*command, "-std=gnu17", "-o", str(objects[-1])])
        return objects

    def _linked_sources(self) -> list[str]:
        """Those whose objects the linker takes out of a library of them all."""
        sources = list(map(str, find_sources(self.project, self.tree)))
        with tempfile.TemporaryDirectory() as name:
            build = Build(Path(name))
            objects = {str(build.object(source)): source for source in sources}
            for path, source in objects.items():
                self.compile([*self.compile_command([self.clang], source), "-o", path])
            library = ["-Wl,--start-lib", *objects, "-Wl,--end-lib", "-Wl,--trace"]
            taken = run(self.link_command(library, build.executable)).output.splitlines()
        return [source for path, source in objects.items() if path in taken]


@contextlib.contextmanager
def open_program(args: argparse.Namespace, name: str) -> Iterator[Program]:
    work = args.work.resolve()
    with measure.locked(work / "programs" / name):
        yield Program(name, work, args.clang)
