"""What a module in shapes/ has at hand to write one kernel:

    void name(T *y, const T *x, int n)

`x` and `y` hold LENGTH elements of the type T each, and 0 < n <= MOST_N. The whole of `y` is the
result. The kernel must be free of undefined behaviour.
"""

from collections.abc import Sequence
from random import Random

LENGTH = 1024
MOST_N = 70
REALS = ["float", "double"]
TYPES = [*REALS, "u8", "i16", "u32", "u64"]

# Around the limits of LLVM's unroller, and on and off the multiples of a vector's length.
TRIPS = [3, 4, 7, 8, 12, 16, 17, 24, 31, 32, 40, 48, 60, 64, 65, 96, 128]


class Kernel:
    """One kernel under construction. Its tables collect in `globals`."""

    def __init__(self, random: Random, name: str, element: str) -> None:
        self.random = random
        self.name = name
        self.type = element
        self.globals: list[str] = []

    def trips(self, most: int = max(TRIPS)) -> int:
        return self.random.choice([count for count in TRIPS if count <= most])

    def bound(self, most: int = max(TRIPS)) -> str:
        """A loop's bound, known at compile time or not. It is at most `most`, or MOST_N."""
        return "n" if self.random.random() < 0.3 else str(self.trips(most))

    def number(self) -> str:
        """A literal whose products need rounding, if T is real."""
        if self.type not in REALS:
            return f"({self.type}){self.random.randint(1, 99)}"
        return f"({self.type}){self.random.uniform(-1.5, 1.5):.3f}"

    def table(self, *shape: int, element: str = "") -> str:
        """The name of a new constant table: of T, or of small integers of the type `element`."""
        zeros, ones = self.random.choice([(0, 0), (0, 0), (6, 1), (2, 2)])

        def values(sizes: Sequence[int]) -> str:
            if sizes:
                return f"{{{', '.join(values(sizes[1:]) for _ in range(sizes[0]))}}}"
            other = str(self.random.randint(2, 9)) if element else self.number()
            return self.random.choices(["0", "1", other], [zeros, ones, 2])[0]

        name = f"{self.name}_table{len(self.globals)}"
        sizes = "".join(f"[{size}]" for size in shape)
        self.globals.append(f"static const {element or self.type} {name}{sizes} = {values(shape)};")
        return name

    def known(self, counter: str, trips: int) -> str:
        """A value of T that is a constant once the counter is."""
        pick = self.random.random()
        if pick < 0.65:
            return f"{self.table(trips)}[{counter}]"
        if pick < 0.75:
            period = self.random.choice([2, 4, 8])
            return f"{self.table(period)}[{counter} & {period - 1}]"
        if pick < 0.9:
            return f"({self.type})({counter} + {self.random.randint(0, 3)})"
        return self.number()

    def plus(self) -> str:
        return self.random.choice("+++-")
