# SPDX-License-Identifier: GPL-2.0
"""The experiments that time something. docs/papers.md names the table that each one checks."""

import ctypes
import os
import random
import timeit
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

from native import (
    SHIPPED,
    Call,
    aligned,
    buffer,
    c,
    constant,
    encrypt,
    openssl,
    require,
    time_calls,
)
from results import Figure, Row, Table, Tables

TEXT = aligned(random.Random(1).randbytes(40 * 1024))
KEY = TEXT[:16]
LENGTH = 8192
BEST = c.best_backend()
IN_LIBTOMCRYPT = {"RC6": c.register_cipher(c.rc6_desc), "AES": c.register_cipher(c.aes_desc)}
# In Mbit/s, for 64 to 320 kilobits of data
PAPER_CBC = {
    ("encrypt", "RC6", 128): (30517, 30517, 26153, 26039, 25794),
    ("encrypt", "RC6", 192): (30517, 30517, 26153, 26039, 26815),
    ("encrypt", "RC6", 256): (30517, 30517, 26153, 26851, 26584),
    ("encrypt", "AES", 128): (78.7, 66.9, 70.1, 74.6, 88.2),
    ("encrypt", "AES", 192): (78.1, 94.1, 99.3, 99.8, 105.8),
    ("encrypt", "AES", 256): (97.8, 110.7, 114.0, 108.1, 119.7),
    ("decrypt", "RC6", 128): (30517, 30517, 27899, 26039, 26815),
    ("decrypt", "RC6", 192): (30517, 30517, 27899, 26580, 27509),
    ("decrypt", "RC6", 256): (30517, 30517, 27462, 27122, 27278),
    ("decrypt", "AES", 128): (23.2, 30.3, 32.5, 33.7, 32.6),
    ("decrypt", "AES", 192): (31.9, 36.1, 39.9, 40.1, 41.3),
    ("decrypt", "AES", 256): (37.8, 45.1, 46.7, 46.4, 46.2),
}
output = aligned(bytes(len(TEXT)))


def expanded(key: bytes) -> Any:
    schedule = buffer(constant("rc6_key_bytes"))
    require(not c.rc6_expand_key(schedule, key, len(key)), "the key is taken")
    return schedule


