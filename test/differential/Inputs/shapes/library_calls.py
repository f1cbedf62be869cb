"""Calls to libm, whose arguments are constants once the loop is unrolled."""

from kernel import REALS, Kernel

TYPES = REALS

# Each is defined on all of the argument's range.
CALLS = [
    *(f"{name}{{f}}({{a}})" for name in ["sin", "cos", "tan", "atan", "tanh", "erf", "cbrt"]),
    *(f"{name}{{f}}({{a}} / 64)" for name in ["exp", "exp2", "sinh", "cosh"]),
    *(f"{name}{{f}}(fabs{{f}}({{a}}) + 1)" for name in ["log", "log2", "log10", "sqrt"]),
    "atan2{f}({a}, {b})",
    "pow{f}(fabs{f}({b}) + 1, {a} / 32)",
    "pow{f}(fabs{f}({b}) + 1, (j & 3) - 1)",
]


def body(kernel: Kernel) -> str:
    trips, random = kernel.trips(64), kernel.random
    call = random.choice(CALLS).format(
        f="f" * (kernel.type == "float"),
        a=kernel.known("j", trips),
        b=random.choice(["x[j]", kernel.number()]),
    )
    weight = random.choice(["", f"{kernel.table(trips)}[j] * "])
    if random.random() < 0.5:
        return f"for (int j = 0; j < {trips}; j++) y[j] = {weight}x[j] * {call};"
    return f"""
  for (int i = 0; i < {kernel.bound(16)}; i++) {{
    T sum = 0;
    for (int j = 0; j < {trips}; j++)
      sum += {weight}x[i + j] * {call};
    y[i] = sum;
  }}"""
