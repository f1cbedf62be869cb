"""Linear recurrences on integers: hashes, checksums, prefix sums and generators."""

from kernel import Kernel

TYPES = ["u8", "i16", "u32", "u64"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    state = random.choice(["u32", "u32", "u64", "u8", "unsigned short"])
    factor = random.choice(["31u", "33u", "1103515245u", "-1u", "factor", "256u"])
    item = random.choice(["x[i]", "x[i]", "x[count - i]", "(x[i] ^ i)", "x[i] * 3u", "y[i + 1]"])
    update = random.choice(
        [
            f"a = a * {factor} + {item};",
            f"a = (a + {item}) * {factor};",
            f"a = (a * {factor} + {item}) & 0x7fffffff;",
            f"a = (a << 5) - a + {item};",
            f"a = {item} - a;",
            f"a += {item};",
            f"a += {item}, b += a;",
            f"b += a, a += {item}, c += b;",
            f"c = a, a = a * {factor} + b + {item}, b = c;",
            f"a = a * {factor} + 12345;",
            f"a = a * {factor} + {item}, b += x[i + 1];",
        ]
    )
    store = random.choice(["", "", "y[i] = a;", "y[i] = (a >> 3) ^ b;", "y[i] = x[i];"])
    return f"""
#pragma nounroll
  for (int round = 0; round < 6; round++) {{
    {state} a = x[round], b = {random.choice(["0", "x[9]"])}, c = 0;
    u32 factor = x[round + 20];
    int count = {random.choice(["n + 31 * round + zero"] * 3 + ["256"])};
    for (int i = 0; i < count; i++) {{
      {" ".join(random.sample([update, store], 2))}
    }}
    y[900 + round] = a ^ (u64)a >> 8 ^ (u64)a >> 24, y[910 + round] = b, y[920 + round] = c;
  }}"""
