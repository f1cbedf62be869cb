"""Judges an AArch64 kernel without the hardware.

qemu logs every block that one call of the kernel executes, library calls included. That gives an
exact instruction count. llvm-mca then runs evenly spaced windows of that instruction stream through
a core's scheduling model. Its cycles are estimates: caches always hit and branches never miss.
"""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import BenchError, llvm_tool, run

CORES = ("neoverse-n1", "cortex-a55")
WINDOWS = 11
WINDOW_INSTRUCTIONS = 4000

# Harness functions that would only swell the log.
UNTRACED = ("fill_inputs", "output_checksum")


@dataclass(frozen=True)
class Emulated:
    checksum: str
    costs: dict[str, float]  # "instructions", and estimated cycles for each of CORES


def symbol_ranges(clang: str, executable: Path) -> dict[str, range]:
    listing = run([llvm_tool(clang, "llvm-nm"), "--print-size", executable]).output
    return {
        name: range(int(start, 16), int(start, 16) + int(size, 16))
        for start, size, name in re.findall(r"^(\w+) (\w+) [tT] (\S+)$", listing, re.M)
    }


def address_filter(symbols: dict[str, range]) -> str:
    """qemu's -dfilter for everything but the UNTRACED functions."""
    spans, start = [], 0
    for hole in sorted((symbols[name] for name in UNTRACED), key=lambda span: span.start):
        if start < hole.start:
            spans.append(f"{start:#x}..{hole.start - 1:#x}")
        start = hole.stop
    return ",".join([*spans, f"{start:#x}..0xffffffffff"])


def kernel_addresses(log: Path, symbols: dict[str, range]) -> list[int]:
    """The address of each instruction executed from entering `kernel` until back in `main`."""
    blocks: dict[int, list[int]] = {}
    block: list[int] = []
    executed: list[int] = []
    with log.open() as lines:
        for line in lines:
            if line.startswith("IN:"):
                block = []
            elif line.startswith("0x"):
                block.append(int(line.partition(":")[0], 16))
                blocks[block[0]] = block
            elif line.startswith("Trace"):
                address = int(line.split("/")[1], 16)
                if executed and address in symbols["main"]:
                    return executed
                if executed or address == symbols["kernel"].start:
                    executed += blocks[address]
    raise BenchError("qemu's log shows no complete call of the kernel")


def assembly(clang: str, executable: Path, addresses: set[int]) -> dict[int, str]:
    """The instructions at these addresses, in a form that llvm-mca assembles."""
    bounds = [f"--start-address={min(addresses)}", f"--stop-address={max(addresses) + 4}"]
    objdump = llvm_tool(clang, "llvm-objdump")
    listing = run([objdump, "-d", "--no-show-raw-insn", *bounds, executable]).output
    listing = re.sub(r"0x\w+ <.*>", "target", listing)
    # llvm-mca charges 100 cycles for a call, whose instructions are in the stream already.
    listing = re.sub(r"\tbl(r?)\t", r"\tb\1\t", listing)
    rows = re.findall(r"^ *([0-9a-f]+):\s+(.*)$", listing, re.M)
    return {int(address, 16): text for address, text in rows}


def sample_windows(executed: list[int]) -> list[list[int]]:
    if len(executed) <= WINDOWS * WINDOW_INSTRUCTIONS:
        return [executed]
    stride = len(executed) // WINDOWS
    starts = (i * stride + (stride - WINDOW_INSTRUCTIONS) // 2 for i in range(WINDOWS))
    return [executed[start : start + WINDOW_INSTRUCTIONS] for start in starts]


def estimate_cycles(clang: str, executable: Path, executed: list[int]) -> dict[str, float]:
    sample = [address for window in sample_windows(executed) for address in window]
    text = assembly(clang, executable, set(sample))
    mca = [llvm_tool(clang, "llvm-mca"), "-mtriple=aarch64", "-iterations=1"]
    mca += ["-instruction-info=0", "-resource-pressure=0"]
    cycles = {}
    with tempfile.NamedTemporaryFile("w", suffix=".s") as source:
        print(*(text[address] for address in sample), sep="\n", file=source, flush=True)
        for core in CORES:
            summary = run([*mca, f"-mcpu={core}", source.name]).output
            (total,) = re.findall(r"Total Cycles: +(\d+)", summary)
            cycles[core] = int(total) * len(executed) / len(sample)
    return cycles


def emulate(clang: str, executable: Path) -> Emulated:
    """Runs a statically linked kernel once. `clang` locates the LLVM tools."""
    symbols = symbol_ranges(clang, executable)
    with tempfile.NamedTemporaryFile() as log:
        # The C library picks its string functions by processor, and neither core has SVE.
        qemu = ["qemu-aarch64", "-cpu", CORES[0], "-D", log.name, "-d", "in_asm,exec,nochain"]
        checksum = run([*qemu, "-dfilter", address_filter(symbols), executable, "once"]).output
        executed = kernel_addresses(Path(log.name), symbols)
    cycles = estimate_cycles(clang, executable, executed)
    return Emulated(checksum.strip(), {"instructions": len(executed), **cycles})
