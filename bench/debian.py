"""Fetches Debian source packages from the mirrors that this machine already uses.

apt runs on a private source list and state, so this needs no root and changes nothing in /etc.
"""

import tempfile
from pathlib import Path

from measure import BenchError, run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def private_apt(state: Path) -> list[str]:
    """An apt-get command line that knows Debian's source packages."""
    command = ["apt-get", "-qq"]
    for option, path in {
        "Dir::Etc::SourceList": "sources.list",
        "Dir::Etc::SourceParts": "sources.list.d",
        "Dir::State::Lists": "lists",
        "Dir::Cache": "cache",
    }.items():
        command += ["-o", f"{option}={state / path}"]
    if not any(state.glob("lists/*Sources*")):
        line = f"deb-src [signed-by={KEYRING}] $(REPO_URI) $(RELEASE) main"
        found = run(["apt-get", "indextargets", "--format", line, "Origin: Debian"]).output
        if not found:
            raise BenchError("apt knows no Debian mirror: run apt-get update first")
        for directory in ("sources.list.d", "lists/partial", "cache"):
            (state / directory).mkdir(parents=True, exist_ok=True)
        (state / "sources.list").write_text("\n".join(sorted(set(found.splitlines()))) + "\n")
        run([*command, "update"])
    return command


def fetch(work: Path, package: str) -> Path:
    """A package's source without Debian's patches, fetched on first use. Do not write to it."""
    tree = work.resolve() / "sources" / package
    if not tree.exists():
        tree.parent.mkdir(parents=True, exist_ok=True)
        apt = private_apt(work.resolve() / "apt")
        with tempfile.TemporaryDirectory(dir=tree.parent) as name:
            scratch = Path(name)
            run([*apt, "source", "--only-source", "--download-only", package], cwd=scratch)
            unpack = ["dpkg-source", "--no-check", "--skip-patches", "-x"]  # apt has checked
            run([*unpack, *scratch.glob("*.dsc"), scratch / "tree"])
            (scratch / "tree").rename(tree)
    return tree
