"""Applies each remedy that uclang suggests for a file, and checks that the loop is then unrolled.

usage: remedies.py SCRATCH_DIR DEFAULTS COMPILER ARGUMENT...

DEFAULTS is the body of the policy's `defaults`. The remedies are first tried all at once, which is
quick, and those that seem to fail are then tried alone.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

scratch, defaults, command = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
VERDICT = re.compile(r"^(.*):(\d+):(\d+): remark: (.*) \[-Rpass", re.MULTILINE)
REMEDY = re.compile(r"; (\w+ = \S+)( with override_pragmas = true)? would (?:allow|force) it")
OUTCOME = re.compile(r"(?<!not )unrolled (?:completely|by \d+)|peeled|vectorized")


def verdicts(rules):
    policy = scratch / "remedies.cfg"
    policy.write_text(f"defaults = {{ {defaults} }};\nrules = ({', '.join(rules)});\n")
    flags = ["-Rpass=uclang", "-Rpass-missed=uclang", "-Wno-pass-failed", "-c", "-emit-llvm"]
    output = ["-o", scratch / "remedies.bc", f"--unroll-policy={policy}"]
    run = subprocess.run(command + flags + output, capture_output=True, text=True, check=True)
    return {tuple(found[:3]): found[3] for found in VERDICT.findall(run.stderr)}


def rule_for(place, text):
    setting, override = REMEDY.search(text).groups()
    return f"{{ line = {place[1]}; {setting}; {'override_pragmas = true;' if override else ''} }}"


def has_worked(before, after):
    if before.startswith("not unrolled"):
        return re.match(r"unrolled|vectorized|interleaved", after)
    if "copies, " in before:
        return Counter(OUTCOME.findall(after)) != Counter(OUTCOME.findall(before))
    if "not unrolled completely" in before:
        return re.search(r"(?<!not )unrolled completely", after)
    return OUTCOME.findall(after) != OUTCOME.findall(before)


scratch.mkdir(parents=True, exist_ok=True)
before = verdicts([])
rules = {place: rule_for(place, text) for place, text in before.items() if REMEDY.search(text)}
together = verdicts(rules.values())
failed = 0
for place, rule in rules.items():
    if not has_worked(before[place], together[place]):
        after = verdicts([rule])[place]
        if not has_worked(before[place], after):
            failed += 1
            print(f"{':'.join(place)}: {before[place]}\n  then: {after}")
print(f"{len(rules) - failed} of {len(rules)} remedies work")
# Without limits of the user's, only an estimate or a pragma is a ground to suggest anything.
grounds = re.compile(r"estimated|pragma")
groundless = [] if defaults else [p for p in rules if not grounds.search(before[p])]
for place in groundless:
    print(f"{':'.join(place)}: has no estimate: {before[place]}")
sys.exit(failed > 0 or bool(groundless) or not (rules if defaults else before))
