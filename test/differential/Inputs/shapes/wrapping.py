"""Counters and indices that wrap, after a constant or a run-time period, and fields of bits."""

from kernel import Kernel

TYPES = ["u8", "i16", "u32", "float"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    fixed = str(random.choice([2, 3, 4, 5, 8, 12, 16]))
    period = random.choice([fixed, fixed, "size", "size", "64"])
    index, advance = random.choice(
        [
            ("at", f"if (++at == {period}) at = 0;"),
            ("at", f"if (++at >= {period}) at = 0;"),
            ("at", f"at = (at + 1) % {period};"),
            ("at", f"at = (at + 1) & ({period} - 1);"),
            (f"(at = (at + 1) % {period})", ""),
            (f"i % {period}", ""),
            (f"(at + i) % {period}", ""),
            (f"(at + i) & ({period} - 1)", ""),
        ]
    )
    field = f"i * {random.choice(['3', '12', '(round + 1)'])} + {random.choice(['0', 'at'])}"
    statement = random.choice(
        [
            f"to[i] = x[i] + key[{index}];",
            f"to[i] = to[i + 1] * {kernel.number()} - key[{index}];",
            f"key[{index}] += x[i];",
            f"sum += (int)x[i] % 9 * (int)(u8)(int)key[{index}];",
            f"u32 bit = {field}; to[i] = (u32)(int)x[bit / 8 % 1024] >> bit % 8;",
            f"u64 bit = {field}; to[i] = ((const u8 *)x)[bit / 8] >> bit % 8;",
        ]
    )
    counter = random.choice(["int", "u32", "u64"])
    return f"""
  T *volatile here;
#pragma nounroll
  for (int round = 0; round < 12; round++) {{
    {counter} size = (int[]){{32, 100, 3, 64, 33, 1}}[(round + n) % 6] + zero;
    {counter} count = 17 * round + n + zero, at = {random.choice(["0", "round * round % 70"])};
    u32 sum = 0;
    here = y + 50;
    T *to = here;
    here = y + (round % 4 ? 600 : 46 + round);
    T *key = here;
    for ({counter} i = 0; i < count; i++) {{
      {statement}
      {advance}
    }}
    y[1000 + round] = (u8)(at + sum);
  }}"""
