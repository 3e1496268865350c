#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Turn the samples of measure/ipsec.sh into tables, CSV and the data for a plot."""

from pathlib import Path
from statistics import median

import samples
from samples import Key, Results
from table import print_table

COLUMNS = "contestant,traffic,sas,median_pps,min_pps,max_pps,median_mbps,driver,best_pps"
PLOTTED = {
    "null": "No cipher",
    "rc6-gcm": "RC6-GCM",
    "rc6-gcm-generic": "RC6-GCM",
    "chacha20-poly1305": "ChaCha20-Poly1305",
    "aes-gcm": "AES-GCM",
    "rc6-ctr": "RC6-CTR with HMAC",
    "rc6-cbc": "RC6-CBC with HMAC",
    "aes-cbc": "AES-CBC with HMAC",
    "serpent-cbc": "Serpent-CBC with HMAC",
}


def write_csv(results: Results, path: Path) -> None:
    rows: list[list[str | int | float]] = [[*COLUMNS.split(",")]]
    for key, series in results.items():
        pps = series.means
        mbps = median(pps) * series.bytes_each * 8 / 1e6
        rows.append([*key, median(pps), min(pps), max(pps), mbps, series.driver, series.best])
    samples.write_rows(path, rows)


def write_plot_data(results: Results, sizes: list[str], path: Path) -> None:
    """A column of Mbit/s for each curve, headed by its label."""
    drivers = samples.drivers_of(results, PLOTTED)
    labels = [samples.describe(PLOTTED[name], driver) for name, driver in drivers.items()]
    rows = [
        [size, *(f"{results[Key(name, size, 1)].best * int(size) * 8e-6:.1f}" for name in drivers)]
        for size in sizes
    ]
    samples.write_for_gnuplot(path, [["bytes", *labels], *rows])


def print_by_size(results: Results, names: list[str], loads: list[str]) -> None:
    heading = ["contestant", *(f"{load} B" if load.isdigit() else load for load in loads)]
    packets, ratios, bits = [heading], [heading], [heading]
    for name in names:
        keys = [Key(name, load, 1) for load in loads]
        row = [results[key] for key in keys]
        packets.append([name, *(f"{series.best / 1000:.0f}" for series in row)])
        ratios.append([name, *(f"{samples.over_null(results, key):.2f}" for key in keys)])
        bits.append([name, *(f"{series.best * series.bytes_each * 8e-6:.0f}" for series in row)])
    print_table("Thousands of packets a second; one core encrypts and decrypts each", packets)
    print_table("Speed over the null cipher's", ratios)
    print_table("Mbit/s of inner packets (for TCP, of payload)", bits)


def main() -> None:
    args = samples.parse_arguments(__doc__)
    results = samples.read_samples(args.samples)
    names = list(dict.fromkeys(key.contestant for key in results))
    loads = list(dict.fromkeys(key.load for key in results))
    sizes = sorted(filter(str.isdigit, loads), key=int)

    write_csv(results, args.csv)
    write_plot_data(results, sizes, args.plot_data)
    samples.print_set_up(args.kernel, samples.drivers_of(results, names))
    print_by_size(results, names, loads)
    samples.print_doubts(results)


if __name__ == "__main__":
    main()
