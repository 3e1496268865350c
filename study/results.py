# SPDX-License-Identifier: GPL-2.0
"""What an experiment yields."""

from collections.abc import Iterator
from typing import NamedTuple


class Figure(NamedTuple):
    measured: float
    style: str = ".2f"
    paper: float | None = None

    def __str__(self) -> str:
        claim = "" if self.paper is None else f" ({self.paper:{self.style}})"
        return f"{self.measured:{self.style}}{claim}"


Row = list[str | Figure]


class Table(NamedTuple):
    title: str
    heading: list[str]
    rows: list[Row]


Tables = Iterator[Table]
