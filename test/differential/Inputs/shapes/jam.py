"""Nests with run-time bounds, as people write them. Each runs at several sizes, zero among them,
with its input against an unmapped page on either side, and with its output on top of its input."""

from random import Random

from kernel import REALS, Kernel

TYPES = [*REALS, "u8", "i16", "u32", "u64"]

# A first run with `touch` finds the bytes that the nest reads of its input.
SUPPORT = """
#ifndef JAM_SUPPORT
#define JAM_SUPPORT
#include <sys/mman.h>
#define PLAIN __attribute__((noinline, optnone))
enum { ROOM = 1 << 17 };
char *arena, *lowest, *highest;
PLAIN void *touch(const void *at, int size) {
  if ((char *)at < lowest) lowest = (char *)at;
  if ((char *)at + size > highest) highest = (char *)at + size;
  return (void *)at;
}
__attribute__((noinline)) void scatter(int size, int is_real) {
  static u64 pattern[2][ROOM / 8];
  if (!arena) {
    arena = (char *)mmap(0, 3 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + ROOM;
    mprotect(arena, ROOM, PROT_READ | PROT_WRITE);
    for (u64 i = 0, seed = 1; i < ROOM / 8; i++) {
      seed = seed * 6364136223846793005 + 1442695040888963407;
      pattern[0][i] = seed ^ seed >> 31;
      /* Ordinary numbers, as one double and as two floats. */
      pattern[1][i] = (pattern[0][i] & 0x80ffffff80ffffff) | 0x3f0000003f000000;
    }
  }
  __builtin_memcpy(arena, pattern[is_real], ROOM);
}
__attribute__((noinline)) u32 digest(int size, int is_real) {
  u32 sum = 0;
  for (int i = 0; i < ROOM / 4; i++) {
    u32 word = ((u32 *)arena)[i];
    /* The sign of a NaN is not promised. */
    sum += (is_real && (word & 0x7f800000) == 0x7f800000 ? word << 1 : word) * (2 * i + 1);
  }
  return sum;
}
#endif
"""


