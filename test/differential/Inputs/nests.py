"""Generates a C program of loop nests over constant tables, which prints a checksum per function.

Its output is the same at every -O level and on both targets, given -ffp-contract=off. Pragmas are
its only extension that plain clang ignores.
"""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import policies
import tables
from expressions import INPUT_LENGTH, Scope
from tables import Small, Table

FUNCTIONS = 4
MOST_ITERATIONS = 600  # of one nest; this also keeps the int `sum` from overflowing
DEEPEST = 4

PRELUDE = f"""\
typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef unsigned long long u64;
typedef u32 quad __attribute__((vector_size(16)));
int printf(const char *, ...);
enum {{ LENGTH = {INPUT_LENGTH} }};
u32 memory[2 * LENGTH];
u8 bytes[LENGTH];
float reals[LENGTH];
volatile int zero;
u64 trace;
__attribute__((noinline)) void note(u64 value) {{ trace = (trace ^ value) * 1099511628211u + 1; }}
__attribute__((noinline)) void note_real(double value) {{
  union {{ double real; u64 bits; }} pun = {{value}};
  note(value == value ? pun.bits ^ pun.bits >> 32 : 1);
}}
__attribute__((noinline)) void refill(u32 seed) {{
  for (int i = zero; i < 2 * LENGTH; i++) {{
    note(memory[i]);
    memory[i] = seed = seed * 1664525 + 1013904223;
    bytes[i / 2] = seed >> 24;
    reals[i / 2] = (i16)(seed >> 12) / 4096.f;
  }}
}}"""


def indent(lines: list[str]) -> list[str]:
    return [line if line.startswith("#") else f"  {line}" for line in lines]


def block(head: str, lines: list[str], tail: str = "}") -> list[str]:
    return [f"{head} {{".strip(), *indent(lines), tail]


