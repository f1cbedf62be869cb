"""Writes a YAML record of made-up verdicts, so that tests of ranking do not hang on the cost model.

Each line of standard input is: FILE LINE FUNCTION OUTCOME [FIELD=VALUE...]
The field Type stands for the remark's type, and an empty field is left out.
"""

import shlex
import sys

for line in sys.stdin:
    file, number, function, outcome, *pairs = shlex.split(line)
    fields = {"String": f"verdict on {function}", "By": "llvm", "Position": "1"}
    fields |= {"SourceFunction": function} | dict(pair.split("=", 1) for pair in pairs)
    print(f"--- !{fields.pop('Type', 'Passed')}\nPass: uclang-unroll")
    print(f"Name: {outcome}\nDebugLoc: {{ File: {file}, Line: {number}, Column: 3 }}")
    print(f"Function: {function}\nArgs:")
    for key, value in fields.items():
        if value:
            print(f"  - {key}: '{value}'")
    print("...")
