"""Prints a line for each loop of the JSON report on standard input."""

import json
import sys

report = json.load(sys.stdin)
for loop in report["loops"]:
    fates = (f"{each['outcome']} in {each['translation_units']}" for each in loop["verdicts"])
    print(f"{loop['file']}:{loop['line']} {loop['function']} {loop['position']}:", ", ".join(fates))
print(f"{report['record_files']} files, {report['hidden_loops']} hidden")
