#!/usr/bin/env python3
"""Differential testing: random programs must print the same under uclang as under clang -O0.

A seed decides the program, the policy, the -O level, the target and LTO. A failing case is kept
with a script that repeats it. If clang fails under the same flags, the case is kept as clang's own
fault and counts as skipped, like a csmith program that does not end.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import nests
import policies

BUILD = Path(__file__).resolve().parents[3] / "build"
VERIFY_FLAGS = ["-fverify-intermediate-code", "-Xclang", "-llvm-verify-each"]
SANITIZE_FLAGS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
CSMITH_OPTIONS = "--max-funcs 4 --max-block-depth 4 --max-array-dim 2 --no-argc --no-packed-struct"
AARCH64_FLAG = "--target=aarch64-linux-gnu"
HAS_AVX2 = " avx2 " in Path("/proc/cpuinfo").read_text()

COMPILE_SECONDS = 120
REFERENCE_SECONDS = 1  # only for csmith, some of whose programs never end
RUN_SECONDS = 30


class Failed(Exception):
    """A command failed or did not end."""


def random_flags(random: Random) -> list[str]:
    flags = [random.choice(["-O1", "-O2", "-O2", "-O2", "-O3", "-O3", "-O3", "-Os", "-Oz"])]
    flags += random.choice([[], ["-march=x86-64-v3"] * HAS_AVX2, [AARCH64_FLAG, "-static"]])
    flags += random.choice([[], [], [], [], ["-flto"], ["-flto=thin"]])
    for flag, chance in (("-g", 0.15), ("-fno-unroll-loops", 0.05), ("-Rpass=uclang-unroll", 0.5)):
        flags += [flag] * (random.random() < chance)
    return flags


class Case:
    """One seed's files, and the commands run on them so far."""

    REMARK = "[-Rpass=uclang-unroll]"  # What is counted, to show that uclang had a hand in it.
    FLAGS: Sequence[str] = (
        "-w",
        "-ffp-contract=off",
        "-fuse-ld=lld",
        "-I/usr/include/csmith",
        "case.c",
    )

    def __init__(self, args: argparse.Namespace, seed: int, directory: Path) -> None:
        self.args = args
        self.seed = seed
        self.directory = directory
        self.commands: list[str] = []
        self.remarks = 0

    def run(self, command: list[str], seconds: int) -> str:
        self.commands.append(shlex.join(command))
        try:
            done = subprocess.run(
                command,
                cwd=self.directory,
                capture_output=True,
                errors="replace",
                timeout=seconds,
                stdin=subprocess.DEVNULL,
            )
        except subprocess.TimeoutExpired:
            raise Failed(f"{command[0]} did not end in {seconds} s") from None
        if done.returncode != 0:
            raise Failed(f"{command[0]}: exit status {done.returncode}\n{done.stderr[:2000]}")
        self.remarks += done.stderr.count(self.REMARK)
        return done.stdout

    def output(self, compiler: list[str], flags: list[str], seconds: int = RUN_SECONDS) -> str:
        self.run([*compiler, *flags, *self.FLAGS, "-o", "case"], COMPILE_SECONDS)
        return self.run(["qemu-aarch64"] * (AARCH64_FLAG in flags) + ["./case"], seconds)

    def fault(self, compiler: list[str], flags: list[str], expected: str) -> str:
        """What is wrong with this build, or nothing."""
        try:
            return "" if self.output(compiler, flags) == expected else "wrong output"
        except Failed as failure:
            return str(failure)

    def generate(self, random: Random) -> None:
        if self.args.generator == "csmith":
            source = self.run(
                ["csmith", "-s", str(self.seed), *CSMITH_OPTIONS.split()], RUN_SECONDS
            )
        else:
            source = nests.program(random, pragma_rate=random.choice([0, 0, 0.1, 0.3]))
        (self.directory / "case.c").write_text(source)
        policy = policies.policy_file(random) if random.random() < 0.6 else ""
        (self.directory / "uclang.cfg").write_text(policy)
        self.commands.clear()

    def keep(self, why: str, suffix: str = "") -> None:
        kept = self.args.keep / f"{self.args.generator}-{self.seed}{suffix}"
        shutil.copytree(self.directory, kept, dirs_exist_ok=True)
        (kept / "repeat.sh").write_text("\n".join(['cd "$(dirname "$0")"', *self.commands, ""]))
        print(f"{kept}: {why}", flush=True)

    def judge(self) -> str:
        """Returns "passed", "failed" or "skipped"."""
        random = Random(self.seed)
        flags = random_flags(random)
        self.generate(random)
        csmith = self.args.generator == "csmith"
        clang = [self.args.clang]
        try:
            reference = ["-O0", *SANITIZE_FLAGS * self.args.sanitize]
            expected = self.output(clang, reference, REFERENCE_SECONDS if csmith else RUN_SECONDS)
        except Failed as failure:
            if csmith and "did not end" in str(failure):
                return "skipped"
            self.keep(f"the reference failed: {failure}")
            return "failed"
        fault = self.fault([self.args.uclang, *VERIFY_FLAGS], flags, expected)
        if not fault:
            return "passed"
        clang_too = self.fault(clang, flags, expected)
        self.keep(f"{shlex.join(flags)}: {'clang fails too: ' * bool(clang_too)}{fault}")
        return "skipped" if clang_too else "failed"


def parse_with_shared_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    add = parser.add_argument
    add("--seed", type=int, default=1, help="the first seed")
    add("--count", type=int, default=100, help="how many seeds")
    add("--uclang", default=str(BUILD / "bin/uclang"), help="a name on PATH, or an absolute path")
    add("--clang", default="clang-22")
    add("--keep", type=Path, default=BUILD / "differential", help="where failing cases go")
    args = parser.parse_args()
    for compiler in (args.uclang, args.clang):
        if not os.path.isabs(shutil.which(compiler) or ""):
            parser.error(f"{compiler} is neither on PATH nor an absolute path to a program")
    return args


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--generator", choices=["nests", "csmith"], default="nests")
    add("--jobs", type=int, default=1)
    add("--sanitize", action="store_true", help="check the generator: ASan and UBSan on references")
    return parse_with_shared_options(parser)


def main(kind: type[Case] = Case) -> bool:
    args = parse_arguments()
    os.environ.pop("UCLANG_POLICY", None)

    def tally(seed: int) -> Counter[str]:
        with tempfile.TemporaryDirectory() as directory:
            case = kind(args, seed, Path(directory))
            return Counter({case.judge(): 1, "remarks": case.remarks})

    with ThreadPoolExecutor(args.jobs) as pool:
        total = sum(pool.map(tally, range(args.seed, args.seed + args.count)), Counter[str]())
    print(f"{total['remarks']} unrolling remarks, from the half of the builds that ask for them")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return total["passed"] > 0 and total["failed"] == 0


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
