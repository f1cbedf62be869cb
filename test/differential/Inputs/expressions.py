"""Random C expressions with no side effects and no undefined behaviour.

Wide arithmetic is unsigned, int arithmetic stays within tracked bounds, subscripts are in range,
divisors are not zero, and no real number is converted to an integer.
"""

from dataclasses import dataclass
from random import Random

from tables import INTEGER_RANGES, REALS, Small, Table

INPUT_LENGTH = 128


@dataclass
class Scope:
    """What expressions may read at one point of a function."""

    random: Random
    word: str  # "u32" or "u64": the type of wide arithmetic
    tables: list[Table]
    helpers: list[str]
    counters: list[Small]

    def element(self, table: Table, depth: int = 1) -> str:
        return table.access.format(*(self.small(depth).below(size).text for size in table.shape))

    def table(self, *kinds: str) -> Table:
        return self.random.choice([table for table in self.tables if table.kind in kinds])

    def small(self, depth: int = 1) -> Small:
        """Known once the loops around it are unrolled, unless it reads a run-time counter."""
        pick = self.random.random()
        constant = self.random.randint(0, 5)
        if depth == 0 or pick < 0.45:
            if self.counters and self.random.random() < 0.9:
                return self.random.choice(self.counters + self.counters[-1:])
            return Small(str(constant), constant, constant)
        if pick < 0.7:
            table = self.table("small")
            return Small(f"(int){self.element(table, depth - 1)}", table.low, table.high)
        a, b = self.small(depth - 1), self.small(depth - 1)
        scale = constant + 1
        return self.random.choice(
            [
                Small(f"({a.text} + {b.text})", a.low + b.low, a.high + b.high),
                Small(f"({a.text} - {b.text})", a.low - b.high, a.high - b.low),
                Small(f"({a.text} * {scale})", a.low * scale, a.high * scale),
                Small(f"({a.text} / {scale})", int(a.low / scale), int(a.high / scale)),
                Small(f"(({a.text} ^ {b.text}) & 7)", 0, 7),
            ]
        )

    def input(self, pointer: str) -> str:
        return f"{pointer}[{self.small().below(INPUT_LENGTH).text}]"

    def condition(self) -> str:
        operator = self.random.choice(["<", ">", "==", "!=", "<=", ">="])
        pick = self.random.random()
        if pick < 0.55:
            return f"{self.small(2).text} {operator} {self.small(0).text}"
        if pick < 0.8:
            return f"({self.integer(1)} & 7) {operator} {self.random.randint(0, 7)}"
        if pick < 0.9:
            return f"{self.real(0)} {operator} {self.real(0)}"
        return f"({self.condition()}) {self.random.choice(['&&', '||'])} ({self.condition()})"

    def guarded_read(self) -> str:
        """A read that would be out of bounds in the iterations that skip it."""
        table, index = self.table("small", "integer"), self.small().text
        element = table.access.format(index, *[0] * (len(table.shape) - 1))
        return f"((u32)({index}) < {table.shape[0]} ? {element} : 1)"

    def integer(self, depth: int = 2) -> str:
        if depth == 0:
            leaves = [
                lambda: self.element(self.table("small", "integer")),
                lambda: self.element(self.table("small", "integer")),
                lambda: self.input(self.random.choice(["in", "in", "bytes"])),
                lambda: self.random.choice(["x", "y", self.small().text]),
                self.guarded_read,
            ]
            (leaf,) = self.random.choices(leaves, [4, 4, 6, 4, 1])
            return f"({self.word}){leaf()}"
        a, b = self.integer(depth - 1), self.integer(self.random.randrange(depth))
        return f"({self.word})({self.combine(a, b)})"

    def combine(self, a: str, b: str) -> str:
        bits = int(self.word[1:])
        shift = self.small().below(bits).text
        forms = [
            *(f"{a} {operator} {b}" for operator in "****++-^&|"),
            f"{a} << {shift}",
            f"{a} >> {shift}",
            f"(i{bits}){a} >> {shift}",
            f"{b} ? {a} {self.random.choice('/%')} {b} : 3",
            f"(i{bits}){a} / ({shift} + 1)",
            f"{a} < {b} ? {a} : {b}",
            f"({self.random.choice(list(INTEGER_RANGES))}){a}",
            f"__builtin_rotateleft{bits}({a}, {b})",
            f"__builtin_bswap{bits}({a})",
            f"__builtin_popcountll({a})",
            f"{a} ? __builtin_ctzll({a}) : 0",
            f"((quad){{{a}, 1, {b}, 0}} * 3)[{self.small().below(4).text}]",
            *(f"{helper}({a}, {shift})" for helper in self.helpers),
        ]
        if self.random.random() < 0.08:
            return f"({self.condition()}) ? {a} : {b}"
        return self.random.choice(forms)

    def real(self, depth: int = 2) -> str:
        if depth == 0:
            table = self.element(self.table("real", "small"))
            leaves = [table, table, self.input("reals"), self.input("reals"), "r"]
            return f"(real){self.random.choice([*leaves, self.random.choice(REALS)])}"
        a, b = self.real(depth - 1), self.real(0)
        if self.random.random() < 0.15:
            return self.random.choice([f"(real)__builtin_fabs({a})", f"({a} < {b} ? {a} : {b})"])
        return f"({a} {self.random.choice('***++-/')} {b})"
