"""Prints one line for each loop ID in textual IR, in the order of the code:

    FUNCTION:POSITION line LINE [KEY=VALUE@LINE ...] {LLVM'S PROPERTIES}

An ID with no site gives only the braces. With --listed, prints the module's list of sites instead.
"""

import re
import sys

text = sys.stdin.read()
nodes = dict(re.findall(r"^(![\w.]+) = (?:distinct )?!\{(.*)\}$", text, re.MULTILINE))


def fields(name):
    operands = re.findall(r'!"[^"]*"|[^,\s][^,]*', nodes.get(name, ""))
    return [re.sub(r'^!"|"$|^i\d+ ', "", operand) for operand in operands]


def show_site(site):
    _, _, function, position, _, line, _, settings = site
    keys = [f"{key}={value}@{at}" for key, value, _, _, _, at in map(fields, fields(settings))]
    return f"{function}:{position} line {line} [{' '.join(keys)}] "


def show_properties(names):
    shown = []
    for name, *values in filter(None, map(fields, names)):
        if "followup" in name:
            values = [show_properties(values)]
        if name not in ("uclang.site", "uclang.hint.nounroll", "llvm.loop.mustprogress"):
            shown.append("=".join([name.removeprefix("llvm.loop."), *values]))
    return "{" + " ".join(shown) + "}"


if "--listed" in sys.argv:
    for listed in fields("!uclang.sites"):
        print(show_site(fields(listed)))
else:
    for loop in dict.fromkeys(re.findall(r"!llvm\.loop (!\d+)", text)):
        properties = fields(loop)[1:]
        sites = [each for each in map(fields, properties) if each[:1] == ["uclang.site"]]
        print("".join(map(show_site, sites)) + show_properties(properties))
