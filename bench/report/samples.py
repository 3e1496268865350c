# SPDX-License-Identifier: GPL-2.0
"""Shared by the reports on tunnels and disks: from many short samples to figures.

Other work on the machine only ever slows a sample down, so the best one is the figure
that repeats. Each round's mean is kept too, to show how steady the machine was.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from table import cpu_name, print_table

# How far a cell may be ahead of the null cipher, before we call the run noisy.
TOLERANCE = 1.10
KERNELS = {
    "uml": "User-Mode Linux, where only RC6 has vector code, and no FPU state is saved",
    "6.12": "Debian's 6.12 under KVM",
    "running": "the running kernel",
}
# The first that matches a driver's name says what kind of code its cipher is.
KINDS_OF_CODE = {
    "cipher_null": "",
    "rc6-avx512vl": "AVX-512VL",
    "rc6-avx512": "AVX-512",
    "rc6-avx2": "AVX2",
    "rc6-clmul": "portable C with PCLMULQDQ",
    "rc6-neon": "NEON",
    "(rc6|chacha..|serpent|twofish)-generic": "portable C",
    "chacha..-(simd|neon)|serpent-(avx|sse)|twofish-avx|aes-neon": "vector code",
    "(chacha..|aes)-lib": "the kernel's library",
    "aesni|aes-vaes|aes-ce": "AES instructions",
    "aes-(generic|arm64)": "lookup tables",
}


class Key(NamedTuple):
    """A tunnel's load is its traffic, and its size the number of SAs. A disk's load is
    reading or writing, and its size that of a sector."""

    contestant: str
    load: str
    size: int


@dataclass
class Series:
    """Rates are for each second, of what a sample counts: packets, or requests."""

    driver: str = ""
    bytes_each: float = 0
    by_round: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def best(self) -> float:
        return max(map(max, self.by_round.values()))

    @property
    def means(self) -> list[float]:
        return [len(rates) / sum(1 / rate for rate in rates) for rates in self.by_round.values()]


Results = dict[Key, Series]


def read_samples(path: Path) -> Results:
    results: Results = defaultdict(Series)
    with path.open() as file:
        for row in csv.DictReader(file):
            series = results[Key(row["contestant"], row["load"], int(row["size"]))]
            count = int(row["count"])
            series.driver = row["driver"]
            series.bytes_each = int(row["bytes"]) / count
            series.by_round[int(row["round"])].append(1e9 * count / int(row["nanoseconds"]))
    return dict(results)


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("samples", type=Path)
    parser.add_argument("csv", type=Path, help="where to write the figures")
    parser.add_argument("--kernel", choices=KERNELS, required=True)
    parser.add_argument("--plot-data", type=Path, required=True, help="a table for gnuplot")
    return parser.parse_args()


def write_rows(path: Path, rows: Iterable[Sequence[str | int | float]], gap: str = ",") -> None:
    with path.open("w") as file:
        writer = csv.writer(file, delimiter=gap, lineterminator="\n")
        for row in rows:
            writer.writerow(f"{cell:.1f}" if isinstance(cell, float) else cell for cell in row)


def write_for_gnuplot(path: Path, rows: list[list[str]]) -> None:
    """With commas between columns, gnuplot would cut a heading at one, even in quotes."""
    write_rows(path, rows, gap="\t")


def describe(title: str, driver: str) -> str:
    """For a plot, where a bare "AES" would be taken for the CPU's own instructions."""
    kind = next((kind for name, kind in KINDS_OF_CODE.items() if re.search(name, driver)), driver)
    return f"{title}, {kind}" if kind else title


def drivers_of(results: Results, order: Iterable[str]) -> dict[str, str]:
    """Of a contestant's cells, the first names its driver."""
    found = {key.contestant: series.driver for key, series in reversed(results.items())}
    return {name: found[name] for name in order if name in found}


def print_set_up(kernel: str, drivers: dict[str, str]) -> None:
    print(f"CPU: {cpu_name()}.\nKernel: {KERNELS[kernel]}.")
    print_table("Drivers", [["contestant", "driver"], *map(list, drivers.items())], text_columns=2)


def over_null(results: Results, key: Key) -> float:
    return results[key].best / results[key._replace(contestant="null")].best


def print_doubts(results: Results) -> None:
    for key in results:
        if (ratio := over_null(results, key)) > TOLERANCE:
            cell = " ".join(map(str, key))
            print(f"\nToo noisy to trust: '{cell}' beat the null cipher by {ratio - 1:.0%}.")
