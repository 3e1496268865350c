#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Run the experiments and print their tables. A figure in brackets is the paper's."""

import argparse
import csv
import os
import random

from diffusion import avalanche, runs
from results import Figure
from speeds import davies_meyer, fpga, interleave, speed
from table import print_table

EXPERIMENTS = {
    experiment.__name__.replace("_", "-"): experiment
    for experiment in (avalanche, runs, speed, interleave, davies_meyer, fpga)
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-c", dest="csv", type=argparse.FileType("w", 1), default=os.devnull)
parser.add_argument("only", nargs="*", help=", ".join(EXPERIMENTS))
args = parser.parse_args()
if unknown := set(args.only) - set(EXPERIMENTS):
    parser.error(f"there is no experiment {unknown.pop()!r}; choose from {', '.join(EXPERIMENTS)}")

writer = csv.writer(args.csv, lineterminator="\n")
writer.writerow(["experiment", "variant", "measured", "paper"])
for name in args.only or EXPERIMENTS:
    random.seed(1)
    for title, heading, rows in EXPERIMENTS[name]():
        print_table(f"{name}: {title}", [heading, *([*map(str, row)] for row in rows)])
        for row in rows:
            labels = " ".join(cell for cell in row if isinstance(cell, str) and cell)
            for column, cell in zip(heading, row, strict=True):
                if isinstance(cell, Figure):
                    variant = f"{title}: {labels}: {column}"
                    writer.writerow([name, variant, cell.measured, cell.paper])
