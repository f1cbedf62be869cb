"""Compiles a kernel and links it with the harness, keeping what need not be built again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import debian
from measure import AARCH64_FLAG, ROOT, BenchError, digest, run, text_bytes, version

KERNELS = ROOT / "bench/kernels"
EVERYDAY = ROOT / "bench/everyday"
AARCH64 = "aarch64"
# The set `reference` drives third-party code: these Debian sources, and their header directories.
REFERENCE_HEADERS = {"libtomcrypt": "src/headers", "libgsm": "inc"}


@dataclass(frozen=True)
class Binary:
    """A linked kernel. Compilers that produce the same object share one executable."""

    executable: Path
    text_bytes: int
    compile_seconds: float


def target_flag(march: str) -> str:
    return AARCH64_FLAG if march == AARCH64 else f"-march={march}"


def include_flags(work: Path, source: Path) -> list[str]:
    if source.parent.name != "reference":
        return []
    folders = (debian.fetch(work, package) / path for package, path in REFERENCE_HEADERS.items())
    return [*(f"-I{folder}" for folder in folders), "-I/usr/include/stb"]


class Builder:
    """Files are named after a digest of what they were made from, so none can be stale."""

    def __init__(self, directory: Path, clang: str) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self.directory = directory
        self.clang = clang
        self.harness_digest = digest(
            version(clang), *(path.read_bytes() for path in sorted(KERNELS.glob("*.[ch]")))
        )

    def compile(self, command: Sequence[str], source: Path, march: str) -> Binary:
        record = self._record(command, source, march)
        obj = record.with_suffix(".o")
        seconds = run(
            [*command, target_flag(march), "-I", KERNELS, "-c", source, "-o", obj]
        ).seconds
        executable = self._link(obj, source.stem, march)
        record.write_text(json.dumps([executable.name, text_bytes([obj]), seconds]))
        return self.load(command, source, march)

    def load(self, command: Sequence[str], source: Path, march: str) -> Binary:
        """What the last compile() with these arguments made."""
        record = self._record(command, source, march)
        if not record.exists():
            raise BenchError(f"{source.name} is not built for {march}: run with --build-only first")
        name, size, seconds = json.loads(record.read_text())
        return Binary(self.directory / name, size, seconds)

    def load_or_compile(self, command: Sequence[str], source: Path, march: str) -> Binary:
        built = self._record(command, source, march).exists()
        return (self.load if built else self.compile)(command, source, march)

    def _record(self, command: Sequence[str], source: Path, march: str) -> Path:
        key = digest(version(command[0]), command, march, source.read_bytes(), self.harness_digest)
        return self.directory / f"{source.stem}-{key}.json"

    def _link(self, obj: Path, name: str, march: str) -> Path:
        cross = [AARCH64_FLAG, "-static"] if march == AARCH64 else []
        harness = self.directory / f"harness-{digest(self.harness_digest, cross)}.o"
        if not harness.exists():
            run([self.clang, *cross, "-O2", "-c", KERNELS / "harness.c", "-o", harness])
        executable = self.directory / f"{name}-{digest(obj.read_bytes(), harness.name)}"
        if not executable.exists():
            run([self.clang, *cross, obj, harness, "-lm", "-o", executable])
        return executable
