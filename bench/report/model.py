#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Model the round loops with llvm-mca, for CPUs that we cannot time."""

import argparse
import csv
import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from table import cpu_name, print_table

LLVM_MCA = "llvm-mca-19"
ITERATIONS = 200
# Each of the 20 rounds multiplies two words of a 16-byte block.
PRODUCTS_PER_BYTE = 2 * 20 / 16
# How many words each kind of instruction multiplies
LANES = {r"vpmulld.*ymm": 8, r"vpmulld.*zmm": 16, r"mul\s+v": 4, r"(madd|mul)\s+w": 1}
JUMP = re.compile(r"(j\w+|b\.\w+|b|cbn?z\s+\w+,)\s+(\w+) ")


class Loop(NamedTuple):
    title: str
    function: str
    blocks: int
    # One turn of the loop does this many rounds.
    rounds: int


class Architecture(NamedTuple):
    triple: str
    cpus: dict[str, str]
    # The first is what the others are compared with.
    loops: tuple[Loop, ...]


AVX2 = Loop("AVX2", "rc6_avx2_ecb_{}", 32, 1)
X86 = Architecture(
    "x86_64-linux-gnu",
    {
        "Skylake": "skylake-avx512",
        "Ice Lake": "icelake-server",
        "Sapphire Rapids": "sapphirerapids",
        "Zen 4": "znver4",
    },
    (
        AVX2,
        Loop("AVX-512VL", "rc6_avx512vl_{}_rounds", 32, 4),
        *(Loop("AVX-512", "rc6_avx512_{}_rounds", blocks, 4) for blocks in (64, 32)),
    ),
)
ARM64 = Architecture(
    "aarch64-linux-gnu",
    {"Cortex-A53": "cortex-a53", "Cortex-A72": "cortex-a72", "Neoverse N1": "neoverse-n1"},
    (
        Loop("portable C", "rc6_{}_blocks", 3, 20),
        *(Loop("NEON", "rc6_neon_{}_rounds", blocks, 4) for blocks in (16, 8)),
    ),
)


def products(code: list[str]) -> int:
    return sum(lanes for line in code for kind, lanes in LANES.items() if re.match(kind, line))


def disassemble(arch: Architecture, binary: Path, function: str) -> list[tuple[int, str]]:
    dump = [f"{arch.triple}-objdump", f"--disassemble={function}", "--no-show-raw-insn"]
    listing = subprocess.check_output([*dump, binary], text=True)
    lines = re.findall(r"^ *(\w+):\t(.*?)(?:(?:# |//).*)?$", listing, re.M)
    if not lines:
        raise SystemExit(f"{binary} has no function {function}")
    return [(int(at, 16), text) for at, text in lines]


def loop_body(arch: Architecture, binary: Path, loop: Loop, direction: str) -> list[str]:
    """The instructions from the target of a backward jump to that jump."""
    function = loop.function.format(direction)
    code = disassemble(arch, binary, function)
    for end, text in code:
        if jump := JUMP.match(text):
            body = [line for at, line in code if int(jump[2], 16) <= at < end]
            if not any(map(JUMP.match, body)) and products(body) == 2 * loop.blocks * loop.rounds:
                return ["top:", *body, f"{jump[1]} top"]
    raise SystemExit(f"{binary} has no loop over {loop.blocks} blocks in {function}")


def modelled(arch: Architecture, binary: Path, loop: Loop, direction: str, cpu: str) -> float:
    """Cycles per byte for the 20 rounds."""
    body = loop_body(arch, binary, loop, direction)
    command = [LLVM_MCA, f"-mtriple={arch.triple}", f"-mcpu={cpu}", f"-iterations={ITERATIONS}"]
    report = subprocess.check_output([*command, "-json"], input="\n".join(body) + "\n", text=True)
    cycles: int = json.loads(report)["CodeRegions"][0]["SummaryView"]["TotalCycles"]
    return cycles / ITERATIONS / products(body) * PRODUCTS_PER_BYTE


def print_models(arch: Architecture, binary: Path, direction: str) -> None:
    figures = [
        [modelled(arch, binary, loop, direction, cpu) for cpu in arch.cpus.values()]
        for loop in arch.loops
    ]
    rows = [["round loop", *arch.cpus]]
    for loop, costs in zip(arch.loops, figures, strict=True):
        pairs = zip(costs, figures[0], strict=True)
        cells = [f"{cost:.2f} ({base / cost:.2f}x)" for cost, base in pairs]
        rows.append([f"{loop.title}, {loop.blocks} blocks", *cells])
    title = f"Modelled, to {direction}: cycles per byte, and speed over {arch.loops[0].title}"
    print_table(title, rows)


def print_host(program: Path) -> None:
    samples = subprocess.check_output([program, "100", "rc6-avx2"], text=True)
    rows = [["AVX2, 32 blocks", "modelled, rounds alone", "measured, ECB at 16 KiB"]]
    for row in csv.DictReader(samples.splitlines()):
        if (row["mode"], row["bytes"]) == ("ecb", "16384"):
            model = modelled(X86, program, AVX2, row["direction"], "native")
            rows.append([row["direction"], f"{model:.2f}", f"{float(row['best_cpb']):.2f}"])
    if len(rows) > 1:
        print_table(f"The model beside a measurement on this {cpu_name()}", rows)
    else:
        print("\nThis CPU has no AVX2, so there is no measurement to judge the model by.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the user-space benchmark, built for x86-64")
    parser.add_argument("library", type=Path, help="the user-space library, built for arm64")
    args = parser.parse_args()
    for arch, binary in (X86, args.program), (ARM64, args.library):
        print_models(arch, binary, "encrypt")
        print_models(arch, binary, "decrypt")
    print_host(args.program)


if __name__ == "__main__":
    main()
