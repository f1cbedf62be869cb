"""One loop fills a local array, and later ones read it while they wait on their own state."""

from kernel import Kernel

TYPES = ["u32", "u64"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    seeded, length = random.choice([(4, 24), (8, 32), (16, 48)])
    near, far = random.randint(1, 3), random.randint(3, seeded)
    middle = random.choice([length, length // 2])
    mixes = ["(b ^ c ^ d)", "((b & c) | (~b & d))", "((b & c) | (b & d) | (c & d))"]

    def rounds(start: int, end: int) -> str:
        return f"""
  for (int i = {start}; i < {end}; i++) {{
    T t = (a << 5 | a >> 27) + {random.choice(mixes)} + e + w[i] + {kernel.number()};
    e = d, d = c, c = b << 30 | b >> 2, b = a, a = t;
  }}"""

    return f"""
  T w[{length}], a = y[0], b = y[1], c = y[2], d = y[3], e = y[4];
  for (int i = 0; i < {seeded}; i++)
    w[i] = x[n + i];
  for (int i = {seeded}; i < {length}; i++) {{
    T t = w[i - {near}] ^ w[i - {far}] ^ w[i - {seeded}];
    w[i] = t << 1 | t >> 31;
  }}
  {rounds(0, middle)}
  {rounds(middle, length) if middle < length else ""}
  y[0] += a, y[1] += b, y[2] += c, y[3] += d, y[4] += e;
  {random.choice(["", "", "y[5] = w[n % 16];"])}"""
