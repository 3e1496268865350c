#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: fuzz_keys.py RC6-RESCUE SEED COUNT

Write COUNT random keys down in random styles, in the current folder. With a header
or without, rc6-rescue must take each key and write what libtomcrypt makes of the data.
After any typo it must refuse the text and name the line. Heavy damage must not crash it.
"""

import lzma
import random
import re
import subprocess
import sys
from pathlib import Path

from fuzz_headers import START, VOLUMES, forge_luks1, plain_text

PREFIXES = ["", "", "", "0x", "0X", "\\x"]
SEPARATORS = [" ", ":", "-", ", ", "\t", '", "', "\u00a0"]
LINE_ENDS = ["\n", "\r\n", "\r", " \\\n", "\n\n"]
MARGINS = ["", "", "  ", "\t\t"]
AROUND = [
    ("", ""),
    ("\ufeff", "\n"),
    ("key=", "\n"),
    ("The key of sda2:\n", "\n"),
    ("'", "'"),
    ("\u201c", "\u201d"),
    ('{"key": "', '"}'),
    ("UUID: 50f004c7-c64c-46b3-8096-65543c906b79\nMK dump:\t", "\n"),
]
TYPOS = ["O", "l", "g", "x", "?", "\u041e", "", "11", " ", ":", "=", "\0"]


def write_down(key: bytes) -> tuple[str, list[int]]:
    """Returns the text, and where the key's digits are in it."""
    prefix, separator, line_end, margin = map(
        random.choice, (PREFIXES, SEPARATORS, LINE_ENDS, MARGINS)
    )
    per_word, per_line = 1 << random.randrange(8), 8 << random.randrange(5)
    digits = random.choice([key.hex(), key.hex().upper()])
    text, ending = random.choice(AROUND)
    places = []
    for at in range(len(key)):
        if at % per_line == 0:
            text += (line_end if at else "") + margin + prefix
        elif at % per_word == 0:
            text += separator + prefix
        places += [len(text), len(text) + 1]
        text += digits[2 * at : 2 * at + 2]
    return text + ending, places


def rescue(text: bytes, options: list[str]) -> subprocess.CompletedProcess[bytes]:
    # With --force, a misread key is not hidden by a refusal of the noise that it gives.
    command = [sys.argv[1], "--force", "--volume-key-file=-", *options, "image", "-"]
    result = subprocess.run(command, input=text, capture_output=True, timeout=60)
    assert result.returncode in (0, 2), f"{text!r}: {result}"
    return result


def assert_refused(text: str, line: int, options: list[str]) -> None:
    result = rescue(text.encode(), options)
    named = re.search(rb"lines? (\d+)(?: to (\d+))?", result.stderr)
    assert result.returncode and not result.stdout and named, f"{text!r}: {result}"
    assert not re.search(rb"[0-9a-fA-F]{6}", result.stderr), f"it shows digits: {result}"
    first, last = int(named[1]), int(named[2] or named[1])
    assert first <= line <= last, f"{text!r} has its typo in line {line}: {result}"


def check(template: bytes) -> None:
    cipher, keys = random.choice([("rc6-xts-plain64", 2), ("rc6-cbc-plain", 1)])
    key = random.randbytes(keys * random.choice([16, 24, 32, 32]))
    fields = {"encryption": cipher, "offset": START, "sector_size": 512}
    image = bytearray(template[:START] + random.randbytes(512))
    forge_luks1(image, fields, key)
    Path("image").write_bytes(image)
    expected, _ = plain_text(bytes(image), fields, key)
    headless = [f"--cipher={cipher}", f"--offset={START // 512}"]
    options = random.choice([[], headless, headless, [*headless, f"--key-size={8 * len(key)}"]])

    text, places = write_down(key)
    for sound in key, text.encode():
        result = rescue(sound, options)
        assert result.stdout == expected, f"{sound!r}: {result}"

    at = random.choice(places)
    mistyped = text[:at] + random.choice(TYPOS) + text[at + 1 :]
    assert_refused(mistyped, len(re.findall("\r\n|\r|\n", text[:at])) + 1, options)

    damaged = bytearray(text.encode(random.choice(["utf-8", "utf-8", "utf-16"])))
    for _ in range(1 << random.randrange(8)):
        damaged[random.randrange(len(damaged))] = random.choice(
            [*b"\\x0:\r\n\0 ", random.randrange(256)]
        )
    rescue(bytes(damaged[: random.randrange(1, 2 * len(damaged))]), options)


def main() -> None:
    random.seed(sys.argv[2])
    template = lzma.decompress((VOLUMES / "luks1-xts.img.xz").read_bytes())
    for _ in range(int(sys.argv[3])):
        check(template)
    longest = ["--cipher=rc6-xts-plain64", "--key-size=4080"]
    assert rescue(b"11" * 510, longest).stdout, "the longest key was refused"
    assert_refused("11" * 511, 1, longest)


if __name__ == "__main__":
    main()
