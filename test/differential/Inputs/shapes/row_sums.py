"""Sums over a block with rows of constant width: of differences, squares and products."""

from kernel import Kernel

TYPES = ["u8", "u8", "i16"]


def term(kernel: Kernel) -> str:
    return kernel.random.choice(
        [
            "__builtin_abs(a[j] - b[j])",
            "__builtin_abs(a[j] - b[j])",
            "(u32)(a[j] - b[j]) * (a[j] - b[j])",
            "a[j] * b[j]",
            "a[j] - b[j + 1]",
            "a[j]",
            "(a[j] > b[j])",
        ]
    )


def body(kernel: Kernel) -> str:
    random = kernel.random
    total = random.choice(["u32", "u32", "u64", "unsigned short"])
    second = random.choice(["", "", f"other += {term(kernel)};"])
    # A sum that is needed after each row has to be added up there.
    after_row = random.choice(["", "", "", "y[100 + i] = sum;", "other ^= sum;", "sum *= 3;"])
    kernel.globals.append(f"""
__attribute__((noinline))
u64 {kernel.name}_block({kernel.type} *y, const {kernel.type} *a, const {kernel.type} *b,
                        long stride, int rows) {{
  {total} sum = {random.choice(["0", "rows", "-5"])}, other = 0;
  for (int i = 0; i < {random.choice(["rows", "rows", "16"])}; i++, a += stride, b += stride) {{
    for (int j = 0; j < {random.choice([4, 8, 8, 16, 16, 32])}; j++) {{
      sum += {term(kernel)};
      {second}
    }}
    {after_row}
  }}
  return sum + (u64)other * 77;
}}""")
    return f"""
#pragma nounroll
  for (int rows = 0; rows < 20; rows++) {{
    u64 sum = {kernel.name}_block(y, x + n, x + 3 * rows, 37 + zero, rows + zero);
    __builtin_memcpy(y + 200 + 8 * rows, &sum, sizeof sum);
  }}"""