def cbc_call(direction: str, who: str, key_bits: int, length: int) -> Call:
    """The call's first output is checked against libtomcrypt's."""
    key, iv, expected = TEXT[: key_bits // 8], buffer(16), buffer(length)
    # libtomcrypt's state needs under half of this.
    state = buffer(16384)
    c.cbc_start(IN_LIBTOMCRYPT[who[:3]], iv, key, len(key), 0, state)
    call: Call = c[f"cbc_{direction}"], TEXT, output, length, buffer(state.raw)
    call[0](TEXT, expected, length, state)
    if who == "RC6":
        call = c[f"rc6_{direction}_cbc"], expanded(key), output, TEXT, length, iv, BEST
    elif who == "AES (OpenSSL)":
        mode = ctypes.c_void_p(openssl.EVP_get_cipherbyname(b"aes-%d-cbc" % key_bits))
        context = ctypes.c_void_p(openssl.EVP_CIPHER_CTX_new())
        openssl.EVP_CipherInit(context, mode, key, iv, direction == "encrypt")
        openssl.EVP_CIPHER_CTX_set_padding(context, 0)
        call = openssl.EVP_CipherUpdate, context, output, buffer(4), TEXT, length
    call[0](*call[1:])
    require(output[:length] == expected.raw, "CBC agrees with libtomcrypt")
    return call


def speed() -> Tables:
    ciphers, lengths = ("RC6", "AES (OpenSSL)", "AES (tables)"), range(LENGTH, 6 * LENGTH, LENGTH)
    cases = list(product(("encrypt", "decrypt"), ciphers, (128, 192, 256)))
    cycles, hertz = time_calls([cbc_call(*case, length) for case in cases for length in lengths])
    rows: list[Row] = []
    for i, (direction, who, key_bits) in enumerate(cases):
        costs = [cycles[5 * i + j] / length for j, length in enumerate(lengths)]
        claims = zip(costs, PAPER_CBC[direction, who[:3], key_bits], strict=True)
        speeds = [Figure(8e-6 * hertz / cost, ".0f", claim) for cost, claim in claims]
        rows.append([direction, who, str(key_bits), *speeds, Figure(costs[-1])])
    heading = ["Direction", "Cipher", "Key", *(f"{n // 128} Kb" for n in lengths), "Cycles/byte"]
    yield Table("CBC in Mbit/s", heading, rows)

    # These are the rounds of 1024 blocks, and the paper's CPU ran at 2400 MHz.
    chains, _ = time_calls([(f, TEXT, 20 * 1024, 7) for f in (c.critical_path, c.multiplications)])
    costs, rows = [cycles[0] / LENGTH, *(n / 16 / 1024 for n in chains)], []
    names = "shipped code", "latency bound", "multiplications alone"
    for name, cost in zip(names, costs, strict=True):
        rows.append([name, Figure(cost), Figure(8 * 2400 / cost, ".0f", 30517)])
    yield Table("Bounds", ["RC6-CBC encryption", "Cycles/byte", "Mbit/s at 2.4 GHz"], rows)

    # OpenSSL has a schedule for each direction. The paper gives kilobits in all.
    rc6, aes = constant("rc6_key_bytes"), 2 * constant("aes_key_bytes")
    row: Row = [Figure(rc6, "d"), Figure(aes, "d"), Figure(rc6 / aes, paper=2448 / 287)]
    yield Table("Memory", ["Key", "RC6 bytes", "AES bytes", "Ratio"], [["both directions", *row]])


def ccm_call(function: Any) -> Call:
    """The call's first output is checked against libtomcrypt's."""
    nonce, expected, tag, tag_length = TEXT[:13], buffer(LENGTH), buffer(16), ctypes.c_ulong(16)
    sizes = [ctypes.c_ulong(size) for size in (len(KEY), len(nonce), 0, LENGTH)]
    start = IN_LIBTOMCRYPT["RC6"], KEY, sizes[0], None, nonce, sizes[1], None, sizes[2]
    c.ccm_memory(*start, TEXT, sizes[3], expected, tag, ctypes.byref(tag_length), 0)
    # These flags stand for a length of 2 bytes, and in the MAC's first block for a tag of 16.
    mac = buffer(encrypt(SHIPPED, KEY, b"\x39" + nonce + LENGTH.to_bytes(2)))
    mask = encrypt(SHIPPED, KEY, b"\1" + nonce + b"\0\0")
    counter = buffer(b"\1" + nonce + b"\0\1")
    call: Call = function, expanded(KEY), output, TEXT, LENGTH, mac, counter
    call[0](*call[1:])
    ours = output.raw[:LENGTH] + bytes(a ^ b for a, b in zip(mac.raw[:16], mask, strict=True))
    require(ours == expected.raw + tag.raw, "CCM agrees with libtomcrypt")
    return call


def interleave() -> Tables:
    paper = {1: 470, 2: 418, 3: None, 4: 309, 8: 199, 16: None, 24: None, 32: None, 256: None}
    key = expanded(KEY)
    cases = [(n, backend) for n in paper for backend in (0, c.avx2_backend(16 * n))]
    cycles, _ = time_calls([(c.encrypt_again, key, output, 16 * n, 768 // n, b) for n, b in cases])
    rows: list[Row] = []
    for i, (n, claim) in enumerate(paper.items()):
        portable, avx2 = (Figure(cost / 768, ".0f", claim) for cost in cycles[2 * i :][:2])
        rows.append([str(n), portable, avx2 if c.avx2_backend(16 * n) else ""])
    yield Table("Cycles per block", ["Blocks at once", "Portable", "AVX2"], rows)

    mode = key, output, TEXT, LENGTH, buffer(16), BEST
    alone = [(c.rc6_encrypt_cbc, *mode), (c.rc6_crypt_ctr, *mode)]
    cycles, _ = time_calls([*alone, ccm_call(c.ccm_in_one_pass), ccm_call(c.ccm_in_two_passes)])
    names, rows = ("CBC-MAC alone", "CTR alone", "CCM in one pass", "CCM in two passes"), []
    for name, cost in zip(names, cycles, strict=True):
        extras: Row = [Figure(cost / other - 1, "+.0%", 0.1) for other in cycles[:2]]
        rows.append([name, Figure(cost / LENGTH), *(extras if "CCM" in name else ["", ""])])
    yield Table("CCM", ["8 KiB", "Cycles/byte", "Over CBC-MAC alone", "Over CTR alone"], rows)


def davies_meyer() -> Tables:
    calls: dict[str, Call] = {}
    for size in 16, 32, 128:
        digest, expected = buffer(16), 0
        c.davies_meyer(digest, TEXT, LENGTH, size)
        for at in range(0, LENGTH, size):
            expected ^= int.from_bytes(encrypt(20, TEXT[at : at + size], expected.to_bytes(16)))
        require(digest.raw == expected.to_bytes(16), "the model has the same hash")
        calls[f"RC6 with {8 * size}-bit keys"] = c.davies_meyer, digest, TEXT, LENGTH, size
    calls["SHA-256 (OpenSSL)"] = openssl.SHA256, TEXT, LENGTH, output
    sha256, room = c.register_hash(c.sha256_desc), ctypes.byref(ctypes.c_ulong(32))
    calls["SHA-256 (portable C)"] = c.hash_memory, sha256, TEXT, LENGTH, output, room
    cycles, _ = time_calls(list(calls.values()))
    results = zip(calls, cycles, (98, 49, 13, None, None), strict=True)
    rows: list[Row] = [[name, Figure(cost / LENGTH, ".1f", claim)] for name, cost, claim in results]
    yield Table("Hashes", ["Hash of 8 KiB", "Cycles/byte"], rows)


def gigabits(threads: int) -> Figure:
    """By the wall clock, from the first thread's start to the last one's end."""
    key, texts, times = expanded(KEY), [aligned(bytes(16384)) for _ in range(threads)], 2048

    def encrypt_all() -> None:
        list(pool.map(lambda text: c.encrypt_again(key, text, len(text), times, BEST), texts))

    with ThreadPoolExecutor(threads) as pool:
        seconds = min(timeit.repeat(encrypt_all, number=1, repeat=100))
    return Figure(8e-9 * threads * times * 16384 / seconds, ".1f", 15.2)


def fpga() -> Tables:
    rows: list[Row] = []
    for bits, cases in (8, 1 << 8), (16, 1 << 16), (32, 1 << 32), (64, 1 << 24):
        mismatches = c.count_mismatches(bits, ctypes.c_uint64(cases))
        require(not mismatches, f"the identity holds for {bits} bits")
        tried = f"all {cases}" if bits < 64 else f"{cases} at random"
        rows.append([str(bits), tried, Figure(mismatches, "d")])
    yield Table("Identity", ["Word size", "Inputs tried", "Mismatches"], rows)

    names = product(("plain", "half_width"), ("latency", "independent"))
    cycles, _ = time_calls([(c["_".join(name)], TEXT, LENGTH) for name in names])
    costs = [Figure(cost / LENGTH, ".1f") for cost in cycles]
    rows = [["plain", *costs[:2]], ["half-width", *costs[2:]]]
    yield Table("Cycles per word", ["x(2x + 1) in 32 bits", "In a chain", "Independent"], rows)

    cpus = len(os.sched_getaffinity(0))
    rows = [["one core", gigabits(1)], [f"all {cpus} CPUs", gigabits(cpus)]]
    yield Table("Throughput", ["ECB encryption", "Gbit/s"], rows)
