"""Puts each rule of a report into the policy, rebuilds, and checks which loops changed."""

import json
import subprocess
import sys
from pathlib import Path

project = Path(sys.argv[1], "project").resolve()
build, policy = project / "build", project / "uclang.cfg"
build.mkdir()

# Each holds the same function, so only `file` tells them apart, and some match others as globs.
headers = ["a.h", "sub/a.h", "*.h", "?.h", "[a].h", "\\a.h", "!a/#b c.h", 'it\'s "é"\\n.h', "a\t.h"]
with open(project / "names.cpp", "a") as source:
    for number, name in enumerate(headers):
        print(f"#line 1 {json.dumps(f'../{name}', ensure_ascii=False)}", file=source)
        print(f"void same(char (&)[{number + 1}]) {{ LOOP }}", file=source)


def loops_under(rule):
    policy.write_text(f"rules = ( {rule} );\n")
    flags = ["-O2", "-Werror", "-fsave-optimization-record", "-c", "../names.cpp"]
    subprocess.run(["uclang++", *flags], cwd=build, check=True)
    report = subprocess.check_output(["uclang-report", "--json", "build"], cwd=project)
    return json.loads(report)["loops"]


before = loops_under("")
assert {loop["file"] for loop in before} >= set(headers)
for loop in before:
    print(loop["rule"])
    assert loop["policy"] == "uclang.cfg"
    after = loops_under(loop["rule"])
    pairs = zip(before, after, strict=True)
    changed = [old for old, new in pairs if old["verdicts"] != new["verdicts"]]
    assert changed == [loop], (loop, changed)
print(f"checked {len(before)} rules")
