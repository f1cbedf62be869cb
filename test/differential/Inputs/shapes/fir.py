"""A filter: each output is a sum of inputs, weighted by a table."""

from kernel import REALS, Kernel

TYPES = REALS


def body(kernel: Kernel) -> str:
    taps, random = kernel.trips(), kernel.random
    weight = kernel.known("j", taps)
    if random.random() < 0.2:
        weight = f"({weight} * {kernel.known('j', taps)} + {kernel.number()})"
    start = random.choice(["0", "0", "y[i]", kernel.number()])
    result = random.choice(["sum", "sum", f"sum * {kernel.number()} + x[i]"])
    return f"""
  for (int i = 0; i < {kernel.bound()}; i++) {{
    T sum = {start};
    for (int j = 0; j < {taps}; j++)
      sum {kernel.plus()}= {weight} * x[{random.choice([1, 1, 2])} * i + j];
    y[i] = {result};
  }}"""
