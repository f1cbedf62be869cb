"""A running best and its place, among keys full of ties, signed zeros and NaNs."""

from kernel import REALS, Kernel

TYPES = [*REALS, "u8", "i16", "u32", "u64"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    is_real = kernel.type in REALS
    keys = "0.0, -0.0, NAN, -0.0, 0.0, 1, -1, NAN" if is_real else "0, 1, 2, 3, 9, -1, 100, -100"
    key = random.choice(["y[i]", "y[i]", "y[count - i]", "(T)-y[i]", "(T)(y[i] * y[i + 1])"])
    order = random.choice(["<", ">", "<=", ">="])
    test = random.choice([f"key {order} best", f"best {order} key", f"!(key {order} best)"])
    notes = random.choice(["", "at = i;", "at = i;", "at = 3 * i + 1, with = x[i];"])
    other = random.choice(["", "", "", f"if (key {random.choice('<>')} second) second = key;"])
    return f"""
  static const T keys[] = {{{keys}}};
#pragma nounroll
  for (int round = 0; round < 16; round++) {{
    int count = n + 13 * round + zero;
#pragma nounroll
    for (int i = 0; i < count + 2; i++)
      y[i] = keys[(u32)(long long)(x[i + round] * 99) / 7 % (round % 2 ? 5 : 8)];
    T best = keys[round / 2], second = best, with = 7;
    {random.choice(["int", "long"])} at = -1;
    for (int i = 0; i < count; i++) {{
      T key = {key};
      if ({test}) {{
        best = key;
        {notes}
      }}
      {other}
    }}
    T *results = y + 500 + 5 * round;
    results[0] = best, results[1] = second, results[2] = with, results[3] = at;
  }}"""
