"""Calls that pass constant lengths, tables and descriptors, directly or through a wrapper."""

from kernel import TYPES as TYPES
from kernel import Kernel


def body(kernel: Kernel) -> str:
    random, name, element = kernel.random, kernel.name, kernel.type
    sizes = [random.choice([2, 3, 4, 5, 8, 12, 24]) for _ in range(random.randint(1, 3))]
    tables = [kernel.table(size) for size in sizes]
    local = f"{random.choice(['static', ''])} __attribute__((noinline)) void {name}"
    data = f"{element} *y, const {element} *x, int n"
    rows = ", ".join(f"{{{table}, {size}, 1}}" for table, size in zip(tables, sizes, strict=True))
    kernel.globals.append(f"""\
struct {name}_filter {{ const {element} *taps; int length; long step; }};
static const struct {name}_filter {name}_filters[] = {{{rows}}};
{local}_plain({data}, const {element} *taps, int length, int step) {{
  for (int i = 0; i < n; i++) {{
    {element} sum = {random.choice(["0", "y[i]", kernel.number()])};
    for (int j = 0; j < length; j++)
      sum {kernel.plus()}= taps[j] * x[i * step + j];
    y[i] = sum{random.choice(["", " * taps[0] + taps[1]", " + taps[0] * taps[1]"])};
  }}
}}
{local}_wrapper({data}, const struct {name}_filter *filter) {{
  {name}_plain(y, x, n, filter->taps, filter->length, filter->step);
}}
{local}_by_value({data}, struct {name}_filter filter) {{
  {random.choice(["", "", "filter.length--;"])}
  for (int i = 0; i < n; i++)
    for (int j = 0; j < filter.length; j++)
      y[i] += filter.taps[j] * x[i + j];
}}""")
    calls = []
    for number in range(random.randint(2, 5)):
        pick = random.randrange(len(sizes))
        start = f"y + {100 * number}, x + {number}, n"
        taps, step = random.choice([tables[pick], tables[pick], "x"]), random.choice("112n")
        length = random.choice([sizes[pick], sizes[pick], f"n % {sizes[pick]}"])
        change = random.choice(["", "f.length = 2;", "if (n & 2) f.length = 1;", "f.step = 2;"])
        calls += random.choices(
            [
                f"{name}_plain({start}, {taps}, {length}, {step} % 4);",
                f"{name}_wrapper({start}, &{name}_filters[{pick}]);",
                f"{name}_by_value({start}, {name}_filters[{pick}]);",
                f"{name}_wrapper({start}, &(struct {name}_filter){{{taps}, {length}, 2}});",
                f"for (int k = 0; k < {len(sizes)}; k++)"
                f" {name}_wrapper({start}, {name}_filters + k);",
                f"{{ struct {name}_filter f = {{{taps}, {length}, n & 1}};"
                f" for (int k = 0; k < n % 3; k++) {{ {name}_wrapper({start}, &f); {change} }}"
                f" {change} {name}_by_value({start}, f); {name}_wrapper({start}, &f); }}",
            ],
            [4, 2, 1, 1, 1, 3],
        )
    return "\n  ".join(calls)
