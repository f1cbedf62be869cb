"""Random unrolling policies, as uclang.cfg files and as pragmas. None may change a result."""

from random import Random

FLAG = ["true", "false"]
VALUES: dict[str, list[str] | list[int]] = {
    "unroll": ["auto", "full", "full", "off"],
    "count": [1, 2, 3, 4, 5, 8],
    "threshold": [0, 40, 300, 1500],
    "partial_threshold": [0, 60, 400],
    "full_max_count": [1, 3, 6, 16, 64],
    "max_count": [1, 2, 3, 8],
    "max_copies": [1, 4, 30, 200],
    "partial": FLAG,
    "runtime": FLAG,
    "remainder": FLAG,
    "peel": FLAG,
    "max_upper_bound": [0, 4, 16, 40],
    "vectorize": FLAG,
    "interleave": [1, 2, 4],
    "heuristic": FLAG,
    "min_savings_percent": [0, 1, 10, 60],
    "max_size": [10, 500, 5000],
    "max_iterations": [1, 7, 100, 5000],
    "max_registers": [4, 12, 64],
    "max_loads": [1, 6, 40],
    "override_pragmas": FLAG,
}
CLANG_PRAGMAS = [
    "unroll",
    "unroll 2",
    "unroll 3",
    "nounroll",
    "GCC unroll 4",
    "clang loop unroll(full)",
    "clang loop vectorize(disable)",
    "clang loop interleave_count(2)",
]

# Keeps forced factors from multiplying into minutes of compile time.
FEW_COPIES = 64


def choose_settings(random: Random) -> dict[str, str | int]:
    keys = random.sample(list(VALUES), random.randint(1, 4))
    settings: dict[str, str | int] = {}
    for key in keys:
        if key != "count" or "unroll" not in keys:
            settings[key] = VALUES[key][random.randrange(len(VALUES[key]))]
    if "count" in settings or settings.get("unroll") == "full":
        settings.setdefault("max_copies", FEW_COPIES)
    return settings


def uclang_pragma(random: Random, scope: str) -> str:
    settings = choose_settings(random)
    settings.pop("override_pragmas", None)
    words = " ".join(f"{key}({value})" for key, value in settings.items())
    return f"#pragma uclang {scope} {words or 'unroll(auto)'}"


def loop_pragma(random: Random) -> str:
    if random.random() < 0.6:
        return uclang_pragma(random, "loop")
    return f"#pragma {random.choice(CLANG_PRAGMAS)}"


def group(random: Random, selectors: list[str]) -> str:
    settings = [
        f'{key} = "{value}";' if key == "unroll" else f"{key} = {value};"
        for key, value in choose_settings(random).items()
    ]
    return f"{{ {' '.join(selectors + settings)} }}"


def policy_file(random: Random) -> str:
    def rule() -> str:
        selectors = [
            'file = "*.c";',
            f'function = "*{random.randint(0, 4)}";',
            f'loop = "{random.choice(["1", "2", "1.1", "2.1", "1.1.1"])}";',
            f'target = "{random.choice(["x86_64", "aarch64"])}";',
        ]
        return group(random, random.sample(selectors, random.randint(1, 2)))

    rules = ",\n  ".join(rule() for _ in range(random.randint(1, 4)))
    return f"defaults = {group(random, [])};\nrules = (\n  {rules}\n);\n"
