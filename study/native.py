# SPDX-License-Identifier: GPL-2.0
"""Calling and timing C: loops.c, the module's core, libtomcrypt and OpenSSL."""

import ctypes
import math
import mmap
import os
import time
from pathlib import Path
from typing import Any

FOLDER = Path(os.environ["STUDY_BUILD"])
SECONDS_PER_TABLE = 3
# As in loops.c, any other cipher is the model with that many rounds.
SHIPPED, AES = -1, -2

c = ctypes.CDLL(str(FOLDER / "libstudy.so"))
openssl = ctypes.CDLL("libcrypto.so")
c.encrypt_ecb.restype = ctypes.c_bool
for function in c.ticks_of, c.ticks_of_calibration, c.ticks_now, c.count_mismatches:
    function.restype = ctypes.c_uint64
c.ticks_of.argtypes = [ctypes.c_void_p] * 7
openssl.EVP_CIPHER_CTX_new.restype = openssl.EVP_get_cipherbyname.restype = ctypes.c_void_p
buffer = ctypes.create_string_buffer

# A C function, and then its arguments, which are integers and pointers.
Call = tuple[Any, ...]


def require(condition: object, what: str) -> None:
    if not condition:
        raise SystemExit(f"study: expected that {what}")


def constant(name: str) -> int:
    return ctypes.c_int.in_dll(c, name).value


def aligned(contents: bytes) -> Any:
    """Vector code is slower on the buffers that Python allocates, which straddle cache lines."""
    pages = mmap.mmap(-1, len(contents))
    pages.write(contents)
    return (ctypes.c_char * len(contents)).from_buffer(pages)


def encrypt(cipher: int, key: bytes, text: bytes) -> bytes:
    output = buffer(len(text))
    require(c.encrypt_ecb(cipher, key, len(key), output, text, len(text)), "the key is taken")
    return output.raw


def time_calls(calls: list[Call]) -> tuple[list[float], float]:
    """Each call's cycles at its best of many turns, and the cycles in a second."""
    best, calibration = [math.inf] * len(calls), math.inf
    start, first_tick = time.monotonic(), c.ticks_now()
    while time.monotonic() - start < SECONDS_PER_TABLE:
        for i, call in enumerate(calls):
            best[i] = min(best[i], c.ticks_of(*call, *[0] * (7 - len(call))))
            calibration = min(calibration, c.ticks_of_calibration())
    ticks, seconds = c.ticks_now() - first_tick, time.monotonic() - start
    cycles_per_tick = constant("calibration_cycles") / calibration
    return [least * cycles_per_tick for least in best], cycles_per_tick * ticks / seconds
