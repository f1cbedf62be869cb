"""Builds one program from a table of settings, counts copies of each loop's body in its machine
code, and checks that it prints what it does under clang.

usage: rows.py TEST_FILE SCRATCH_DIR [--inlined] [--bitcode] TARGET_FLAG FLAG...

The table is made of the test file's lines that start with `|`. Its head names a source file in this
directory and functions of that file. Each row gets its own copy of the source, and a rule with the
row's settings, where `then` starts a later rule. A cell holds the counts of the source's COUNT
patterns with `/` between them. `A,B` is A on x86-64 and B on AArch64.
A last column may name a flag, or its start, under which the row is only run.

--inlined has each function inlined into a caller with contrary settings.
--bitcode gives uclang clang's unoptimized bitcode, and not the source.
"""

import re
import subprocess
import sys
from pathlib import Path

from tally import functions_in

inputs, test, scratch = Path(__file__).parent, Path(sys.argv[1]), Path(sys.argv[2])
flags = [flag for flag in sys.argv[3:] if flag not in ("--inlined", "--bitcode")]
is_inlined, is_arm = "--inlined" in sys.argv, "aarch64" in flags[0]
table = [line.split("|")[1:] for line in test.read_text().splitlines() if line.startswith("|")]
(source, names, _), *rows = [(first.strip(), cells.split(), last) for first, cells, *last in table]
patterns = re.findall(r"COUNT: (\S+)", (inputs / source).read_text())


def run(*command):
    return subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, check=True).stdout


def write_project():
    code = ["#define LOOP " + ("static inline __attribute__((always_inline))" * is_inlined)]
    rules = ['{ function = "caller_*"; count = 5; vectorize = false; max_copies = 7; }']
    entries = []
    for row, (settings, *_) in enumerate(rows):
        rules += [f'{{ function = "row{row}_*"; {part} }}' for part in settings.split("then")]
        code += [f"#define {name} row{row}_{name}" for name in names]
        code += [f'#include "{inputs / source}"'] + [f"#undef {name}" for name in names]
        entries += [f"{'caller_' * is_inlined}row{row}_{name}" for name in names]
    if is_inlined:
        code += [f"void {each}(int n) {{ {each[len('caller_') :]}(n); }}" for each in entries]
    code.append(f"void (*const entries[])(int) = {{ {', '.join(entries)}, 0 }};")
    (scratch / "rows.c").write_text("\n".join(code) + "\n")
    (scratch / "uclang.cfg").write_text("rules = (\n" + ",\n".join(rules) + "\n);\n")
    return entries


def build():
    common = [flags[0], "-static", "main.o", "-ffp-contract=off"]
    run("clang", flags[0], "-O1", "-c", inputs / "main.c")
    run("clang", *common, "rows.c", "-o", "theirs")
    if "--bitcode" in sys.argv:
        run(
            "clang",
            *flags,
            common[-1],
            "-c",
            "-emit-llvm",
            "-Xclang=-disable-llvm-passes",
            "rows.c",
        )
    given = "rows.bc" if "--bitcode" in sys.argv else "rows.c"
    run("uclang", *flags, *common, "-Wno-pass-failed", given, "-o", "ours")


scratch.mkdir(parents=True, exist_ok=True)
entries = iter(write_project())
build()
code = functions_in(scratch / "ours", r"(caller_)?row\d")
failed = False
for settings, cells, exempt in rows:
    listings = [code[next(entries)] for _ in names]
    if exempt and any(flag.startswith(exempt[0].strip()) for flag in flags):
        continue
    found = ["/".join(str(len(re.findall(each, text))) for each in patterns) for text in listings]
    wanted = [cell.split(",")[-is_arm] for cell in cells]
    if found != wanted:
        print(f"| {settings} | {' '.join(found)}, not {' '.join(wanted)}")
        failed = True
emulator = ["qemu-aarch64"] * is_arm
if run(*emulator, "./ours") != run(*emulator, "./theirs"):
    sys.exit("the program prints something else than under clang")
sys.exit(failed)
