"""Prints, for each function of an object or library, how often its code matches a pattern.

usage: tally.py PATTERN FILE
"""

import re
import subprocess
import sys


def functions_in(file, start="[a-z]"):
    """The disassembly of each function whose name starts as the pattern says."""
    symbols = subprocess.check_output(["llvm-nm", "--defined-only", file], text=True)
    names = [name for name in re.findall(r" [Tt] (\w+)$", symbols, re.M) if re.match(start, name)]
    options = ["-r", "--no-show-raw-insn", "--disassemble-symbols=" + ",".join(names)]
    listing = subprocess.check_output(["llvm-objdump", *options, file], text=True)
    return dict(re.findall(r"^[0-9a-f]+ <(\w+)>:\n((?:.+\n)*)", listing, re.M))


if __name__ == "__main__":
    functions = functions_in(sys.argv[2])
    counts = {name: len(re.findall(sys.argv[1], code)) for name, code in functions.items()}
    print(*(f"{name}={count}" for name, count in sorted(counts.items()) if count), ".")
