"""A sum of products around a loop of integers, which can be vectorized once that is gone."""

from kernel import REALS, Kernel

TYPES = REALS


def body(kernel: Kernel) -> str:
    trips, random = kernel.trips(48), kernel.random
    factor = random.choice(["(i >> (j & 7))", "(i ^ j)", "j", "n"])
    return f"""
  T total = 0;
  for (int i = 0; i < {kernel.bound()}; i++) {{
    int weight = 0;
    for (int j = 0; j < {trips}; j++)
      weight += {kernel.table(trips, element="int")}[j] * {factor};
    total += weight * {random.choice(["x[i]", "x[i]", kernel.number()])};
    y[i + 1] = {random.choice(["total", "weight"])};
  }}
  y[0] = total;"""
