"""Searches that have a bound and another way out, and numbers that are divided down to nothing."""

from kernel import Kernel

TYPES = ["u8", "i16", "u32", "u64"]


def body(kernel: Kernel) -> str:
    random = kernel.random
    test = random.choice(
        ["x[i] == x[round + 20]", "(x[i] ^ y[i]) % 32 == 0", "(sum += (u8)x[i]) > 99u * round"]
    )
    way_out = random.choice(["break;", "{ sum = x[i]; break; }", "goto next;"])
    step = random.choice([1, 1, 2, 8])
    loop = random.choice(
        [
            f"for (; i < count; i += {step}) if ({test}) {way_out}",
            f"for (i = count; i > 0; i -= {step}) if ({test}) {way_out}",
            f"do {{ if ({test}) {way_out} }} while (++i < count);",
            f"while (!({test}) && i < count) i++;",
            "for (unsigned short v = x[round] >> round % 16; v; v /= 10) sum += v % 10 << i++;",
        ]
    )
    return f"""
#pragma nounroll
  for (int round = 0; round < 40; round++) {{
    {random.choice(["int", "long"])} i = {random.choice(["0", "round % 3"])};
    int count = round * n / 8 + zero;
    u32 sum = 0;
    {loop}
    y[700 + round] = sum;
  next:
    y[800 + round] = i;
  }}"""
