#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Turn the benchmark's CSV into tables, and hold it against our targets."""

import argparse
import csv
from pathlib import Path
from typing import NamedTuple

from table import cpu_name, print_table


class Cell(NamedTuple):
    name: str
    mode: str
    direction: str
    size: int


Figures = dict[Cell, float]

RC6_PEERS = ("cryptopp-rc6", "libtomcrypt-rc6")
SIZES = (16, 64, 256, 512, 1424, 4096, 65536)
KEY_SIZE = 32
# In TARGETS, this stands for the fastest of our back ends.
BEST = "best"
MAIN_TABLES = ((("ctr",), "encrypt"), (("xts",), "encrypt"), (("gcm", "poly1305"), "encrypt"))
ALL_TABLES = (
    *MAIN_TABLES,
    (("xts",), "decrypt"),
    (("gcm", "poly1305"), "decrypt"),
    (("cbc",), "encrypt"),
    (("cbc",), "decrypt"),
)

# What, ours, the floor and the aim, as speed over the faster peer.
TARGETS = (
    ("CTR, 4 KiB", Cell(BEST, "ctr", "encrypt", 4096), 3.9, 5.0),
    ("XTS encrypt, 4 KiB", Cell(BEST, "xts", "encrypt", 4096), 4.1, 5.5),
    ("XTS decrypt, 4 KiB", Cell(BEST, "xts", "decrypt", 4096), 4.1, 5.5),
    ("XTS encrypt, 512 B", Cell(BEST, "xts", "encrypt", 512), 3.7, 5.0),
    ("XTS decrypt, 512 B", Cell(BEST, "xts", "decrypt", 512), 3.7, 5.0),
    ("CBC decrypt, 4 KiB", Cell(BEST, "cbc", "decrypt", 4096), 3.2, 4.4),
    ("CBC encrypt, 4 KiB", Cell("rc6-generic", "cbc", "encrypt", 4096), 1.2, 1.3),
    ("Portable C, CTR, 4 KiB", Cell("rc6-generic", "ctr", "encrypt", 4096), 2.0, 2.3),
    ("Key set-up", Cell("rc6-generic", "setkey", "encrypt", KEY_SIZE), 0.9, 1.1),
    ("GCM, 1424 B", Cell(BEST, "gcm", "encrypt", 1424), 0.75, 1.0),
)


def read_figures(path: Path) -> Figures:
    with path.open() as file:
        return {
            Cell(row["implementation"], row["mode"], row["direction"], int(row["bytes"])): float(
                row["best_cpb"]
            )
            for row in csv.DictReader(file)
        }


def vector_backends(figures: Figures) -> list[str]:
    """Our back ends in assembly, the fastest first."""
    names = {cell.name for cell in figures if cell.name.startswith("rc6-")} - {"rc6-generic"}
    return sorted(names, key=lambda name: figures[Cell(name, "ctr", "encrypt", 4096)])


def faster_rc6_peer(figures: Figures, cell: Cell) -> Cell:
    peers = [cell._replace(name=name) for name in RC6_PEERS]
    return min((peer for peer in peers if peer in figures), key=figures.__getitem__)


def print_by_size(
    figures: Figures, modes: tuple[str, ...], direction: str, in_kernel: bool
) -> None:
    title = f"{modes[0].upper()} {direction}{' in the kernel' if in_kernel else ''}"
    baseline = Cell("kernel-template-rc6", modes[0], direction, 4096)
    if not in_kernel:
        baseline = faster_rc6_peer(figures, baseline)
    rows = [["implementation", *(f"{size} B" for size in SIZES), "speed at 4096 B"]]
    for cell, cycles in sorted(figures.items(), key=lambda item: item[1]):
        wanted = cell.mode in modes and cell.direction == direction and cell.size == 4096
        if wanted and cell.name.startswith("kernel-") == in_kernel:
            by_size = [f"{figures[cell._replace(size=size)]:.2f}" for size in SIZES]
            rows.append([cell.name, *by_size, f"{figures[baseline] / cycles:.2f}x"])
    print_table(f"{title}: cycles per byte, and speed over {baseline.name}", rows)


def print_key_setup(figures: Figures) -> None:
    keys = sorted((figures[cell], cell) for cell in figures if cell.mode == "setkey")
    rows = [[cell.name, f"{cycles * cell.size:.0f}"] for cycles, cell in keys]
    print_table("Setting up a 256-bit key", [["implementation", "cycles"], *rows])


