"""Blocks of short rows, between pointers that overlap in every way or not at all."""

from kernel import Kernel

TYPES = ["u8", "u8", "i16", "u32", "float"]


def operand(kernel: Kernel) -> str:
    random = kernel.random
    return random.choice(
        [
            "from[j]",
            f"from[j + {random.randint(1, 3)}]",
            "from[j + stride]",
            "from[width - j]",
            "to[j]",
            "x[j + 7]",
            "from[5]",
            "x[40 - i]",
            "(signed char)x[3]",
            "j",
            f"{random.randint(1, 300)}",
        ]
    )


def expression(kernel: Kernel, depth: int) -> str:
    """An int that stays within 24 bits, whatever the depth."""
    random = kernel.random
    if not depth:
        value = operand(kernel)
        return f"(short)({value})" if kernel.type == "u32" else value
    a, b = expression(kernel, depth - 1), expression(kernel, random.randrange(depth))
    return random.choice(
        [
            f"({a} + {b})",
            f"({a} - {b})",
            f"(({a} + {b} + 1) >> {random.randint(1, 9)})",
            f"((u8){a} * (signed char){b})",
            f"((u8){a} * (u8){b} >> {random.randint(0, 9)})",
            f"(int)((u32){a} >> {random.randint(10, 20)})",
            f"__builtin_abs({a} - {b})",
            f"({{ int v = {a}; v < 0 ? 0 : v > 255 ? 255 : v; }})",
            f"({{ int v = {a}, w = {b}; (u32)v < (u32)w ? v : w; }})",
            f"({{ int v = {a}, w = {b}; v > w ? v ^ 5 : w & 1023; }})",
        ]
    )


def body(kernel: Kernel) -> str:
    random = kernel.random
    if kernel.type == "float":
        value = f"{operand(kernel)} * {kernel.number()} + {operand(kernel)}"
    else:
        value = expression(kernel, random.randint(1, 3))
    statement = random.choice(
        [
            f"to[j] = {value};",
            f"to[j] = {value};",
            f"to[width - j] = {value};",
            f"to[j] = {value}, to[j + 200] += from[j];",
            f"T sum = 0; for (int k = 0; k < 2; k++) sum += {value} + from[j + k]; to[j] = sum;",
        ]
    )
    run_time = "(int[]){4, 8, 16, 32, 5, 0}[(round + n) % 6] + zero"
    width = random.choice([run_time, run_time, str(random.choice([4, 6, 8, 12, 16, 32, 48]))])
    # Apart from the kernel, so that the rows count as most of its work.
    kernel.globals.append(f"""
__attribute__((noinline, optnone))
void {kernel.name}_renew({kernel.type} *y, const {kernel.type} *x, int round) {{
  for (int i = 100; i < 500; i++)
    y[600 + (i + round) % 251] += y[i], y[i] = x[i];
}}""")
    return f"""
  T *volatile here;
#pragma nounroll
  for (int round = 0; round < 84; round++) {{
    int width = {width}, stride = 34 + zero;
    int distance = (int[]){{400, 0, 1, -1, 3, -4, 7, -8, 15, -16, 31, -34, 40, -90}}[round / 6];
    here = y + 150;
    T *to = here;
    here = y + 150 + distance;
    const T *from = here;
    for (int i = 0; i < {random.choice(["1", "4", "n % 5"])}; i++) {{
      for (int j = 0; j < width; j++) {{
        {statement}
      }}
      to += stride, from += {random.choice(["stride", "width", "20"])};
    }}
    {kernel.name}_renew(y, x + round, round);
  }}"""
