"""The third-party projects: where each comes from, and how it is compiled, run and tested.

Scripts run under bash in a copy of the project. `check` finds the compilers in $CC and $CXX and
their flags in $OPT. `workload` finds the program in $PROGRAM, a few megabytes of source text in
$CORPUS, the generated inputs in $INPUTS and the directory bench/workloads in $WORKLOADS; what it
prints must not depend on the compiler.
"""

from dataclasses import dataclass

from measure import ROOT

WORKLOADS = ROOT / "bench/workloads"


@dataclass(frozen=True)
class Project:
    package: str | None  # Debian source package; None if the sources are in WORKLOADS
    sources: tuple[str, ...]  # globs; with a workload, they link into one program
    exclude: tuple[str, ...] = ()  # globs
    flags: tuple[str, ...] = ()
    file_flags: tuple[tuple[str, str], ...] = ()  # a glob, and a flag for the files that match
    libraries: tuple[str, ...] = ()  # linker flags
    generate: str = ""  # script that makes the sources
    workload: str = ""
    check: str = ""


def round_trip(*levels: str) -> str:
    """A compressor's workload: pack and unpack the corpus at each level."""
    return f"""for level in {" ".join(levels)}; do
        "$PROGRAM" $level <"$CORPUS" >packed
        "$PROGRAM" -d <packed | cmp - "$CORPUS"
        cksum packed
    done"""


PROJECTS = {
    "zlib": Project(
        "zlib",
        ("*.c", "test/minigzip.c"),
        flags=("-I.", "-DHAVE_UNISTD_H"),
        workload=round_trip("-1", "-6"),
        check='CFLAGS="$OPT" ./configure; make test',
    ),
    "lua": Project(
        "lua5.4",
        ("src/*.c",),
        exclude=("luac.c",),
        flags=("-DLUA_USE_POSIX",),
        workload='"$PROGRAM" "$WORKLOADS/mix.lua"',
        # Lua's release has no test suite: its `make test` only starts the interpreter.
        check='make linux CC="$CC" MYCFLAGS="$OPT"; make test; src/lua "$WORKLOADS/mix.lua"',
    ),
    "bzip2": Project(
        "bzip2",
        ("*.c",),
        exclude=("bzip2recover.c", "dlltest.c", "mk251.c", "spewG.c", "unzcrash.c"),
        workload=round_trip("-9"),
        check='make CC="$CC" CFLAGS="$OPT" test',
    ),
    "lz4": Project(
        "lz4",
        ("lib/*.c", "programs/*.c"),
        flags=("-Ilib", "-DXXH_NAMESPACE=LZ4_"),
        workload=round_trip("-1", "-1", "-1", "-1", "-3", "-9"),
        check='CFLAGS="$OPT" make check',
    ),
    "stb": Project(None, ("stb_*.c",), workload='"$PROGRAM"'),
    "zstd": Project(
        "libzstd",
        ("lib/common/*.c", "lib/compress/*.c", "lib/decompress/*.c", "lib/dictBuilder/*.c"),
        check='CFLAGS="$OPT" make check',
    ),
    "sqlite": Project(
        "sqlite3",
        ("sqlite3.c",),
        generate="./configure; make sqlite3.c",
        # What `make quicktest` runs, but as an ordinary user, which these tests require.
        check="""CFLAGS="$OPT" ./configure; make testfixture
            mkdir -m 777 scratch; cd scratch
            ((EUID)) || user="setpriv --reuid=nobody --regid=nogroup --clear-groups"
            HOME=$PWD $user ../testfixture ../test/extraquick.test""",
    ),
    "tinyxml2": Project(
        "tinyxml2",
        ("*.cpp",),
        check='mkdir -p resources/out; make CXXFLAGS="$OPT" check',
    ),
}