def print_targets(figures: Figures) -> None:
    rows = [["target", "peer", "speed", "floor", "aim", "verdict"]]
    for what, ours, floor, aim in TARGETS:
        if ours.name == BEST:
            ours = ours._replace(name=next(iter(vector_backends(figures)), BEST))
        if ours not in figures:
            rows.append([what, "", "", f"{floor}x", f"{aim}x", "not on this CPU"])
            continue
        peer = faster_rc6_peer(figures, ours)
        if ours.mode == "gcm":
            peer = ours._replace(name="openssl-chacha20", mode="poly1305")
        speed = figures[peer] / figures[ours]
        verdict = "aim met" if speed >= aim else "floor met" if speed >= floor else "MISSED"
        rows.append([what, peer.name, f"{speed:.2f}x", f"{floor}x", f"{aim}x", verdict])
    print_table("Targets", rows, text_columns=2)


def print_costs(figures: Figures) -> None:
    """What authentication costs, and what a message too short to fill a pass does."""

    def cost(name: str, mode: str, size: int, direction: str = "encrypt") -> float:
        return figures[Cell(name, mode, direction, size)] * size

    rows = [["implementation", "ratio", "worst case", "found"]]
    for name in [*vector_backends(figures), "rc6-generic"]:
        if Cell(name, "gcm", "encrypt", 4096) in figures:
            ratio = cost(name, "gcm", 4096) / cost(name, "ctr", 4096)
            rows.append([name, "GCM's cost over CTR's, 4 KiB", "", f"{ratio:.2f}"])
        if name == "rc6-generic":
            continue
        if Cell(name, "gcm", "encrypt", 4096) in figures:
            ratio = cost("openssl-chacha20", "poly1305", 65536) / cost(name, "gcm", 65536)
            rows.append([name, "GCM's speed over ChaCha20-Poly1305, 64 KiB", "", f"{ratio:.2f}"])
        short = [c for c in figures if c.name == name and c.size < 128]
        for what, cells in (
            ("CTR", [c for c in short if c.mode == "ctr"]),
            ("XTS", [c for c in short if c.mode == "xts" and c.size % 16 == 0]),
            ("XTS with stealing", [c for c in short if c.mode == "xts" and c.size % 16]),
        ):
            ratio, worst = max(
                (figures[c] * c.size / cost(name, c.mode, 128, c.direction), c) for c in cells
            )
            where = f"{worst.direction}, {worst.size} B"
            rows.append([name, f"A shorter message over 128 B, {what}", where, f"{ratio:.2f}"])
    print_table("Costs", rows, text_columns=3)


def print_limits(figures: Figures) -> None:
    def against(name: str, other: str, size: int | None = None) -> list[tuple[Cell, Cell]]:
        return [
            (cell, cell._replace(name=other))
            for cell in figures
            if cell.name == name and size in (None, cell.size) and cell.mode != "setkey"
        ]

    limits = []
    for name in vector_backends(figures):
        longer = [(c, c._replace(size=4096)) for c in figures if c.name == name and c.size > 4096]
        api = (f"kernel-{name}", f"kernel-bare-{name}")
        limits += [
            (f"{name} over portable", 5, against(name, "rc6-generic")),
            (f"{name}, up to 1 MiB over 4 KiB", 5, longer),
            (f"{name} over portable, in the kernel", 5, against(api[0], "kernel-rc6-generic")),
            (f"{name}, crypto API over bare code, 4 KiB", 5, against(*api, 4096)),
            (f"{name}, crypto API over bare code, 512 B", 12, against(*api, 512)),
        ]
    rows = [["extra cost per byte", "worst case", "found", "limit", "verdict"]]
    for what, limit, pairs in limits:
        costs = [(100 * (figures[a] / figures[b] - 1), a) for a, b in pairs if b in figures]
        if costs:
            percent, cell = max(costs)
            where = f"{cell.mode} {cell.direction}, {cell.size} B"
            verdict = "met" if percent <= limit else "MISSED"
            rows.append([what, where, f"{percent:+.1f}%", f"{limit}%", verdict])
    print_table("Limits", rows, text_columns=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--kernel", choices=("uml", "running", "none"), default="none")
    parser.add_argument("--brief", action="store_true", help="only the main tables by size")
    args = parser.parse_args()
    figures = read_figures(args.csv)

    print(f"CPU: {cpu_name()}. Best of many interleaved samples, on one core.")
    for modes, direction in MAIN_TABLES if args.brief else ALL_TABLES:
        print_by_size(figures, modes, direction, in_kernel=False)
    if args.brief:
        return
    print_key_setup(figures)
    if args.kernel != "none":
        for modes, direction in ALL_TABLES:
            print_by_size(figures, modes, direction, in_kernel=True)
    if args.kernel == "uml":
        print("\nUser-Mode Linux flatters SIMD: it saves no FPU state and has no retpolines.")
    print_targets(figures)
    print_costs(figures)
    print_limits(figures)


if __name__ == "__main__":
    main()
