# SPDX-License-Identifier: GPL-2.0
"""The first lines of "make bench": which cipher is fastest on this CPU."""

from figures import PACKET_BYTES, SECTOR_BYTES, Cell, Figures, fastest
from table import cpu_name, print_table

# Each cipher's implementations on the CPU as it is, and its modes for a sector and a packet.
CIPHERS = {
    "RC6": (r"rc6-\w+", "xts", "gcm"),
    "AES-256": (r"\w+-aes256", "xts", "gcm"),
    "AES-128": (r"\w+-aes128", "xts", "gcm"),
    "ChaCha20-Poly1305": (r"\w+-chacha20", "poly1305", "poly1305"),
}


def comparison(speeds: dict[str, float], peer: str) -> str:
    faster, slower = sorted(("RC6", peer), key=speeds.__getitem__, reverse=True)
    ratio = speeds[faster] / speeds[slower]
    if ratio < 1.05:
        return f"RC6 and {peer} are level"
    return f"{faster} is {ratio:.1f} times as fast as {slower}"


def print_answer(figures: Figures, clock: float) -> None:
    sectors, packets = {}, {}
    rows = [["cipher", f"{SECTOR_BYTES}-byte sector", f"{PACKET_BYTES}-byte packet"]]
    for cipher, (names, sector_mode, packet_mode) in CIPHERS.items():
        sector = fastest(figures, Cell(names, sector_mode, "encrypt", SECTOR_BYTES))
        packet = fastest(figures, Cell(names, packet_mode, "encrypt", PACKET_BYTES))
        sectors[cipher], packets[cipher] = (clock / figures[c] / 1e6 for c in (sector, packet))
        cells = (sectors[cipher], sector.name), (packets[cipher], packet.name)
        rows.append([cipher, *(f"{speed:5.0f} {name}" for speed, name in cells)])

    title = f"MB/s to encrypt, on one core of this {cpu_name()} at {clock / 1e9:.1f} GHz"
    print_table(title, rows, text_columns=3)
    print(f"\nFor disks, in XTS: {comparison(sectors, 'AES-256')}.")
    print(f"For tunnels, in GCM: {comparison(packets, 'AES-256')},")
    print(f"and {comparison(packets, 'ChaCha20-Poly1305')}.")
    if rows[1][2].endswith("rc6-generic"):
        print("On this CPU a tunnel uses the kernel's GCM instead; make bench-ipsec times that.")


def print_cpu_row(figures: Figures, clock: float) -> None:
    """This CPU's row for the table in docs/performance.md."""
    cells = [
        fastest(figures, Cell(CIPHERS[cipher][0], mode, "encrypt", size))
        for mode, size in (("xts", SECTOR_BYTES), ("gcm", PACKET_BYTES))
        for cipher in ("RC6", "AES-256")
    ]
    drivers = dict.fromkeys(cell.name.removeprefix("rc6-") for cell in cells[::2])
    speeds = [f"{clock / figures[cell] / 1e6:.0f}" for cell in cells]
    heading = ["CPU", "best driver", "GHz", "RC6-XTS", "AES-XTS", "RC6-GCM", "AES-GCM"]
    row = [cpu_name(), ", ".join(drivers), f"{clock / 1e9:.1f}", *speeds]
    print_table("For docs/performance.md, if it lacks this CPU", [heading, row], text_columns=2)
