"""Polynomials and feedback: each iteration multiplies the result of the one before."""

from kernel import REALS, Kernel

TYPES = REALS


def body(kernel: Kernel) -> str:
    trips, random = kernel.trips(64), kernel.random
    factor = random.choice(["x[i]", "x[i]", kernel.number(), f"{kernel.table(trips)}[j]"])
    addend = random.choice([kernel.known("j", trips), kernel.known("j", trips), "x[i + j]"])
    return f"""
  for (int i = 0; i < {random.choice(["1", kernel.bound()])}; i++) {{
    T value = {random.choice(["0", "x[i]", kernel.number()])};
    for (int j = 0; j < {trips}; j++)
      value = value * {factor} {kernel.plus()} {addend};
    y[i] = value;
  }}"""
