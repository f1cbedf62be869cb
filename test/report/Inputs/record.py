"""Writes a YAML record of made-up verdicts, so that tests of ranking do not hang on the cost model.

Each line of standard input is: FILE LINE FUNCTION OUTCOME [FIELD=VALUE...]
"""

import shlex
import sys

for line in sys.stdin:
    file, number, function, outcome, *pairs = shlex.split(line)
    fields = {"String": f"verdict on {function}", "By": "llvm", "Position": "1"}
    fields |= {"SourceFunction": function} | dict(pair.split("=", 1) for pair in pairs)
    print("--- !Passed\nPass: uclang-unroll")
    print(f"Name: {outcome}\nDebugLoc: {{ File: {file}, Line: {number}, Column: 3 }}")
    print(f"Function: {function}\nArgs:")
    for key, value in fields.items():
        print(f"  - {key}: '{value}'")
    print("...")
