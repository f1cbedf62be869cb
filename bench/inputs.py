"""Makes the files that the yardstick's workloads read. Sets of different numbers differ."""

import tempfile
from pathlib import Path

from catalog import WORKLOADS
from measure import digest, locked, run
from projects import write_corpus

# The size is that of workload.h. One thread, so that the stream is always the same.
ENCODE_AV1 = """aomenc --quiet --i420 --width=640 --height=352 --threads=1 --passes=1 --cpu-used=4
    --end-usage=q --cq-level=28 --obu -o video.obu video.yuv"""


def directory(work: Path, clang: str, number: int) -> Path:
    """A set of inputs, made on first use."""
    sources = [WORKLOADS / "generate.c", WORKLOADS / "workload.h"]
    key = digest(ENCODE_AV1, *(path.read_bytes() for path in sources))
    path = work / f"inputs-{number}-{key}"
    with locked(work / "inputs"), tempfile.TemporaryDirectory(dir=work) as name:
        if not path.exists():
            scratch = Path(name) / "inputs"
            scratch.mkdir()
            run([clang, "-O2", sources[0], "-lm", "-o", scratch / "generate"])
            run([scratch / "generate", str(number)], scratch)
            run(ENCODE_AV1.split(), scratch)
            lines = write_corpus(work).read_bytes().splitlines(keepends=True)
            (scratch / "corpus.txt").write_bytes(b"".join(lines[number - 1 :: 2]))
            scratch.rename(path)
    return path
