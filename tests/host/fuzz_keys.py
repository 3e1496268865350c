#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: fuzz_keys.py RC6-RESCUE SEED COUNT

Write COUNT random keys down in random styles, in the current folder. With a header,
rc6-rescue must find each key. Without one, it must refuse the text or write what
libtomcrypt makes of the data, also after a typo. Heavy damage must not crash it.
"""

import lzma
import random
import subprocess
import sys
from pathlib import Path

from fuzz_headers import START, VOLUMES, forge_luks1, plain_text

PREFIXES = ["", "", "", "0x", "0X", "\\x"]
SEPARATORS = [" ", ":", "-", ", ", "\t", '", "', "\u00a0"]
LINE_ENDS = ["\n", "\r\n", "\r", " \\\n", "\n\n"]
MARGINS = ["", "", "  ", "> ", "# ", "part one: ", "\x1b[32m"]
# These take a line's number and its offset. Not every key with such margins can be found.
NUMBERED = ["{0}: ", "line {0}: ", "{0:02}. ", "{1:08x}: "]
OTHER_TEXT = ["", "MK dump:\t", "key=", "'", "Saved on 2024-03-01 for sda2: ", "\ufeff"] + [
    "\nUUID: 50f004c7-c64c-46b3-8096-65543c906b79\nKey: ",
    "\n0 4096 crypt rc6-xts-plain64 ",
]
TYPOS = ["O", "O", "l", "g", "x", "?", "\u041e", "", "11"]


def write_down(key: bytes, margin: str) -> tuple[str, list[int]]:
    """Returns the text, and where the key's digits are in it."""
    prefix, separator, line_end = map(random.choice, (PREFIXES, SEPARATORS, LINE_ENDS))
    per_word, per_line = 1 << random.randrange(8), 8 << random.randrange(5)
    digits = random.choice([key.hex(), key.hex().upper()])
    text, places = random.choice(OTHER_TEXT), []
    for at in range(len(key)):
        if at % per_line == 0:
            text += (line_end if at else "") + margin.format(at // per_line + 1, at) + prefix
        elif at % per_word == 0:
            text += separator + prefix
        places += [len(text), len(text) + 1]
        text += digits[2 * at : 2 * at + 2]
    return text + line_end + random.choice(OTHER_TEXT), places


def rescue(text: bytes, options: list[str], expected: bytes | None, may_refuse: bool) -> bool:
    """Returns whether rc6-rescue took the text."""
    # With --force, a misread key is not hidden by a refusal of the noise that it gives.
    command = [sys.argv[1], "--force", "--volume-key-file=-", *options, "image", "-"]
    result = subprocess.run(command, input=text, capture_output=True, timeout=60)
    if may_refuse and result.returncode in (1, 2) and result.stderr and not result.stdout:
        return False
    if result.returncode or expected not in (None, result.stdout):
        sys.exit(f"status {result.returncode} or wrong data: {options} {text!r}\n{result.stderr!r}")
    return True


def check(template: bytes) -> bool:
    """Returns whether rc6-rescue took the sound text without a header."""
    cipher, keys = random.choice([("rc6-xts-plain64", 2), ("rc6-cbc-plain", 1)])
    key = random.randbytes(keys * random.choice([16, 24, 32, 32]))
    fields = {"encryption": cipher, "offset": START, "sector_size": 512}
    image = bytearray(template[:START] + random.randbytes(512))
    forge_luks1(image, fields, key)
    Path("image").write_bytes(image)
    expected, _ = plain_text(bytes(image), fields, key)
    headless = [f"--cipher={cipher}", f"--offset={START // 512}"]
    headless += random.choice([[], [f"--key-size={8 * len(key)}"]])

    margin = random.choice(MARGINS + NUMBERED)
    text, places = write_down(key, margin)
    rescue(text.encode(), [], expected, margin in NUMBERED)
    taken = rescue(text.encode(), headless, expected, True)
    at, typo = random.choice(places), random.choice(TYPOS)
    # A line's number can make up for a digit that left no trace, and 0x5 is a whole byte.
    if typo in ("O", "l", "g") or margin not in NUMBERED and (typo or "x" not in text.lower()):
        rescue((text[:at] + typo + text[at + 1 :]).encode(), headless, expected, True)

    damaged = bytearray(text.encode())
    for _ in range(1 << random.randrange(8)):
        damaged[random.randrange(len(damaged))] = random.choice(
            [*b"\x1b[x0\r\n\0 ", random.randrange(256)]
        )
    rescue(bytes(damaged[: random.randrange(2 * len(damaged))]), headless, None, True)
    return taken


def main() -> None:
    random.seed(sys.argv[2])
    template = lzma.decompress((VOLUMES / "luks1-xts.img.xz").read_bytes())
    taken = [check(template) for _ in range(int(sys.argv[3]))]
    print(f"{sum(taken)} of {len(taken)} texts were taken without a header")
    if sum(taken) < len(taken) / 2:
        sys.exit("too many were refused")
    # The first of these words is the longest key, and the second is too long for one.
    options = ["--cipher=rc6-xts-plain64", "--key-size=4080"]
    if [rescue(b"11" * size + b"\n", options, None, True) for size in (510, 511)] != [True, False]:
        sys.exit("the longest key was not found, or a longer word was taken for it")


if __name__ == "__main__":
    main()
