"""Short loops that LLVM unrolls early, and that uclang may keep for the vectorizer."""

from kernel import REALS, Kernel

TYPES = REALS


def body(kernel: Kernel) -> str:
    random = kernel.random
    trips = random.choice([8, 12, 16, 24])
    factor = random.choice(["x[j]", "x[j]", "(T)j", "scale"])
    addend = random.choice(["x[j + 1]", "y[j]", kernel.number()])
    guard = random.choice(["", "if (x[j] > 0)"])
    return f"""
  for (int i = 0; i < {random.choice(["1", "n"])}; i++, x += 5, y += 9) {{
    T scale = {kernel.number()};
    for (int j = 0; j < {trips}; j++) {{
      {guard} y[j] = {factor} * {kernel.number()} + {addend};
      scale += {kernel.number()};
    }}
  }}"""
