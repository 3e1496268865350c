#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: time_traffic.py TURNS FAR-NETNS <CELLS

Each line of the input is a cell of the benchmark: LABEL KIND SOURCE DESTINATION. In each turn,
every cell sends a few short bursts. For each burst this prints the LABEL, the packets, their
bytes and the nanoseconds that they took, as CSV.

KIND is a size in bytes, or "mix". UDP packets then go into the veth "client", and every one must
leave FAR-NETNS by the device "sink". A veth hands each packet through the whole stack before the
next is sent, so the time to send them is the time to deliver them. With the KIND "tcp", a burst
is written to a connection and read from its other end, in FAR-NETNS.

The kernel's pktgen cannot make IP packets under 44 bytes, and iperf3 reports nothing shorter
than a tenth of a second.
"""

import ctypes
import os
import socket
import struct
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

# A burst is one system call, which in UML costs more than a packet does.
BURST_PACKETS = 100
# The first burst of a turn finds the caches cold.
BURSTS_A_TURN = 3
# These sizes are from "The Case for RC6".
MIX = [40, 560, 40, 40, 1500, 40, 560, 40, 40, 560]
# The frames go to the address that ipsec.sh gives the device "lan", and hold IPv4.
ETHERNET_HEADER = bytes.fromhex("020000000101 020000000102 0800")
# This makes packets of 1400 bytes. Time stamps take 12 bytes of each segment.
TCP_SEGMENT = 1360
TCP_BURST_BYTES = BURST_PACKETS * (TCP_SEGMENT - 12)
SO_SNDBUFFORCE, SO_RCVBUFFORCE = 32, 33
# In UML, reading the clock is a system call too.
CLOCK_COST = min(-time.perf_counter_ns() + time.perf_counter_ns() for _ in range(1000))

libc = ctypes.CDLL(None)
near, far = (os.open(path, os.O_RDONLY) for path in ("/proc/self/ns/net", sys.argv[2]))
# Each step is one turn, and gives the bytes of a burst and the time that each burst took.
Cell = Iterator[tuple[int, list[int]]]


def require(condition: bool, flaw: str) -> None:
    if not condition:
        raise OSError(flaw)


def enter(namespace: int) -> None:
    require(libc.setns(namespace, 0) == 0, "cannot enter a namespace")


def time_bursts(send: Callable[[], bool]) -> list[int]:
    times = []
    for _ in range(BURSTS_A_TURN):
        start = time.perf_counter_ns()
        require(send(), "a burst was cut short")
        times.append(time.perf_counter_ns() - start - CLOCK_COST)
    return times


def udp_frame(size: int, source: str, destination: str) -> bytes:
    addresses = socket.inet_aton(source) + socket.inet_aton(destination)
    header = struct.pack("!BxH4xBB", 0x45, size, 64, socket.IPPROTO_UDP)
    checksum = -int.from_bytes(header + addresses, "big") % 0xFFFF
    udp = struct.pack("!2xHH2x", 9, size - 20).ljust(size - 20, b"\0")
    return ETHERNET_HEADER + header + checksum.to_bytes(2, "big") + addresses + udp


def delivered() -> int:
    return int(Path("/proc/self/net/dev").read_text().partition("sink:")[2].split()[9])


def udp_cell(kind: str, source: str, destination: str) -> Cell:
    sizes = ((MIX if kind == "mix" else [int(kind)]) * BURST_PACKETS)[:BURST_PACKETS]
    frames = {n: ctypes.create_string_buffer(udp_frame(n, source, destination)) for n in set(sizes)}
    # Python has no sendmmsg(), so these are C's struct iovec and struct mmsghdr.
    iovecs = {
        size: (ctypes.c_size_t * 2)(ctypes.addressof(frame), len(ETHERNET_HEADER) + size)
        for size, frame in frames.items()
    }
    messages = b"".join(
        struct.pack("PIPNPNi0PI0P", 0, 0, ctypes.addressof(iovecs[size]), 1, 0, 0, 0, 0)
        for size in sizes
    )
    enter(near)
    link = socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
    link.bind(("client", 0))
    enter(far)
    while True:
        expected = delivered() + BURSTS_A_TURN * BURST_PACKETS
        times = time_bursts(
            lambda: libc.sendmmsg(link.fileno(), messages, BURST_PACKETS, 0) == BURST_PACKETS
        )
        require(delivered() >= expected, "packets were lost")
        yield sum(sizes), times


def tcp_socket(namespace: int, address: str) -> socket.socket:
    """Each buffer takes a whole burst, so that one thread can be both ends."""
    enter(namespace)
    end = socket.socket()
    end.setsockopt(socket.SOL_SOCKET, SO_SNDBUFFORCE, 16 * TCP_BURST_BYTES)
    end.setsockopt(socket.SOL_SOCKET, SO_RCVBUFFORCE, 16 * TCP_BURST_BYTES)
    end.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 30, 0))
    end.setsockopt(socket.SOL_TCP, socket.TCP_MAXSEG, TCP_SEGMENT)
    end.setsockopt(socket.SOL_TCP, socket.TCP_NODELAY, 1)
    end.bind((address, 0))
    return end


def tcp_cell(source: str, destination: str) -> Cell:
    sender, listener = tcp_socket(near, source), tcp_socket(far, destination)
    listener.listen()
    sender.connect(listener.getsockname())
    receiver, text = listener.accept()[0], bytearray(TCP_BURST_BYTES)

    def send() -> bool:
        sent = sender.send(text, socket.MSG_DONTWAIT)
        return receiver.recv_into(text, sent, socket.MSG_WAITALL) == len(text)

    while True:
        yield len(text), time_bursts(send)


cells = {
    label: tcp_cell(*ends) if kind == "tcp" else udp_cell(kind, *ends)
    for label, kind, *ends in map(str.split, sys.stdin)
}
rows: list[str] = []
for label in list(cells) * int(sys.argv[1]):
    try:
        size, times = next(cells[label])
    except OSError as error:
        sys.exit(f"{label}: {error}")
    rows += (f"{label},{BURST_PACKETS},{size},{nanoseconds}" for nanoseconds in times)
print(*rows, sep="\n")
