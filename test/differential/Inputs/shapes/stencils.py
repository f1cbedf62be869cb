"""Stencils in place, of which some may be jammed and others need a later column of an earlier row.
They run as the nests of jam.py do, also with rows that overlap."""

from kernel import REALS, Kernel

from . import jam

TYPES = [*REALS, "i16", "u32"]


class Stencil(jam.Nest):
    def point(self, row: int, column: int) -> str:
        return f"grid[(i + {2 + row}) * {self.pitch} + k + {2 + column}]"

    def neighbour(self) -> str:
        if self.chance(0.15):
            return self.point(self.random.randint(-2, 2), self.random.randint(-2, 2))
        return self.point(*self.random.choice([(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)]))

    def text(self) -> str:
        c = self.counter
        total = " + ".join(self.neighbour() for _ in range(self.random.randint(1, 3)))
        total = f"({self.point(-1, 0)} + {total} + {self.pick('a', self.point(0, -1))})"
        update = f"{total} * (T)0.2" if self.is_real else f"({total} * 77u >> 3) % 251"
        second = f"{self.neighbour()} = a * 2;" if self.chance(0.15) else ""
        total_type = "T" if self.is_real else "u32"
        rows, columns = (
            self.pick(
                *[f"for ({c} {v} = 0; {v} < {n}; {v}++)"] * 3, f"for ({c} {v} = {n}; {v}-- > 0;)"
            )
            for v, n in (("i", self.outer), ("k", self.inner))
        )
        return f"""
  {c} outer = s->outer, inner = s->inner, pitch = s->pitch;
  T *grid = s->out;
  {rows} {{
    {total_type} a = 1;
    {columns} {{ {self.point(0, 0)} = a = {update}; {second} }}
  }}"""


def body(kernel: Kernel) -> str:
    return jam.runs(kernel, Stencil(kernel))
