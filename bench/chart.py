"""Draws speed ratios as an SVG dot plot: a row per kernel, on a logarithmic axis."""

import math
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 200, 30, 80, 18

# Label, colour (distinct under colour blindness) and radius of each compiler's dots.
STYLES = {
    "uclang": ("uclang", "#0072b2", 5.5),
    "threshold": ("clang -unroll-threshold=5000", "#e69f00", 3.5),
    "gcc": ("GCC", "#555555", 2.5),
}


def label(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4}" text-anchor="{anchor}">{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.1f} {y1}L{x2:.1f} {y2}" stroke="{colour}"/>'


def dot(x: float, y: float, compiler: str) -> str:
    _, colour, radius = STYLES[compiler]
    return f'<circle cx="{x:.1f}" cy="{y}" r="{radius}" fill="{colour}"/>'


def dot_plot(title: str, series: dict[str, dict[str, float]]) -> str:
    """`series` holds ratios by compiler, then by kernel. Rows are sorted by uclang's."""
    kernels = sorted(series["uclang"], key=lambda kernel: -series["uclang"][kernel])
    powers = [math.log2(ratio) for ratios in series.values() for ratio in ratios.values()]
    low, high = math.floor(min(0, *powers)), math.ceil(max(1, *powers))
    bottom = TOP + ROW * len(kernels)

    def x_of(power: float) -> float:
        return LEFT + (power - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    shapes = [f'<g font-size="15" font-weight="bold">{label(16, 20, title)}</g>']
    x = LEFT
    for compiler in series:
        name = STYLES[compiler][0]
        shapes += [dot(x, 48, compiler), label(x + 10, 48, name)]
        x += 40 + 7 * len(name)
    for power in range(low, high + 1):
        colour = "#dddddd" if power else "#000000"
        shapes.append(line(x_of(power), TOP - ROW / 2, x_of(power), bottom, colour))
        shapes.append(
            label(
                x_of(power),
                bottom + 12,
                f"{2**power}x" if power >= 0 else f"1/{2**-power}",
                "middle",
            )
        )
    for row, kernel in enumerate(kernels):
        y = TOP + ROW * row
        shapes.append(label(LEFT - 12, y, kernel, "end"))
        shapes.append(line(LEFT, y, WIDTH - RIGHT, y, "#f0f0f0"))
        shapes += [dot(x_of(math.log2(series[name][kernel])), y, name) for name in series]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 32}"'
            ' font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