class Nest:
    """The text of one nest over `i` and `k`. X() reads the input."""

    def __init__(self, kernel: Kernel) -> None:
        self.random: Random = kernel.random
        self.is_real = kernel.type in REALS
        self.counter = self.pick("int", "int", "unsigned", "long", "unsigned long")
        self.is_signed = not self.counter.startswith("unsigned")
        owner = self.pick("", "", "s->")
        self.outer, self.inner = f"{owner}outer", f"{owner}inner"
        self.x, self.w, self.out = f"{owner}x", f"{owner}w", f"{owner}out"
        self.pitch = self.pick(f"{owner}pitch", f"{owner}pitch", "75")
        if self.chance(0.15):
            self.inner = self.pick("24", "37", "64")
        if self.chance(0.1):
            self.outer = self.pick("8", "16", "37")
        self.may_walk = True
        self.before: list[str] = []
        self.head: list[str] = []

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def walk(self) -> str:
        name = f"p{len(self.before) + len(self.head)}"
        if self.chance(0.5):
            self.before.append(f"const T *{name} = {self.x};")
            return f"X({name}++)"
        self.head.append(f"const T *{name} = {self.x} + i + 80;")
        return f"X({name}{self.pick('++', '--')})"

    def read(self) -> str:
        x, pitch = self.x, self.pitch
        if self.may_walk and self.chance(0.12):
            return self.walk()
        return self.pick(
            *[f"X({x} + (i + k))"] * 3,
            f"X({x} + (i + 90 - k))",
            f"X({x} + (90 - i + k))",
            f"X({x} + (2 * i + k))",
            f"X({x} + (2 * (i + k) + 1))",
            f"X({x} + (i * {pitch} + k))",
            f"X({x} + (k * {pitch} + i))",
            f"X({x} + ((unsigned)(i + k + 7) + s->back))",
            f"X({x} + (u8)(i * 3 + k + 200))",
            f"X({x} + i + s->delay[k])",
            "X(s->rows[i] + k)",
            "X(s->rows[k] + i)",
            f"{self.w}[k]",
            f"{self.w}[(u32)s->delay[k] + (u32)i & 63]",
        )

    def update(self, name: str) -> str:
        a, b = self.read(), self.pick(f"{self.w}[k]", f"{self.w}[k]", "(T)k", "(T)i")
        choices = [
            *[f"{name} += {a} * {b};"] * 3,
            f"{{ T d = {a} - {b}; {name} += d * d; }}",
            f"{{ T v = {a}; {name} = v > {name} ? v : {name}; }}",
            f"{{ T v = {a}; if (s->flag) {name} -= v * {b}; else {name} += v; }}",
        ]
        if self.is_real:
            choices.append(f"{name} = {name} * (T)0.4 + {a};")
        else:
            choices += [
                f"{name} = {name} * 31u + {a};",
                f"{name} = {self.w}[({name} ^ {a}) & 63] ^ {name} >> 3;",
                f"{name} += {a} / (({name} & 7) + 1);",
            ]
        return self.pick(*choices)

    def inner_loop(self, statements: str) -> str:
        c, m = self.counter, self.inner
        ragged = [f"for ({c} k = 0; k <= i; k++)", f"for ({c} k = i; k < {m}; k++)"]
        ragged.append(f"for ({c} k = 0; k < i; k++)")
        plain = [f"for ({c} k = 0; k < {m}; k++)"] * 8
        plain += [f"for ({c} k = 1; k < {m}; k += {self.pick('2', '3')})"]
        plain += [f"for ({c} k = {m}; k-- > 0;)", f"for ({c} k = 0; k != {m}; k++)"]
        if self.is_signed:
            ragged.append(f"for ({c} k = 0; k < {m} - i; k++)")
            plain.append(f"for ({c} k = {m} - 1; k >= 0; k--)")
        return f"{self.pick(*(ragged if self.chance(0.2) else plain))} {{ {statements} }}"

    def store(self) -> str:
        out, pitch = self.out, self.pitch
        return self.pick(
            f"{out}[i * {pitch} + k] = a;",
            f"{out}[k * {pitch} + i] = a;",
            f"{out}[i * {pitch} + k] += a;",
            f"{out}[i + k] = a;",
            "s->planes[i][k] = a;",
        )

    def loops(self) -> str:
        out = self.out
        kind = self.pick(
            *["sum"] * 6, *["stack"] * 3, *["kept", "store"] * 2, "two", "deep", "pair"
        )
        if kind == "kept":
            first = self.pick("", f"{out}[i] = 0;")
            return first + self.inner_loop(self.update(f"{out}[i]"))
        if kind == "stack":
            skip = self.pick("", "if (a != 0)")
            here = self.pick(
                f"{out}[k]", f"{out}[k]", f"{out}[k * {self.pitch} + i]", f"{out}[3 * k]"
            )
            near = self.pick(here, here, f"(&{here})[1]", f"(&{here})[-1]")
            return skip + self.inner_loop(
                self.pick(
                    f"{here} += a * {self.read()};",
                    f"T t = {here}; {near} = b; b = t * {self.w}[k] + a; a += t * 2;",
                    f"T t = {here}, u = {near}; {here} = t * a - u; {near} = t + u * a;",
                    f"{near} = {here} + {self.w}[k];",
                )
            )
        statements = self.update("a")
        if kind == "two":
            statements += self.pick(self.update("b"), "b += a;", "{ T t = a; a = b; b = t; }")
        if kind == "store":
            statements += self.store()
        if kind == "deep":
            self.may_walk = False
            statements = f"for (int j = 0; j < s->depth; j++) {{ {self.update('a')} b += (T)j; }}"
        second = self.inner_loop(self.update("b")) if kind == "pair" else ""
        return self.inner_loop(statements) + second

    def tail(self) -> str:
        out = self.out
        return self.pick(
            *[f"{out}[i] = a + b;"] * 3,
            f"{out}[i] += a;",
            f"{out}[2 * i] = a; {out}[2 * i + 1] = b;",
            f"{out}[90 - i] = a > 1 ? 1 : a < 0 ? 0 : a;",
            f"if (a > b) {out}[i] = a;",
            "if (a < least) least = a, best = i;",
            "total += a; last = a;",
            f"{out}[best++] = a;",
            "s->planes[i][0] = a;",
            "last = a; b += a;",
        )

    def text(self) -> str:
        c, n = self.counter, self.outer
        start = self.pick(
            "0", "0", "1", f"{self.out}[i]", f"{self.w}[i]", f"s->flag ? {self.w}[i] : 0"
        )
        if self.chance(0.04):
            start = "last"
        loops, tail = self.loops(), self.tail()
        outer = self.pick(
            *[f"for ({c} i = 0; i < {n}; i++)"] * 6,
            f"for ({c} i = {n}; i-- > 0;)",
            f"for ({c} i = 1; i < {n}; i += 2)",
        )
        return f"""
  {c} outer = s->outer, inner = s->inner, pitch = s->pitch;
  T *out = s->out; const T *x = s->x, *w = s->w;
  T least = 99, total = 0, last = 0; int best = 0;
  {" ".join(self.before)}
  {outer} {{
    {" ".join(self.head)}
    T a = {start}, b = 0;
    {loops}
    {tail}
  }}
  s->result[0] = least, s->result[1] = total, s->result[2] = last, s->result[3] = best;"""


