#!/usr/bin/env python3
"""Turns the benchmarks' JSON into Markdown tables, and one kernel table into an SVG chart."""

import argparse
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import TypedDict

import chart
from measure import BenchError, exit_with


class KernelResult(TypedDict):
    cost: float  # of one call, in the table's metric
    text_bytes: int
    compile_seconds: float


class KernelTable(TypedDict):
    march: str
    level: str
    metric: str  # "time", "instructions", or the core whose cycles llvm-mca estimated
    kernels: dict[str, dict[str, KernelResult]]  # by "set/kernel", then by compiler


def markdown(rows: Sequence[Sequence[str]]) -> str:
    """A table that also lines up in a terminal. The first row is its header."""
    widths = [max(4, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = []
    for first, *rest in [rows[0], rule, *rows[1:]]:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        lines.append(f"| {' | '.join(cells)} |\n")
    return "".join(lines)


def ratio_cells(ratios: Iterable[float]) -> list[str]:
    return [f"{ratio:.2f}" for ratio in ratios]


def speed_markdown(corner: str, speeds: Mapping[str, Mapping[str, float]]) -> str:
    """A table of ratios, given by row and then by column, with each column's geometric mean."""
    columns = list(next(iter(speeds.values())))
    rows = [[name, *ratio_cells(row.values())] for name, row in speeds.items()]
    means = (geometric_mean(row[column] for row in speeds.values()) for column in columns)
    return markdown([[corner, *columns], *rows, ["geometric mean", *ratio_cells(means)]])


def title(table: KernelTable) -> str:
    metric = table["metric"]
    measured = {"time": "speed", "instructions": "speed estimated from executed instructions"}
    what = measured.get(metric, f"speed estimated by llvm-mca for {metric}")
    return f"{table['march']} -O{table['level']}, {what}"


def compilers(table: KernelTable) -> list[str]:
    """Those compared with clang."""
    return [name for name in next(iter(table["kernels"].values())) if name != "clang"]


def speedups(table: KernelTable, compiler: str, *over: str) -> dict[str, float]:
    """For each kernel, the compiler's speed over that of the best of `over`."""
    return {
        kernel: min(results[peer]["cost"] for peer in over) / results[compiler]["cost"]
        for kernel, results in table["kernels"].items()
    }


def overheads(rows: Sequence[dict[str, KernelResult]]) -> list[float]:
    """uclang's total text size and compile time over clang's."""
    ours, theirs = ([row[name] for row in rows] for name in ("uclang", "clang"))
    return [
        sum(r["text_bytes"] for r in ours) / sum(r["text_bytes"] for r in theirs),
        sum(r["compile_seconds"] for r in ours) / sum(r["compile_seconds"] for r in theirs),
    ]


def headline(table: KernelTable) -> dict[str, str]:
    """uclang's geometric means, worst kernel and overheads, by their labels."""
    peers = {
        "over clang": ["clang"],
        "over the better of clang and GCC": ["clang", "gcc"],
        "over the threshold flag": ["threshold"],
    }
    figures = dict.fromkeys(peers, "-")
    for label, names in peers.items():
        if set(names) <= {"clang", *compilers(table)}:
            figures[label] = f"{geometric_mean(speedups(table, 'uclang', *names).values()):.2f}"
    worst, kernel = min((ratio, name) for name, ratio in speedups(table, "uclang", "clang").items())
    text, seconds = ratio_cells(overheads(list(table["kernels"].values())))
    return {**figures, "worst": f"{worst:.2f} ({kernel})", "text": text, "compile time": seconds}


def kernel_markdown(table: KernelTable) -> str:
    columns = [speedups(table, name, "clang") for name in compilers(table)]
    rows = [["kernel", *compilers(table), "uclang text", "uclang compile time"]]
    for kernel, results in table["kernels"].items():
        ratios = [column[kernel] for column in columns]
        rows.append([kernel, *ratio_cells(ratios + overheads([results]))])
    means = (geometric_mean(column.values()) for column in columns)
    rows.append(["geometric mean", *ratio_cells(means), "", ""])
    figures = "; ".join(
        f"{name} {value}" for name, value in headline(table).items() if value != "-"
    )
    return f"### {title(table)}, relative to clang\n\n{markdown(rows)}\nuclang: {figures}.\n"


def summary_markdown(tables: Sequence[KernelTable]) -> str:
    rows = [[title(table), *headline(table).values()] for table in tables]
    return markdown([["uclang, geometric means", *headline(tables[0])], *rows])


def sets_markdown(table: KernelTable) -> str:
    sets: dict[str, dict[str, dict[str, KernelResult]]] = {}
    for kernel, results in table["kernels"].items():
        sets.setdefault(kernel.partition("/")[0], {})[kernel] = results
    rows = []
    for name, kernels in sets.items():
        part = table.copy()
        part["kernels"] = kernels
        rows.append([f"{name} ({len(kernels)})", *headline(part).values()])
    return markdown([[title(table), *headline(table)], *rows])


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="files written by --json")
    parser.add_argument("--summary", action="store_true", help="leave out the per-kernel tables")
    parser.add_argument("--svg", type=Path, help="draw the first kernel table here")
    args = parser.parse_args()
    runs = [json.loads(path.read_text()) for path in args.results]
    tables: list[KernelTable] = [table for each in runs for table in each.get("kernels", [])]
    sections = [summary_markdown(tables), sets_markdown(tables[0])] if tables else []
    if not args.summary:
        sections += map(kernel_markdown, tables)
    sections += dict.fromkeys(f"Method: {'; '.join(each['method'])}.\n" for each in runs)
    print("\n".join(sections), end="")
    if args.svg:
        if not tables:
            raise BenchError("--svg needs results from kernels.py")
        series = {name: speedups(tables[0], name, "clang") for name in compilers(tables[0])}
        args.svg.write_text(chart.dot_plot(f"{title(tables[0])}, relative to clang", series))
    return True


if __name__ == "__main__":
    exit_with(main)
