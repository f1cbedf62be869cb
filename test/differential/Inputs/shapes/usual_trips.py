"""A nest under `trips`, which lists its inner count or only others."""

from kernel import TYPES as TYPES
from kernel import Kernel

# Loops over j < m, with counts that are plain, shifted, scaled, divided or counted down.
HEADS = [
    "for (int j = 0; j < m; j++)",
    "for (int j = 0; j < m; j++)",
    "for (int j = 1; j <= m; j++)",
    "for (int j = 1; j < m; j++)",
    "for (int j = 0; j < 2 * m - 1; j++)",
    "for (int j = 0; j < m; j += 2)",
    "for (int j = m; j-- > 0;)",
    "for (int j = n & 1; j < m; j++)",
    "for (u8 j = 0; j != (u8)m; j++)",
    "for (u64 j = 0; j < (u64)m; j++)",
    "for (int j = i & 1; j < m; j++)",
]


def hint(kernel: Kernel) -> str:
    counts = kernel.random.choices([1, 2, 3, 3, 4, 4, 5, 6, 11], k=kernel.random.randint(1, 4))
    return f'_Pragma("uclang loop trips({", ".join(map(str, counts))})")'


def body(kernel: Kernel) -> str:
    random = kernel.random
    weight = random.choice(["x[900 + j]", f"{kernel.table(16)}[j]", kernel.number()])
    work = random.choice(
        [
            f"sum {kernel.plus()}= {weight} * x[i + j];",
            f"y[100 + i * m + j] += {weight} * x[i * m + j];",
            f"{{ if (x[i + j] > x[j] * 2) break; sum += {weight} * x[j]; }}",
            f"{{ if (x[i + j] == x[3]) goto end; y[200 + j] = sum += {weight}; }}",
            "y[100 + i * m + j] = x[j];",
            f"{hint(kernel)} for (int k = 0; k < m; k++) sum += {weight} * x[i + j * m + k];",
        ]
    )
    second = f"{hint(kernel)} {random.choice(HEADS)} y[800 + j] += sum * x[j];"
    return f"""
  for (volatile int round = 0; round < 7; round++) {{
    int m = round;
    {random.choice(["", "", hint(kernel)])}
    for (int i = 0; i < n; i++) {{
      T sum = {random.choice(["0", "y[i]"])};
      {hint(kernel)}
      {random.choice(HEADS)}
        {work}
      {random.choice(["", "", second])}
      y[i] += sum;
    }}
  end:;
  }}"""
