"""Recursive filters on integers, with their taps written out or in a loop of constant length."""

from kernel import Kernel

TYPES = ["u8", "i16", "u32"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    order = random.choice([4, 4, 6, 8, 8, 10, 12, 16])
    ages = list(range(1, order + 1))[:: random.choice([1, -1])]
    sign = random.choice("++-")
    taps = random.choice(
        [
            " ".join(f"sum += (u32)x[{age}] * at[{sign}(i - {age})];" for age in ages),
            f"for (int k = 1; k <= {order}; k++) sum += (u32)x[k] * at[{sign}(i - k)];",
        ]
    )
    return f"""
  T *at = y + 500;
  for (int i = 0; i < 5 * n; i++) {{
    u32 sum = {random.choice(["0", "x[100 + i]"])};
    {taps}
    at[{sign}i] = x[200 + i] + (sum >> {random.randint(0, 12)});
  }}"""
