"""Checks the report on many cut and corrupted copies of each record that is named."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path


def report(copies, suffix):
    with tempfile.TemporaryDirectory() as directory:
        for number, copy in enumerate(copies):
            Path(directory, f"{number}.opt{suffix}").write_bytes(copy)
        run = subprocess.run(["uclang-report", "--json", directory], capture_output=True)
    assert run.returncode in (0, 1), run
    result = json.loads(run.stdout)
    assert result["record_files"] == len(copies)
    assert run.returncode == bool(result["faults"])
    return result


def verdicts(result):
    return {
        json.dumps([loop["line"], verdict | {"translation_units": 0}])
        for loop in result["loops"]
        for verdict in loop["verdicts"]
    }


def corrupt(whole, generator):
    copy = bytearray(whole)
    for _ in range(generator.randint(1, 4)):
        copy[generator.randrange(len(copy))] = generator.choice(
            [generator.randrange(256), *b"\0\n'\"{[:|"]
        )
    return copy


for path in map(Path, sys.argv[1:]):
    whole = path.read_bytes()
    truth = verdicts(report([whole], path.suffix))
    assert truth

    # A bitstream ends in padding, and YAML that stops between two remarks is a whole record.
    cuts = [whole[:size] for size in range(1, len(whole) - 3, 7)]
    cuts = [cut for cut in cuts if not cut.endswith((b"\n...", b"\n...\n"))]
    result = report([*cuts, whole], path.suffix)
    assert verdicts(result) == truth, "a remark that was cut short was believed"
    assert len(result["faults"]) == len(cuts), (len(result["faults"]), len(cuts))

    generator = random.Random(1)
    result = report([whole, *(corrupt(whole, generator) for _ in range(1000))], path.suffix)
    assert result["faults"]
    assert {loop["line"] for loop in result["loops"]} >= {json.loads(each)[0] for each in truth}
