#!/usr/bin/env python3
"""Times uclang and clang on generated files: an empty one, and ever more loops or rules."""

import argparse
import functools
import itertools
from collections.abc import Callable
from pathlib import Path

import measure
from measure import run
from report import markdown

TABLE = "static const int taps[48] = {[1] = 3, [7] = -1, [20] = 5, [33] = 2, [47] = 9};\n"


def nest(index: int) -> str:
    """A loop that the heuristic simulates, tries and unrolls."""
    return f"""for (int t = 0; t < n; t++) {{
      int sum = {index};
      for (int i = 0; i < 48; i++) sum += taps[i] * x[t + i] / (i % 3 + 1);
      y[t + {index} * n] = sum;
    }}\n"""


def function(name: str, body: str) -> str:
    return f"void {name}(int *restrict y, const int *restrict x, int n) {{ {body} }}\n"


def many_functions(count: int) -> str:
    return TABLE + "".join(function(f"f{i}", nest(i)) for i in range(count))


def one_function(count: int) -> str:
    return TABLE + function("f", "".join(map(nest, range(count))))


def policy(count: int) -> str:
    rules = (f'{{ file = "d{i}/**"; function = "g{i}_*"; count = 2; }}' for i in range(count))
    return "rules = (\n" + ",\n".join(rules) + "\n);\n"


def compile_seconds(compiler: str, source: Path) -> float:
    return run([compiler, "-O3", "-c", source, "-o", source.with_suffix(".o")]).seconds


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    measure.add_compiler_options(parser)
    args = parser.parse_args()
    # Each case is a label, a source, a policy, and a factor on the rounds.
    cases: list[tuple[str, str, str | None, int]] = [
        ("An empty file", "", None, 40),
        (
            "One short function, 1,000 rules",
            function("f", "while (n--) *y++ ^= *x++;"),
            policy(1000),
            10,
        ),
    ]
    shapes: dict[str, Callable[[int], str]] = {
        "functions": many_functions,
        "one function": one_function,
    }
    for (label, shape), count in itertools.product(shapes.items(), (10, 100)):
        cases.append((f"{count} nests in {label}", shape(count), None, 1))
    rows = [["input", "clang, ms", "uclang, ms"]]
    for index, (label, text, rules, repeats) in enumerate(cases):
        source = args.work.resolve() / "scaling" / str(index) / "input.c"
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(text)
        if rules:
            source.with_name("uclang.cfg").write_text(rules)
        timers = {
            name: functools.partial(compile_seconds, name, source)
            for name in (args.clang, args.uclang)
        }
        best = measure.best_of_rounds(timers, args.rounds * repeats)
        rows.append([label, *(f"{1000 * best[name]:.1f}" for name in timers)])
    print(markdown(rows), end="")
    return True


if __name__ == "__main__":
    measure.exit_with(main)
