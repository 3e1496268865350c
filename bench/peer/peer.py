#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: peer.py PEERS CHILDREN ROUNDS SECONDS CSV PLOT

Measure the user's own tunnels against an iperf3 server, for "make bench-ipsec PEER=".
"""

import json
import os
import signal
import socket
import sys
import tempfile
import time
from collections import defaultdict
from ipaddress import ip_address
from pathlib import Path
from statistics import median
from subprocess import TimeoutExpired

from ipsec import COLUMNS
from samples import write_for_gnuplot, write_rows
from table import print_table
from tunnel import Refusal, Section, Tunnel, find_tunnel, run

SIZES = 40, 64, 128, 342, 560, 1024, 1400
FIGURES = "packets a second", "Mbit/s", "% lost", "% of a core"
ADVICE = "Run 'iperf3 --server' at the far end, and let TCP and UDP port 5201 through to it."


def busy_seconds() -> float:
    """Of all CPUs. ESP runs largely in interrupts, which iperf3's own figure leaves out."""
    user, nice, system, _, _, irq, softirq = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + irq + softirq) / os.sysconf("SC_CLK_TCK")


def send(tunnel: Tunnel, *options: str, tries: int = 3) -> Section:
    """Return iperf3's result only if the tunnel's SAs have counted all of that traffic."""
    command = ["iperf3", "--json", "--client", tunnel.peer, "--bind", tunnel.source()]
    before = {sa["uniqueid"]: int(sa["bytes-out"]) for sa in tunnel.sas()}
    start, busy = time.monotonic(), busy_seconds()
    output = run(*command, "--connect-timeout", "3000", *options, check=False)
    cpu = 100 * (busy_seconds() - busy) / (time.monotonic() - start)
    # The server stops listening for a moment, and a late segment would spring a tunnel's trap.
    time.sleep(0.5)
    result: Section = json.JSONDecoder().raw_decode(output or "{}")[0]
    if "error" in result or not result.get("end", {}).get("sum_received", {}).get("bytes"):
        reason = result.get("error", "nothing arrived, or it is older than 3.12")
        raise Refusal(f"iperf3 cannot test through {tunnel}: {reason}\n{ADVICE}")
    after = {sa["uniqueid"]: int(sa["bytes-out"]) for sa in tunnel.sas()}
    counted = sum(now - before.get(sa, 0) for sa, now in after.items())
    # TCP's "sent" includes what was still in the socket at the end.
    size = result["end"]["sum_sent" if "--udp" in options else "sum_received"]["bytes"]
    if counted >= size:
        return result | {"cpu": cpu}
    # Rekeying takes an SA's counters with it, and is the one reason to try again.
    if before.keys() - after.keys() and tries > 1:
        return send(tunnel, *options, tries=tries - 1)
    raise Refusal(
        f"iperf3 sent {size} bytes to {tunnel.peer}, but the ESP SAs of {tunnel} counted "
        f"{counted}; another child or policy takes that traffic, perhaps in the clear"
    )


def probe(tunnel: Tunnel) -> int:
    """Send a little of each protocol, so that no flood goes outside the tunnel. Return its MTU."""
    for protocol in ["--udp"], []:
        send(tunnel, *protocol, "--blockcount", "50", "--bitrate", "5M", "--length", "500")
    ipv6 = ":" in tunnel.peer
    with socket.socket(socket.AF_INET6 if ipv6 else socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind((tunnel.source(), 0))
        udp.connect((tunnel.peer, 5201))
        # Python has no names for IPV6_MTU and IP_MTU.
        return udp.getsockopt(*((socket.IPPROTO_IPV6, 24) if ipv6 else (socket.IPPROTO_IP, 14)))


def measure(tunnel: Tunnel, load: str, seconds: str) -> list[float]:
    """The FIGURES. The load is "tcp", or the size of IP packets that go as fast as they can."""
    datagram = 0 if load == "tcp" else int(load) - (48 if ":" in tunnel.peer else 28)
    udp = ["--udp", "--length", str(datagram)] if datagram else []
    result = send(tunnel, "--time", seconds, "--bitrate", "0", *udp)
    sent, received = result["end"]["sum_sent"], result["end"]["sum_received"]
    payload = datagram or result["start"]["tcp_mss_default"]
    lost = sent["bytes"] - received["bytes"] if datagram else sent["retransmits"] * payload
    packets = received["bytes"] / payload / received["seconds"]
    megabits = 8e-6 * packets * (int(load) if datagram else payload)
    return [packets, megabits, 100 * lost / sent["bytes"], result["cpu"]]


def main(peers: str, children: str, rounds: str, seconds: str, csv: str, plot: str) -> None:
    addresses = [str(ip_address(peer)) for peer in peers.split()]
    names = children.split() or [""] * len(addresses)
    if len(addresses) not in (1, len(names)):
        raise Refusal("PEER must be one address, or one for each of the CHILDREN")
    served, mtus = {}, []
    for tunnel in list(map(find_tunnel, addresses * len(names), names)):
        with tunnel.up():
            mtus.append(probe(tunnel))
            served[tunnel] = tunnel.driver(), tunnel.transform()
    # iperf3 puts 16 bytes of its own after the headers of IP and UDP.
    least = 64 if ":" in peers else 44
    sizes = [str(size) for size in sorted({min(max(size, least), *mtus) for size in SIZES})]

    samples = defaultdict(list)
    for done in range(int(rounds)):
        for tunnel in served:
            print(f"==> Round {done + 1} of {rounds}: {tunnel}", file=sys.stderr, flush=True)
            with tunnel.up():
                for load in *sizes, "tcp":
                    samples[tunnel, load].append(measure(tunnel, load, seconds))

    medians = {cell: [*map(median, zip(*series, strict=True))] for cell, series in samples.items()}
    rows: list[list[str | int | float]]
    rows = [[*COLUMNS.split(","), "loss_percent", "cpu_percent", "transform"]]
    for (tunnel, load), (pps, mbps, *others) in medians.items():
        (low, *_), (high, *_) = min(samples[tunnel, load]), max(samples[tunnel, load])
        driver, transform = served[tunnel]
        rows.append([str(tunnel), load, 1, pps, low, high, mbps, driver, high, *others, transform])
    write_rows(Path(csv), rows)
    for tunnel, (driver, transform) in served.items():
        lines = [[n, *(f"{x:.1f}" for x in medians[tunnel, n])] for n in (*sizes, "tcp")]
        print_table(f"{tunnel}: {transform} by {driver}", [["bytes", *FIGURES], *lines])
    lines = [[size, *(f"{medians[tunnel, size][1]:.1f}" for tunnel in served)] for size in sizes]
    labels = [f"{tunnel}, {transform}" for tunnel, (_, transform) in served.items()]
    with tempfile.NamedTemporaryFile() as data:
        write_for_gnuplot(Path(data.name), [["bytes", *labels], *lines])
        script = str(Path(__file__).parent / "../report/ipsec.gnuplot")
        run("gnuplot", "-c", script, data.name, plot, "to the far end")
    print(f"==> Wrote {csv} and {plot}", file=sys.stderr)


for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    # Under nohup, a hang-up must stay ignored.
    if signal.getsignal(number) != signal.SIG_IGN:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
try:
    main(*sys.argv[1:])
except TimeoutExpired as reason:
    sys.exit(f"bench-ipsec: {reason.cmd[0]} did not end. {ADVICE}")
except (Refusal, OSError, ValueError) as reason:
    sys.exit(f"bench-ipsec: {reason}")
