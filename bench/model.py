#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Model the shipped round loops with llvm-mca, for CPUs that we cannot time."""

import argparse
import csv
import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from table import cpu_name, print_table

LLVM_MCA = "llvm-mca-19"
CPUS = {"Zen 4": "znver4", "Sapphire Rapids": "sapphirerapids", "Ice Lake": "icelake-server"}
ITERATIONS = 200
# Each of the 20 rounds multiplies two words of a 16-byte block.
PRODUCTS_PER_BYTE = 2 * 20 / 16


class Loop(NamedTuple):
    title: str
    function: str
    lanes: int
    # The loops in a function differ in this, and so in how many blocks they take.
    multiplications: int


AVX2 = Loop("AVX2, 32 blocks", "rc6_avx2_ecb_{}", 8, 8)
LOOPS = (
    AVX2,
    Loop("AVX-512, 64 blocks", "rc6_avx512_{}_rounds", 16, 32),
    Loop("AVX-512, 32 blocks", "rc6_avx512_{}_rounds", 16, 16),
)


def loop_body(program: Path, loop: Loop, direction: str) -> str:
    """The instructions from the target of a backward jump to that jump."""
    function = loop.function.format(direction)
    dump = ["objdump", f"--disassemble={function}", "--no-show-raw-insn", str(program)]
    listing = subprocess.check_output(dump, text=True)
    code = [(int(at, 16), text) for at, text in re.findall(r"^ *(\w+):\t([^#\n]*)", listing, re.M)]
    for end, text in code:
        if jump := re.match(r"(j\w+) +(\w+) ", text):
            body = [line for at, line in code if int(jump[2], 16) <= at < end]
            innermost = not any(line.startswith("j") for line in body)
            if innermost and sum("vpmulld" in line for line in body) == loop.multiplications:
                return "\n".join(["top:", *body, f"{jump[1]} top", ""])
    raise SystemExit(f"{program} has no loop for '{loop.title}' in {function}")


def modelled(program: Path, loop: Loop, direction: str, cpu: str) -> float:
    """Cycles per byte for the 20 rounds."""
    command = [LLVM_MCA, f"-mcpu={cpu}", f"-iterations={ITERATIONS}", "-json"]
    report = subprocess.check_output(command, input=loop_body(program, loop, direction), text=True)
    cycles: int = json.loads(report)["CodeRegions"][0]["SummaryView"]["TotalCycles"]
    return cycles / ITERATIONS / (loop.multiplications * loop.lanes) * PRODUCTS_PER_BYTE


def print_models(program: Path, direction: str) -> None:
    figures = {
        loop: [modelled(program, loop, direction, cpu) for cpu in CPUS.values()] for loop in LOOPS
    }
    rows = [["round loop", *CPUS]]
    for loop in LOOPS:
        pairs = zip(figures[loop], figures[AVX2], strict=True)
        rows.append([loop.title, *(f"{ours:.2f} ({avx2 / ours:.2f}x)" for ours, avx2 in pairs)])
    print_table(f"Modelled, to {direction}: cycles per byte, and speed over AVX2", rows)


def print_host(program: Path) -> None:
    samples = subprocess.check_output([program, "100", "rc6-avx2"], text=True)
    rows = [["AVX2, 32 blocks", "modelled, rounds alone", "measured, ECB at 16 KiB"]]
    for row in csv.DictReader(samples.splitlines()):
        if (row["mode"], row["bytes"]) == ("ecb", "16384"):
            model = modelled(program, AVX2, row["direction"], "native")
            rows.append([row["direction"], f"{model:.2f}", f"{float(row['best_cpb']):.2f}"])
    if len(rows) > 1:
        print_table(f"The model beside a measurement on this {cpu_name()}", rows)
    else:
        print("\nThis CPU has no AVX2, so there is no measurement to judge the model by.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the user-space benchmark, built for x86-64")
    program = parser.parse_args().program
    print_models(program, "encrypt")
    print_models(program, "decrypt")
    print_host(program)


if __name__ == "__main__":
    main()
