"""Products over rows `r`, columns `i` and an inner loop `k`, which may get register tiles. They run
as those of jam.py do: against unmapped pages, on top of their input, and with rows that overlap."""

from kernel import REALS, Kernel

from . import jam

TYPES = [*REALS, *REALS, "i16", "u32"]


class Product(jam.Nest):
    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel)
        self.inner = self.pick(*["inner"] * 5, "s->inner")

    def left(self) -> str:
        x, pitch = self.x, self.pitch
        return self.pick(
            *[f"X({x} + (r * {pitch} + k))"] * 4,
            f"X({x} + (k * {pitch} + r))",
            f"X({x} + (r + k))",
            "X(s->rows[r] + k)",
        )

    def right(self) -> str:
        x, pitch = self.x, self.pitch
        return self.pick(
            *[f"X({x} + (k * {pitch} + i))"] * 6,
            f"X({x} + (k * {pitch} + 90 - i))",
            f"X({x} + (k * {pitch} + 2 * i))",
            f"X({x} + ((unsigned)(k * {pitch} + i + 7) + s->back))",
            f"X({x} + (i * {pitch} + k))",
            "X(s->rows[k] + i)",
        )

    def text(self) -> str:
        c, out, pitch = self.counter, self.out, self.pitch
        here = self.pick(
            *[f"{out}[r * {pitch} + i]"] * 6,
            f"{out}[r * {pitch} + 90 - i]",
            f"{out}[i * {pitch} + r]",
            f"{out}[r + i]",
        )
        total = self.pick("a", "a", "a", here)
        first = self.pick("", "", f"{total} = 0;", f"a = {here};", f"a = {self.w}[i];")
        u, v = self.left(), self.right()
        update = self.pick(
            *[f"{total} += {u} * {v};"] * 6,
            f"{{ T d = {u} - {v}; {total} += d * d; }}",
            f"{{ T d = {u} + {v}; {total} = d < {total} ? d : {total}; }}",
        )
        last = self.pick(
            *[f"{here} = {total};"] * 4,
            f"{here} += a;",
            f"{here} = {here} * {self.w}[r] + a;",
            f"{here} = {total} < 0 ? 0 : {total};",
            f"{here} = {total}; b += a;",
            f"{here} = a + (&{here})[{self.pick('-1', '1', pitch)}];",
            "b = a > b ? a : b;",
        )
        rows = self.pick(*[f"for ({c} r = 0; r < rows; r++)"] * 4, f"for ({c} r = rows; r-- > 0;)")
        return f"""
  {c} outer = s->outer, inner = s->inner, pitch = s->pitch, rows = (outer + inner) % 23;
  T *out = s->out; const T *x = s->x, *w = s->w;
  T total = 0;
  {rows} {{
    T b = 0;
    for ({c} i = 0; i < {self.outer}; i++) {{
      T a = 0;
      {first}
      for ({c} k = 0; k < {self.inner}; k++) {update}
      {last}
    }}
    total += b;
  }}
  s->result[0] = total;"""


def body(kernel: Kernel) -> str:
    return jam.runs(kernel, Product(kernel))