def body(kernel: Kernel) -> str:
    return runs(kernel, Nest(kernel))


def runs(kernel: Kernel, nest: Nest) -> str:
    """Defines the nest among the kernel's globals, and returns the calls of it."""
    name, random = kernel.name, kernel.random
    text = nest.text()
    kernel.globals.append(f"""{SUPPORT}
#define T {kernel.type}
struct {name}_s {{
  {nest.counter} outer, inner, pitch; unsigned back; int flag, depth;
  T *out; const T *x, *w; const T *rows[80]; T *planes[80]; u8 delay[80]; T result[4];
}};
#define X(at) (*(at))
__attribute__((noinline)) void {name}_nest(struct {name}_s *s) {{{text}
}}
#undef X
#define X(at) (*(T *)touch(at, sizeof(T)))
PLAIN void {name}_touch(struct {name}_s *s) {{{text}
}}
#undef X
PLAIN void {name}_aim(struct {name}_s *s, const T *x, T *out) {{
  s->x = x, s->out = out;
  for (int i = 0; i < 80; i++)
    s->rows[i] = x + i * 7 % 80 * 3, s->planes[i] = out + i * 3 % 80 * s->pitch,
    s->delay[i] = i * 5 % 9;
  scatter(sizeof(T), {int(nest.is_real)});
}}
PLAIN void {name}_run(T *y, const T *w, int outer, int inner, int pitch, int place) {{
  struct {name}_s s = {{outer, inner, pitch, -7, place & 1, outer % 4, .w = w}};
  scatter(sizeof(T), {int(nest.is_real)});
  T *middle = (T *)(arena + ROOM / 2), *low = (T *)arena + 200;
  {name}_aim(&s, middle, place < 100 ? middle + place : low);
  if (place >= 100) {{
    lowest = highest = (char *)middle;
    {name}_touch(&s);
    if (place < 102)
      {name}_aim(&s, (T *)(arena + ROOM - (highest - (char *)middle)), low);
    else
      {name}_aim(&s, (T *)(arena + ((char *)middle - lowest)), middle);
  }}
  {name}_nest(&s);
  __builtin_memcpy(y, s.result, sizeof s.result);
  u32 sum = digest(sizeof(T), {int(nest.is_real)});
  for (int i = 0; i < 4; i++)
    y[4 + i] = (u8)(sum >> 8 * i);
}}
#undef T""")
    calls = []
    for run in range(12):
        sizes = [
            random.choice([0, 1, 3, 4, 5, 8, 9, 16, 17, 31, 32, 33, 40, 64, 70, 70]) for _ in "nm"
        ]
        if run < 4:
            sizes = [random.randint(8, 70), random.randint(16, 70)]
        pitch = random.choice([75, 75, 70, sizes[0], sizes[1], 3, 1, 0])
        place = 100 + run % 4 if run < 6 else random.choice([0, *range(-70, 100)])
        calls.append(f"{name}_run(y + {8 * run}, x, {sizes[0]}, {sizes[1]}, {pitch}, {place});")
    return "\n  ".join(calls)
