"""Reads uclang's verdicts from what a compile printed."""

import os
import re
from typing import NamedTuple

FLAGS = ("-Rpass=uclang", "-Rpass-missed=uclang", "-fno-caret-diagnostics")
REMARK = re.compile(r"^(.+?):(\d+):(\d+): remark: (.*) \[-Rpass(?:-missed)?=uclang[^]]*\]$", re.M)


class Place(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


def verdicts(output: str) -> dict[Place, list[str]]:
    """The loops of one macro share a place, as do a loop and the remark on its nest."""
    found: dict[Place, list[str]] = {}
    for file, line, column, text in REMARK.findall(output):
        found.setdefault(Place(os.path.normpath(file), int(line), int(column)), []).append(text)
    return found


def outcome(verdict: str) -> str:
    """What happened to the loop, without reasons, estimates or who decided."""
    fates = re.split(r"\[\d+ of \d+ copies[^]]*\]", verdict)
    heads = (re.split(r"[:;(]|, as ", fate.strip(" ;"))[0].strip() for fate in fates)
    return " / ".join(sorted(set(filter(None, heads))))
