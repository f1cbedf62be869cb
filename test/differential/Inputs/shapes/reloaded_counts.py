"""A nest under `trips` whose count lies in memory, where the nest's own stores may change it."""

from kernel import Kernel
from shapes.usual_trips import hint

TYPES = ["u8", "u32", "u64"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    stride = random.choice(["*count", "8", "8"])
    place = random.choice([f"i * {stride} + j", f"600 - i * {stride} - j"])
    nest = random.choice(
        [
            f"for (T j = 0; j < *count; j++) y[{place}] = (x[i + j] + j) & 7;",
            f"for (T j = 0, m = *count; j < m; j++) y[{place}] = x[i + j] & 7;",
            "for (T j = 0; j < *count; j++) sum += x[i + j] * x[j]; y[i] = sum & 7;",
            "for (T j = 0; j < *count; j++) sum += x[i + j]; if (sum & 8) y[n - i] = sum & 7;",
            "for (T j = 0; j < *count; j++) *next++ = x[i + j] & 7;",
        ]
    )
    kernel.globals.append(f"""\
__attribute__((noinline)) void {kernel.name}_nest({kernel.type} *y, const {kernel.type} *x,
                                                  const {kernel.type} *count, long n) {{
  typedef {kernel.type} T;
  T *next = y;
  for (long i = 0; i < n; i++) {{
    T sum = 0;
    {hint(kernel)}
    {nest}
  }}
}}""")
    # The count lies at every place in turn, so also on each edge of what the stores reach.
    return f"""
  for (volatile int at = 0; at < 620; at++) {{
    y[at] = 1 + at % 7 % 5 + (n & 1);
    {kernel.name}_nest(y, x, y + at, n);
    for (int i = 0, end = 620 + zero; i < end; i++)
      y[700 + at % 300] = y[700 + at % 300] * 3 + y[i];
  }}"""
