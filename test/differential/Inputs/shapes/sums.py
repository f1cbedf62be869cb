"""Sums in one loop, some of which are constants once it is unrolled, and are used after it."""

from kernel import REALS, Kernel

TYPES = REALS


def body(kernel: Kernel) -> str:
    trips, random = kernel.trips(), kernel.random
    weight = kernel.known("j", trips)
    term = random.choice([weight, weight, f"{weight} * {kernel.known('j', trips)}"])
    guard = random.choice(["", "", "", f"if ({weight} > 0)", "if (x[j] > 0)"])
    return f"""
  T sum = 0, total = {random.choice(["0", kernel.number()])};
  for (int j = 0; j < {trips}; j++) {{
    {guard} sum {kernel.plus()}= {weight} * x[{random.choice(["j", "j", "2 * j", "j + n"])}];
    total += {term};
  }}
  y[0] = total * {kernel.number()} + sum;
  for (int i = 1; i < {kernel.bound()}; i++)
    y[i] = total * {random.choice(["x[i]", kernel.number()])} + y[i];"""
