"""A loop whose row is chosen by a value in memory, which one of its own stores may change."""

from kernel import Kernel

TYPES = ["u8", "i16", "u32"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    row = random.choice(["x[(*choice & 7) * 100 + i]", "x[(*choice & 7) * 100 + 90 - i]"])
    uniform = random.choice(["gains[*choice & 15]", "gains[choice[*choice & 3] & 15]"])
    statements = [
        f"to[i] += {random.choice([row, 'x[i]'])} * (u32){uniform};",
        f"to[i + 120] = to[i] + (u32){random.choice([row, uniform])};",
    ]
    return f"""
  T *volatile here;
#pragma nounroll
  for (int round = 0; round < 36; round++) {{
    int count = (int[]){{8, 16, 70}}[round % 3] + zero;
    int places[] = {{700, 100, 101, 107, 131, 220, 225}};
    here = y + 100;
    T *to = here;
    here = y + places[round / 3 % 7];
    const T *choice = here;
    here = y + (round < 21 ? 800 : places[round % 7] - 2);
    const T *gains = here;
    for (int i = 0; i < {random.choice(["count", "8", "16", "32"])}; i++) {{
      {" ".join(random.sample(statements, random.randint(1, 2)))}
    }}
    y[900 + round] = to[5] + to[125] + to[7];
  }}"""
