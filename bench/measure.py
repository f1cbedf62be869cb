"""What every benchmark needs: running a command, what it cost, and fair timing on a noisy host."""

import argparse
import contextlib
import fcntl
import functools
import hashlib
import os
import platform
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
AARCH64_FLAG = "--target=aarch64-linux-gnu"

Command = Sequence[str | Path]
Key = TypeVar("Key")
Time = TypeVar("Time")


class BenchError(Exception):
    """A failure to report to the user without a traceback."""


@dataclass(frozen=True)
class Finished:
    """A command's output, and the CPU time of it and its children."""

    output: str
    seconds: float


def run(
    command: Command, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> Finished:
    """Runs a command to its end. `env` is laid over the environment. Failure is a BenchError."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode != 0:
        words = shlex.join(map(str, command))
        raise BenchError(f"{words}: exit status {process.returncode}\n{output[-3000:]}")
    return Finished(output, usage.ru_utime + usage.ru_stime)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Runs that share a work folder wait for each other here."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def llvm_tool(clang: str, name: str) -> str:
    """The path of an LLVM program of the same version as `clang`."""
    return run([clang, f"-print-prog-name={name}"]).output.strip()


def text_bytes(objects: Sequence[Path]) -> int:
    """The size of the machine code in these objects, without their constants."""
    rows = (line.split() for line in run(["size", "-A", *objects]).output.splitlines())
    return sum(int(row[1]) for row in rows if row and row[0].startswith(".text"))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def take_turns(timers: Mapping[Key, Callable[[], Time]], rounds: int) -> dict[Key, list[Time]]:
    """Each timer's results. They take turns on one core, so that all meet the same noise."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    samples: dict[Key, list[Time]] = {key: [] for key in timers}
    order = list(timers)
    try:
        for _ in range(rounds):
            for key in order:
                samples[key].append(timers[key]())
            order.reverse()
    finally:
        os.sched_setaffinity(0, cores)
    return samples


def best_of_rounds(timers: Mapping[Key, Callable[[], float]], rounds: int) -> dict[Key, float]:
    return {key: min(values) for key, values in take_turns(timers, rounds).items()}


def median_speedup(baseline: Sequence[float], other: Sequence[float]) -> float:
    """The median ratio of times that were taken in the same round."""
    return statistics.median(a / b for a, b in zip(baseline, other, strict=True))


def processor_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


@functools.cache
def version(compiler: str) -> str:
    return run([compiler, "--version"]).output.splitlines()[0]


def method(args: argparse.Namespace, *peers: str, statistic: str = "best") -> list[str]:
    """What a reader of the figures needs to know about how they were taken."""
    versions = map(version, (args.clang, *peers))
    return [processor_name(), *versions, f"{statistic} of {args.rounds} interleaved rounds"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def program(text: str) -> str:
    """A program's name or path, in a form that survives a change of directory."""
    return os.path.abspath(text) if os.sep in text else text


def uclang_program(text: str) -> str:
    """Also takes the directory that uclang was built or installed in."""
    return os.path.abspath(f"{text}/bin/uclang") if os.path.isdir(text) else program(text)


def add_compiler_options(parser: argparse.ArgumentParser, timed: bool = True) -> None:
    add = parser.add_argument
    default = str(ROOT / "build/bin/uclang")
    add("--uclang", type=uclang_program, default=default, help="compiler to judge, or its build")
    add("--clang", type=program, default="clang-22", help="the clang that it wraps")
    add("--work", type=Path, default=ROOT / "build/bench", help="where downloads and builds go")
    if timed:
        add("--rounds", type=positive, default=5, help="timing rounds; default: %(default)s")


def add_common_options(parser: argparse.ArgumentParser) -> None:
    add_compiler_options(parser)
    parser.add_argument("--json", type=Path, help="also write the results here, for report.py")
    phase = parser.add_mutually_exclusive_group().add_argument
    phase("--build-only", action="store_true", help="stop before timing")
    phase("--time-only", action="store_true", help="time what --build-only left")


def parse_with_peers(parser: argparse.ArgumentParser, peers: Sequence[str]) -> argparse.Namespace:
    """Parses the command line, with options that choose among `peers`. One of them is gcc."""
    parser.add_argument("--peers", nargs="*", choices=peers, help="besides clang; default: all")
    parser.add_argument("--gcc", type=program, help="a GCC for this host to compare with")
    args = parser.parse_args()
    if args.peers is None:
        args.peers = [peer for peer in peers if peer != "gcc" or args.gcc]
    if "gcc" in args.peers and not args.gcc:
        parser.error("the peer gcc needs --gcc PATH")
    return args


def exit_with(main: Callable[[], bool]) -> None:
    """Runs a script's main function, which returns whether all went well."""
    try:
        sys.exit(0 if main() else 1)
    except (BenchError, OSError) as error:
        sys.exit(f"error: {error}")
