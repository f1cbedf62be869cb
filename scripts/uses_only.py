#!/usr/bin/env python3
"""Runs a command, and fails if it uses more than Debian's base and one group of packages.txt.

usage: scripts/uses_only.py GROUP COMMAND...

strace lists the files that the command opens or runs, and dpkg knows their packages. So the check
holds on a machine that has much else installed.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DPKG_INFO = Path("/var/lib/dpkg/info")
# Programs look into these whenever they are there, and do without them otherwise. clang reads
# the versions of CUDA and HIP from the last two.
OPTIONAL = re.compile(
    r"/(locale|gconv|bfd-plugins|__pycache__)/|/(LLVMgold\.so|cuda\.h|\.hipVersion)$"
)
FIELDS = (
    "${db:Status-Status}\t${Package}\t${Essential}\t${Priority}\t${Provides}\t"
    "${Pre-Depends},${Depends}\n"
)


def packages_in(group: str) -> list[str]:
    text = (ROOT / "scripts/packages.txt").read_text()
    lines = (line.split() for line in text.replace("@", os.getenv("LLVM_MAJOR", "22")).splitlines())
    return [package for words in lines if words[:1] == [group] for package in words[1:]]


def names(relations: str) -> list[str]:
    """The packages in "a (>= 1), b:any" or "a | b", without versions and architectures."""
    return re.findall(r"(?:^|[,|])\s*([a-z0-9][a-z0-9+.-]*)", relations)


def with_dependencies(wanted: list[str]) -> set[str]:
    """What Debian's base and these packages bring with them, without any that are recommended."""
    providers: dict[str, list[str]] = defaultdict(list)
    needs: dict[str, list[list[str]]] = {}
    pending = [[package] for package in wanted]
    listing = subprocess.check_output(["dpkg-query", "-Wf", FIELDS], text=True)
    for line in listing.splitlines():
        status, package, essential, priority, provides, depends = line.split("\t")
        if status != "installed":
            continue
        providers[package].insert(0, package)
        for virtual in names(provides):
            providers[virtual].append(package)
        needs[package] = [names(alternatives) for alternatives in depends.split(",")]
        if essential == "yes" or priority == "required":
            pending.append([package])
    found: set[str] = set()
    for alternatives in pending:  # It grows meanwhile.
        choices = [package for name in alternatives for package in providers[name]]
        if choices and found.isdisjoint(choices):
            found.add(choices[0])
            pending += needs[choices[0]]
    return found


def in_real_directory(path: str) -> str:
    """dpkg lists /lib/a for /usr/lib/a."""
    return os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))


def owners_of(paths: set[str]) -> dict[str, str]:
    last_parts = {os.path.basename(path) for path in paths}
    return {
        in_real_directory(path): listing.stem.partition(":")[0]
        for listing in DPKG_INFO.glob("*.list")
        for path in listing.read_text(errors="replace").splitlines()
        if os.path.basename(path) in last_parts
    }


def links_from(path: str) -> Iterator[str]:
    """The path, and each that it leads to. The links may belong to other packages than the file."""
    yield (path := in_real_directory(path))
    if os.path.islink(path):
        yield from links_from(os.path.join(os.path.dirname(path), os.readlink(path)))


def files_used_by(command: list[str]) -> set[str]:
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        trace = ["strace", "-f", "--seccomp-bpf", "-qq", "-z", "-e", "execve,?open,openat"]
        status = subprocess.call([*trace, "-o", log.name, *command])
        if status != 0:
            sys.exit(f"error: {command[0]} failed with status {status}")
        opened = set(re.findall(r'^[^"]*"(/[^"]*)"', log.read(), re.MULTILINE))
    if not opened:
        sys.exit("error: strace saw no file being opened")
    own = (str(ROOT) + "/", os.path.realpath(os.getenv("BUILD_DIR", ROOT)) + "/")
    return {
        link
        for path in opened
        if os.path.isfile(path) and not OPTIONAL.search(path)
        for link in links_from(path)
        if link.startswith(("/usr/", "/opt/")) and not link.startswith(own)
    }


def main() -> None:
    if len(sys.argv) < 3 or not packages_in(sys.argv[1]):
        sys.exit("usage: scripts/uses_only.py GROUP COMMAND...")
    group, *command = sys.argv[1:]
    used = files_used_by(command)
    allowed, owners = with_dependencies(packages_in(group)), owners_of(used)
    # The links of update-alternatives belong to no package.
    beyond = {
        owners.get(path, "no package"): path
        for path in sorted(used)
        if owners.get(path) not in allowed and (path in owners or not os.path.islink(path))
    }
    for package, path in sorted(beyond.items()):
        print(f"error: {path} comes from {package}, beyond the group '{group}'", file=sys.stderr)
    sys.exit(1 if beyond else 0)


if __name__ == "__main__":
    main()
