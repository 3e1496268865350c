#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Turn the samples of ipsec/measure.sh into tables and CSV."""

import argparse
import csv
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from table import cpu_name, print_table

BY_SAS = {"mix-sending": "sending only", "mix-both-ends": "both ends"}
TABLE_AES_GCM = "gcm_base(ctr(aes-generic),ghash-generic)"
KERNELS = {
    "uml": "User-Mode Linux, which saves no FPU state and has no AES-NI, SHA or CLMUL drivers",
    "6.12": "Debian's 6.12 under KVM",
    "running": "the running kernel",
}


@dataclass
class Series:
    driver: str = ""
    pps: list[float] = field(default_factory=list)
    mbps: list[float] = field(default_factory=list)

    def spread(self) -> str:
        """Half the range, as a share of the median."""
        return f"±{50 * (max(self.pps) - min(self.pps)) / median(self.pps):.0f}%"


# By contestant, traffic and number of SAs.
Results = dict[tuple[str, str, int], Series]


def read_samples(path: Path) -> Results:
    results: Results = defaultdict(Series)
    with path.open() as file:
        for row in csv.DictReader(file):
            series = results[row["contestant"], row["traffic"], int(row["sas"])]
            series.driver = row["driver"]
            series.pps.append(1e6 * int(row["packets"]) / int(row["microseconds"]))
            series.mbps.append(8 * int(row["bytes"]) / int(row["microseconds"]))
    return dict(results)


def write_csv(results: Results, path: Path) -> None:
    with path.open("w") as file:
        print("contestant,traffic,sas,median_pps,min_pps,max_pps,median_mbps,driver", file=file)
        writer = csv.writer(file, lineterminator="\n")
        for key, series in results.items():
            figures = median(series.pps), min(series.pps), max(series.pps), median(series.mbps)
            writer.writerow([*key, *(f"{figure:.1f}" for figure in figures), series.driver])


def print_by_size(results: Results) -> None:
    drivers = {name: series.driver for (name, kind, _), series in results.items() if kind == "mix"}
    kinds = list(dict.fromkeys(kind for _, kind, _ in results if kind not in BY_SAS))
    heading = ["contestant", *(f"{kind} B" if kind.isdigit() else kind for kind in kinds)]
    packets, bits = [heading], [heading]
    for name in drivers:
        row = [results[name, kind, 1] for kind in kinds]
        packets.append([name, *(f"{median(s.pps) / 1000:.0f} {s.spread()}" for s in row)])
        bits.append([name, *(f"{median(s.mbps):.0f}" for s in row)])
    print_table("Drivers", [["contestant", "driver"], *map(list, drivers.items())], text_columns=2)
    print_table("Thousands of packets a second: median, and half the range", packets)
    print_table("Mbit/s of inner packets (for TCP, of payload): median", bits)


def print_by_sas(results: Results) -> None:
    rows = [["timed", "contestant", "SAs", "thousands a second", "ns a packet", "over 1 SA"]]
    for (name, kind, sas), series in results.items():
        if kind in BY_SAS:
            cost = 1e9 / median(series.pps)
            extra = cost - 1e9 / median(results[name, kind, 1].pps)
            rate = f"{median(series.pps) / 1000:.0f} {series.spread()}"
            rows.append([BY_SAS[kind], name, str(sas), rate, f"{cost:.0f}", f"{extra:+.0f}"])
    print_table("The mix, with each packet on a random SA", rows, text_columns=2)


def print_targets(results: Results) -> None:
    # Where AES has only tables to begin with, there is no separate contestant.
    tables = next((key[0] for key, s in results.items() if TABLE_AES_GCM in s.driver), "")
    rows = [["RC6-GCM", "over", "found", "target", "verdict"]]
    for size, peer, target in (
        ("1400", tables, 3.0),
        ("1400", "null", 0.5),
        ("64", "rc6-gcm-template", 1.0),
    ):
        ours, theirs = results.get(("rc6-gcm", size, 1)), results.get((peer, size, 1))
        if ours and theirs and "rfc4106-gcm-rc6-" in ours.driver:
            ratio = median(ours.pps) / median(theirs.pps)
            found, verdict = f"{ratio:.2f}x", "met" if ratio >= target else "MISSED"
        else:
            found, verdict = "", "not measured"
        rows.append([f"{size} B", peer or "table-based AES", found, f"{target}x", verdict])
    print_table("Targets", rows, text_columns=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--kernel", choices=KERNELS, required=True)
    args = parser.parse_args()

    results = read_samples(args.samples)
    write_csv(results, args.csv)
    print(f"CPU: {cpu_name()}.\nKernel: {KERNELS[args.kernel]}.")
    print("One core encrypts, forwards and decrypts each packet.")
    print_by_size(results)
    print_by_sas(results)
    print_targets(results)


if __name__ == "__main__":
    main()
