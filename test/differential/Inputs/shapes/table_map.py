"""Independent iterations that multiply constants with each other, or with inputs."""

from kernel import REALS, Kernel

TYPES = REALS


def body(kernel: Kernel) -> str:
    trips, random = kernel.trips(), kernel.random
    left = kernel.known("j", trips)
    right = random.choice([kernel.known("j", trips), "x[j]"])
    addend = random.choice(["x[0]", "x[j]", "y[j]", kernel.known("j", trips)])
    value = f"{left} * {right} {kernel.plus()} {addend}"
    loop = f"for (int j = 0; j < {trips}; j++) y[j] = {value};"
    if random.random() < 0.6:
        return loop
    return f"for (int i = 0; i < n; i++, x += 3, y += 7) {loop}"
