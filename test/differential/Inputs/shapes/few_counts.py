"""A nest whose inner count the source narrows down to a few values."""

from kernel import TYPES as TYPES
from kernel import Kernel


def body(kernel: Kernel) -> str:
    random = kernel.random
    one, other = random.sample(range(1, 9), 2)
    count = random.choice(
        [
            f"int m = mode & 1 ? {one} : {other};",
            f"int m = {kernel.table(4, element='u8')}[mode & 3];",
            f"int m = mode; if (m != {one} && m != {other} && m != 11) continue;",
            "int m = mode; if (m > 4) continue;",
        ]
    )
    return f"""
  for (volatile int round = 0; round < 9; round++) {{
    int mode = round;
    {count}
    for (int i = 0; i < n; i++) {{
      T sum = y[i];
      for (int j = 0; j < m; j++)
        sum {kernel.plus()}= x[900 + j] * x[i + j];
      y[i] = sum;
    }}
  }}"""