class Function:
    """One function `u64 name(u32 *out, const u32 *in, int n)`, where 0 <= n <= 20."""

    def __init__(self, scope: Scope, pragma_rate: float) -> None:
        self.random = scope.random
        self.scope = scope
        self.pragma_rate = pragma_rate
        self.loops = 0
        self.local = Table("local[{}]", [self.random.randint(2, 12)], "integer")
        self.local_reals = Table("local_reals[{}]", [self.random.randint(2, 6)], "real")

    def header(self, scope: Scope, room: int) -> tuple[str, str, Small, int]:
        """A loop's opening and closing text, its counter, and its most iterations."""
        random = self.random
        self.loops += 1
        i = f"i{self.loops}x"
        table = scope.table("small", "integer", "real")
        trips = min(
            room, random.choice([*table.shape, *table.shape, random.randint(1, 12), 16, 33])
        )
        counter = Small(i, 0, trips - 1)
        kind = random.choice(["int", "int", "int", "u8", "i16", "u32", "u64"])
        pick = random.random()
        if pick < 0.35:
            head = f"for ({kind} {i} = 0; {i} {random.choice(['<', '!='])} {trips}; {i}++)"
            return head, "}", replace(counter, text=f"(int){i}"), trips
        if pick < 0.43:
            return f"for (int {i} = {trips - 1}; {i} >= 0; {i}--)", "}", counter, trips
        if pick < 0.5:
            step, end = random.choice([("+= 2", 2 * trips), ("+= 3", 3 * trips), ("*= 2", trips)])
            return f"for (int {i} = 1; {i} <= {end}; {i} {step})", "}", Small(i, 1, end), trips
        if pick < 0.56:
            return f"int {i} = 0;\ndo", f"}} while (++{i} < {trips});", counter, trips
        if pick < 0.76:  # triangular, or bounded by a table
            first, last = scope.small().below(trips).text, scope.small().below(trips + 1).text
            first, last = random.choice([("0", last), (first, str(trips)), (first, last)])
            return f"for (int {i} = {first}; {i} < {last}; {i}++)", "}", counter, trips
        if pick < 0.84:
            text = "".join(random.choices("abcdeh", k=trips - 1))
            head = f'for (const char *{i} = "{text}"; *{i}; {i}++)'
            return head, "}", Small(f"(*{i} - 'a')", 0, 7), trips
        if pick < 0.9 or room < 20:
            return f"for (int {i} = 0; {i} < n && {i} < {trips}; {i}++)", "}", counter, trips
        return f"for (int {i} = 0; {i} < n; {i}++)", "}", Small(i, 0, 19), 20

    def loop(self, scope: Scope, room: int) -> list[str]:
        head, tail, counter, trips = self.header(scope, room)
        inner = replace(scope, counters=[*scope.counters, counter])
        statements = [self.statement(inner) for _ in range(self.random.choice([1, 1, 1, 2, 3]))]
        for chance in (0.55, 0.1):
            if (
                room // trips > 1
                and len(inner.counters) < DEEPEST
                and self.random.random() < chance
            ):
                statements.append(self.loop(inner, room // trips))
        self.random.shuffle(statements)
        *before, keyword = head.split("\n")
        if self.random.random() < self.pragma_rate:
            before.append(policies.loop_pragma(self.random))
        return before + block(keyword, [line for each in statements for line in each], tail)

    def map_loop(self, scope: Scope) -> list[str]:
        """A run-time loop whose iterations are independent, so that it can vectorize."""
        pure = replace(scope, counters=[], helpers=[])
        head, tail, counter, _ = self.header(pure, 19)
        pure.counters.append(counter)
        weight = pure.element(pure.table("small", "integer"))
        term = f"y += ({scope.word}){weight} * in[at + {pure.small().below(32).text}];"
        body = [f"{scope.word} y = 0;", *block(head, [term], tail), "out[at] = y;"]
        return block("for (int at = 0; at < 4 * n; at++)", body)

    def assignment(self, scope: Scope) -> str:
        random = self.random
        operator = random.choice(["+=", "+=", "^=", "-=", "="])
        forms: list[Callable[[], str]] = [
            lambda: f"{random.choice('xy')} {operator} {scope.integer()};",
            lambda: f"x = x * 31 + {scope.integer(1)};",
            lambda: f"{scope.element(self.local)} {operator} {scope.integer()};",
            lambda: f"{scope.input('out')} {operator} {scope.integer()};",
            lambda: f"sum += {scope.small().below(16).text} * (i8){scope.input('bytes')};",
            lambda: f"r += {scope.real()};",
            lambda: f"{scope.element(self.local_reals)} = {scope.real()};",
            lambda: f"note({scope.integer(0)});",
        ]
        return random.choices(forms, [5, 3, 5, 4, 2, 3, 2, 1])[0]()

    def statement(self, scope: Scope) -> list[str]:
        pick = self.random.random()
        if pick < 0.65:
            return [self.assignment(scope)]
        if pick < 0.78:
            then = block(f"if ({scope.condition()})", self.statement(scope))
            return then + (block("else", [self.assignment(scope)]) if pick < 0.7 else [])
        if pick < 0.92:
            leave = self.random.choice(["break", "break", "continue", "continue", "goto done"])
            return [f"if ({scope.condition()}) {leave};"]
        labels = [f"case {value}" for value in self.random.sample(range(6), 3)] + ["default"]
        endings = ["break;", "break;", "break;", "continue;", ""]
        cases = [f"{c}: {self.assignment(scope)} {self.random.choice(endings)}" for c in labels]
        return block(f"switch ({scope.small(2).text})", cases)

    def lines(self, name: str) -> list[str]:
        random, word = self.random, self.scope.word
        constants, own = tables.define(random, "own", random.choice(["const", ""]), ["small"])
        scope = replace(self.scope, tables=[*self.scope.tables, *own, self.local, self.local_reals])
        locals_, reals = (range(table.shape[0]) for table in (self.local, self.local_reals))
        body = [
            f"typedef {random.choice(['float', 'double'])} real;",
            constants,
            f"{word} x = in[0], y = n, local[] = {{{', '.join(f'in[{i}]' for i in locals_)}}};",
            f"real r = 0, local_reals[] = {{{', '.join(f'reals[{i}]' for i in reals)}}};",
            "int sum = 0;",
        ]
        for _ in range(random.randint(1, 2)):
            plain = random.random() < 0.8
            body += self.loop(scope, MOST_ITERATIONS) if plain else self.map_loop(self.scope)
        body += ["done:", "note_real(r);", *(f"note_real(local_reals[{i}]);" for i in reals)]
        body += [*(f"x = x * 33 + local[{i}];" for i in locals_), "return x * 5 + y * 3 + sum;"]
        prefix = random.choice(["", "", "static ", "__attribute__((noinline)) "])
        lines = block(f"{prefix}u64 {name}(u32 *out, const u32 *in, int n)", body)
        if random.random() >= self.pragma_rate:
            return lines
        if random.random() < 0.5:
            return [policies.uclang_pragma(random, "function"), *lines]
        return [policies.uclang_pragma(random, "push"), *lines, "#pragma uclang pop"]


def helper(scope: Scope, name: str) -> list[str]:
    """A pure function whose loop has a constant trip count only once it is inlined."""
    inner = replace(scope, counters=[Small("i", 0, 5)])
    mixed = inner.combine("x", f"({scope.word}){inner.element(inner.table('small', 'integer'))}")
    body = [
        "typedef float real; const real r = 1; const u32 *in = memory;",
        f"{scope.word} y = 1;",
        f"for (int i = 0; i < k % 7; i++) y = y * 3 + ({scope.word})({mixed});",
        "return x + y;",
    ]
    return block(f"static {scope.word} {name}({scope.word} x, int k)", body)


def calls(random: Random, name: str) -> list[str]:
    """Calls with separate and with overlapping buffers, then prints what they did."""
    lines = []
    for out in ("memory + LENGTH", f"memory + {random.randint(0, 3)}"):
        n = f"{random.randint(0, 20)}{random.choice(['', ' + zero', ' + zero'])}"
        lines += [f"note({name}({out}, memory + 1, {n}));", f"refill({random.getrandbits(31)});"]
    return [*lines, f'printf("{name} %llx\\n", trace);']


def program(random: Random, pragma_rate: float) -> str:
    lines, main = [PRELUDE], ["refill(1);"]
    if random.random() < pragma_rate:
        lines.append(policies.uclang_pragma(random, "file"))
    scope = Scope(random, "u32", [], [], [])
    kinds = ["small", "small", "integer", "real"]
    for number, kind in enumerate(kinds + kinds[:2]):
        storage = random.choice(tables.STORAGE)
        fields = [kind, *random.sample(kinds, random.choice([0, 0, 2]))]
        definition, defined = tables.define(random, f"table{number}", storage, fields)
        lines.append(definition)
        scope.tables += defined
        if "const" not in storage:
            main.append(f"{scope.element(defined[0], 0)} = 1 + zero;")
    for number in range(2):
        lines += helper(scope, f"helper{number}")
    scope.helpers += ["helper0", "helper1"]
    for number in range(FUNCTIONS):
        own = replace(scope, word=random.choice(["u32", "u32", "u64"]))
        lines += Function(own, pragma_rate).lines(f"nest{number}")
        main += calls(random, f"nest{number}")
    return "\n".join(lines + block("int main(void)", main)) + "\n"
