"""Products of small matrices, the second of which reads the first from a local array."""

from kernel import REALS, Kernel

TYPES = REALS


def body(kernel: Kernel) -> str:
    random = kernel.random
    size = random.choice([3, 4, 5, 6, 8, 8, 12, 16])

    def product(result: str, left: str, right: str) -> str:
        rows = random.choice([1, 2, size])
        total = random.choice(["sum", result])
        return f"""
  for (int i = 0; i < {rows}; i++)
    for (int j = 0; j < {size}; j++) {{
      T sum;
      {total} = 0;
      for (int k = 0; k < {size}; k++)
        {total} += {left} * {right};
      {result} = {total};
    }}"""

    def operand(row: str, column: str, known: float) -> str:
        if random.random() < known:
            return f"{kernel.table(size, size)}[{row}][{column}]"
        return f"x[{random.randint(0, 99)} + {row} * {size} + {column}]"

    output = f"y[i * {size} + j]"
    if random.random() < 0.5:
        return product(output, operand("i", "k", 0.2), operand("k", "j", 0.8))
    first = product("local[i][j]", operand("i", "k", 0.3), operand("k", "j", 0.8))
    second = product(output, "local[i][k]", operand("j", "k", 0.8))
    return f"T local[{size}][{size}] = {{0}};{first}{second}"
