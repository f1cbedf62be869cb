"""The tables that generated programs read, and integer expressions whose range is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

INTEGER_RANGES = {
    "i8": (-(2**7), 2**7 - 1),
    "u8": (0, 2**8 - 1),
    "i16": (-(2**15), 2**15 - 1),
    "u16": (0, 2**16 - 1),
    "i32": (-(2**31) + 1, 2**31 - 1),
    "u32": (0, 2**32 - 1),
    "u64": (0, 2**64 - 1),
}
REALS = ["0.0", "0.0", "-0.0", "1.0", "1.0", "-1.0", "0.5", "2.0", "0.1", "-3.7", "1e-3", "1e9"]

# The writable and weak tables tempt a compiler to fold what it must not: main changes the former.
STORAGE = ["static const"] * 6 + ["const", "static", "", "__attribute__((weak)) const"]


@dataclass(frozen=True)
class Small:
    """An expression of type int, and bounds on its value that rule out overflow."""

    text: str
    low: int
    high: int

    def below(self, limit: int) -> "Small":
        """This expression, wrapped into [0, limit) unless it is there already."""
        if self.low >= 0 and self.high < limit:
            return self
        return Small(f"(int)((u32)({self.text}) % {limit})", 0, limit - 1)


@dataclass(frozen=True)
class Table:
    """An array, or one field of an array of structs. `access` has a {} for each subscript."""

    access: str
    shape: Sequence[int]
    kind: str  # "small", "integer" or "real"
    low: int = 0
    high: int = 0


class Column:
    """Random values of one type for a table."""

    def __init__(self, random: Random, kind: str) -> None:
        self.random = random
        self.kind = kind
        self.sparse = random.random() < 0.5
        self.type = random.choice(["float", "double"] if kind == "real" else list(INTEGER_RANGES))
        self.low, self.high = INTEGER_RANGES.get(self.type, (0, 0))
        if kind == "small":
            self.low = random.choice([0, 0, max(self.low, -3)])
            self.high = random.choice([1, 3, 5, 7, 15])

    def value(self) -> str:
        if self.kind == "real":
            return self.random.choice(REALS)
        value = self.random.randint(self.low, self.high)
        if self.sparse:
            value = self.random.choice([0, 0, 0, 1, self.low, self.high, value])
        return f"{value}u" if self.type.startswith("u") else str(value)

    def table(self, access: str, shape: Sequence[int]) -> Table:
        return Table(access, shape, self.kind, self.low, self.high)


def initializer(shape: Sequence[int], columns: Sequence[Column]) -> str:
    if shape:
        return f"{{{', '.join(initializer(shape[1:], columns) for _ in range(shape[0]))}}}"
    values = ", ".join(column.value() for column in columns)
    return values if len(columns) == 1 else f"{{{values}}}"


def define(random: Random, name: str, storage: str, kinds: list[str]) -> tuple[str, list[Table]]:
    """The definition of a table with a field of each kind, and the ways to read it."""
    rank = random.choice([1, 1, 1, 2, 2, 3])
    shape = [random.randint(2, [24, 6, 3][rank - 1]) for _ in range(rank)]
    columns = [Column(random, kind) for kind in kinds]
    access = name + "[{}]" * rank
    if len(columns) == 1:
        element, tables = columns[0].type, [columns[0].table(access, shape)]
    else:
        element = f"struct {{ {' '.join(f'{c.type} m{i};' for i, c in enumerate(columns))} }}"
        tables = [column.table(f"{access}.m{i}", shape) for i, column in enumerate(columns)]
    definition = f"{storage} {element} {access.format(*shape)} = {initializer(shape, columns)};"
    return definition.strip(), tables
