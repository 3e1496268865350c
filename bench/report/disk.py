#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Turn the samples of measure/disk.sh into tables, CSV and the data for a plot."""

from pathlib import Path
from statistics import median

import samples
from figures import SECTOR_BYTES
from samples import Key, Results, Series
from table import print_table

COLUMNS = "contestant,direction,sector_bytes,best_mb_s,median_mb_s,min_mb_s,max_mb_s,driver"
LOADS = [(direction, size) for size in (512, SECTOR_BYTES) for direction in ("read", "write")]
HEADING = ["contestant", *(f"{direction}, {size} B" for direction, size in LOADS)]
TITLES = {
    "null": "No cipher",
    "rc6-xts": "RC6-XTS",
    "rc6-xts-generic": "RC6-XTS",
    "aes-xts": "AES-XTS",
    "aes-xts-tables": "AES-XTS",
    "serpent-xts": "Serpent-XTS",
    "adiantum": "Adiantum",
}


def megabytes(series: Series, rate: float) -> float:
    return rate * series.bytes_each / 1e6


def write_csv(results: Results, path: Path) -> None:
    rows: list[list[str | int | float]] = [[*COLUMNS.split(",")]]
    for key, series in sorted(results.items()):
        rates = series.best, median(series.means), min(series.means), max(series.means)
        rows.append([*key, *(megabytes(series, rate) for rate in rates), series.driver])
    samples.write_rows(path, rows)


def speeds(results: Results, name: str) -> list[str]:
    row = (results[Key(name, *load)] for load in LOADS)
    return [f"{megabytes(series, series.best):.0f}" for series in row]


def print_speeds(results: Results, names: list[str]) -> None:
    rows = [[name, *speeds(results, name)] for name in names]
    print_table("MB/s by size of sector, one request at a time", [HEADING, *rows])
    rows = [
        [name, *(f"{samples.over_null(results, Key(name, *load)):.2f}" for load in LOADS)]
        for name in names
    ]
    print_table("Speed over the null cipher's", [HEADING, *rows])


def main() -> None:
    args = samples.parse_arguments(__doc__)
    results = samples.read_samples(args.samples)
    drivers = samples.drivers_of(results, TITLES)

    write_csv(results, args.csv)
    bars = [[samples.describe(TITLES[n], d), *speeds(results, n)] for n, d in drivers.items()]
    samples.write_for_gnuplot(args.plot_data, [HEADING, *bars])
    samples.print_set_up(args.kernel, drivers)
    print_speeds(results, list(drivers))
    samples.print_doubts(results)


if __name__ == "__main__":
    main()
