#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Turn the CSV of "make bench" into an answer, and the tables behind it."""

import argparse
from pathlib import Path

from answer import print_answer, print_cpu_row
from figures import PACKET_BYTES, TUNNEL_BYTES, Cell, Figures, fastest, read_figures
from table import print_table

RC6_PEERS = "(cryptopp|libtomcrypt)-rc6"
SIZES = (16, 64, 256, 512, PACKET_BYTES, 4096, 65536)
TABLES = (
    (("ctr",), "encrypt"),
    (("xts",), "encrypt"),
    (("xts",), "decrypt"),
    (("gcm", "poly1305"), "encrypt"),
    (("gcm", "poly1305"), "decrypt"),
    (("cbc",), "encrypt"),
    (("cbc",), "decrypt"),
)


def print_by_size(
    figures: Figures, modes: tuple[str, ...], direction: str, in_kernel: bool
) -> None:
    title = f"{modes[0].upper()} {direction}{' in the kernel' if in_kernel else ''}"
    baseline = Cell("kernel-template-rc6", modes[0], direction, 4096)
    if not in_kernel:
        baseline = fastest(figures, baseline._replace(name=RC6_PEERS))
    sizes = sorted((*SIZES, TUNNEL_BYTES)) if "gcm" in modes else SIZES
    rows = [["implementation", *(f"{size} B" for size in sizes), "speed at 4096 B"]]
    for cell, cycles in sorted(figures.items(), key=lambda item: item[1]):
        wanted = cell.mode in modes and cell.direction == direction and cell.size == 4096
        if wanted and cell.name.startswith("kernel-") == in_kernel:
            by_size = [f"{figures[cell._replace(size=size)]:.2f}" for size in sizes]
            rows.append([cell.name, *by_size, f"{figures[baseline] / cycles:.2f}x"])
    print_table(f"{title}: cycles per byte, and speed over {baseline.name}", rows)


def print_32_bit_build(figures: Figures) -> None:
    rows = [["implementation", "mode", "64 B", f"{PACKET_BYTES} B", "cost over our CTR"]]
    ctr = Cell("i386-rc6-generic", "ctr", "encrypt", PACKET_BYTES)
    for cell, cycles in sorted(figures.items(), key=lambda item: item[1]):
        if cell.mode in ("ctr", "gcm", "ctr-sha256") and cell[2:] == ctr[2:]:
            costs = figures[cell._replace(size=64)], cycles, cycles / figures[ctr]
            rows.append([cell.name, cell.mode, *(f"{cost:.2f}" for cost in costs)])
    print_table("A build for 32-bit x86: cycles per byte to encrypt", rows, text_columns=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--kernel", choices=("uml", "running", "none"), default="none")
    parser.add_argument("--brief", action="store_true", help="only the answer")
    parser.add_argument("--clock", type=float, required=True, help="cycles in a second")
    parser.add_argument("--driver", required=True, help="the code that the kernel would pick")
    parser.add_argument("--release", default="", help="of the code that was timed")
    args = parser.parse_args()
    figures = read_figures(args.csv)
    narrow = {cell: figures.pop(cell) for cell in list(figures) if cell.name.startswith("i386-")}

    print_answer(figures, args.clock, args.driver)
    if args.brief:
        return
    for modes, direction in TABLES:
        print_by_size(figures, modes, direction, in_kernel=False)
    if args.kernel != "none":
        for modes, direction in TABLES:
            print_by_size(figures, modes, direction, in_kernel=True)
    if args.kernel == "uml":
        print("\nUser-Mode Linux flatters SIMD: it saves no FPU state and has no retpolines.")
    if narrow:
        print_32_bit_build(narrow)
    print_cpu_row(figures, args.clock, args.driver, args.release)


if __name__ == "__main__":
    main()
