# SPDX-License-Identifier: GPL-2.0
"""The statistics of "Cryptographic Performance for Rijndael and RC6", tables I to III."""

import math
import random
from collections import Counter
from itertools import product
from statistics import fmean

from native import AES, FOLDER, SHIPPED, encrypt, require
from results import Figure, Row, Table, Tables

TRIALS, MATRIX_TRIALS, LAST_ROUND = 20000, 8192, 8
# A test rejects a cipher if its p-value is below this.
SIGNIFICANCE = 0.001
# RC6/2, with two rounds, is the control: a test that passes it shows nothing.
CIPHERS = {"RC6": SHIPPED, "AES": AES} | {f"RC6/{n}": n for n in range(LAST_ROUND + 1)}
FLIP_COUNTS = 1, 3, 6, 9, 12
PAPER_FLIPS = {
    ("plaintext", "RC6", 128): (49.51, 48.67, 49.51, 50.86, 50.58),
    ("plaintext", "AES", 128): (51.70, 48.91, 48.91, 50.39, 48.05),
    ("plaintext", "RC6", 192): (49.45, 51.50, 50.55, 51.10, 48.28),
    ("plaintext", "AES", 192): (50.78, 50.00, 51.56, 50.08, 48.16),
    ("plaintext", "RC6", 256): (48.19, 51.80, 49.38, 48.91, 49.92),
    ("plaintext", "AES", 256): (49.53, 51.89, 50.91, 48.42, 49.98),
    ("key", "RC6", 128): (49.61, 50.24, 49.61, 50.34, 50.23),
    ("key", "AES", 128): (50.00, 50.65, 50.65, 49.77, 51.41),
    ("key", "RC6", 192): (49.53, 52.19, 48.09, 49.45, 48.28),
    ("key", "AES", 192): (49.22, 50.00, 50.00, 50.00, 50.08),
    ("key", "RC6", 256): (51.22, 51.07, 50.86, 49.61, 49.67),
    ("key", "AES", 256): (49.92, 49.84, 50.01, 51.67, 49.18),
    ("plaintext", "RC6/2", 128): (None,) * 5,
}
PATTERNS = [f"{n:0{width}b}" for width in (1, 2, 3) for n in range(1 << width)]
PAPER_PATTERNS = {
    "RC6": "50 50 25.96 25.03 24.67 24.34 12.22 12.73 12.99 12.23 12.50 12.43 12.19 12.71",
    "AES": "50 50 26.97 24.25 24.31 24.48 12.11 12.80 13.19 12.03 12.60 12.36 11.89 13.02",
}


def p_value(chi_square: float, degrees: int) -> float:
    """The upper tail is a finite sum: every two degrees of freedom add a term."""
    x = max(chi_square / 2, 1e-300)
    powers = (n / 2 for n in range(degrees % 2, degrees, 2))
    terms = (math.exp(k * math.log(x) - x - math.lgamma(k + 1)) for k in powers)
    return sum(terms) + degrees % 2 * math.erfc(math.sqrt(x))


def changes(cipher: str, target: str, key_bits: int, masks: list[int]) -> bytes:
    """Draw a key and a block. Return how the ciphertext changes as each mask flips the target."""

    def flipped(original: bytes) -> list[bytes]:
        number = int.from_bytes(original, "little")
        return [(number ^ mask).to_bytes(len(original), "little") for mask in (0, *masks)]

    key, block = random.randbytes(key_bits // 8), random.randbytes(16)
    if target == "key":
        text = b"".join(encrypt(CIPHERS[cipher], other, block) for other in flipped(key))
    else:
        text = encrypt(CIPHERS[cipher], key, b"".join(flipped(block)))
    difference = int.from_bytes(text[16:]) ^ int.from_bytes(text[:16] * len(masks))
    return difference.to_bytes(16 * len(masks))


def flips_row(target: str, cipher: str, key_bits: int) -> Row:
    bits = [1 << bit for bit in range(key_bits if target == "key" else 128)]
    means, errors = [], []
    for count in FLIP_COUNTS:
        masks = ([sum(random.sample(bits, count))] for _ in range(TRIALS))
        changed = (changes(cipher, target, key_bits, mask) for mask in masks)
        percents = [int.from_bytes(block).bit_count() / 1.28 for block in changed]
        means.append(fmean(percents))
        errors.append(math.sqrt((fmean(x * x for x in percents) - means[-1] ** 2) / (TRIALS - 1)))
    chi_square = sum(((mean - 50) / error) ** 2 for mean, error in zip(means, errors, strict=True))
    p = p_value(chi_square, len(means))
    require((p < SIGNIFICANCE) == (cipher == "RC6/2"), "only two rounds fail")
    claims = zip(means, PAPER_FLIPS[target, cipher, key_bits], strict=True)
    figures = [Figure(mean, paper=claim) for mean, claim in claims]
    return [target, f"{cipher}-{key_bits}", *figures, Figure(1.96 * max(errors)), Figure(p, ".3g")]


def flip_matrix(target: str, cipher: str) -> list[list[float]]:
    """In percent, how often flipping each input bit flips each output bit."""
    masks = [1 << bit for bit in range(128)]
    trials = b"".join(changes(cipher, target, 128, masks) for _ in range(MATRIX_TRIALS))
    lowest_bits = int.from_bytes(b"\1" * MATRIX_TRIALS)
    # Each of these numbers has the same byte of every trial.
    columns = (int.from_bytes(trials[at :: 128 * 16]) for at in range(128 * 16))
    counts = [(column >> bit & lowest_bits).bit_count() for column in columns for bit in range(8)]
    return [[100 * n / MATRIX_TRIALS for n in counts[128 * i :][:128]] for i in range(128)]


def summarize(matrix: list[list[float]]) -> list[float]:
    cells = [cell for row in matrix for cell in row]
    pairs = [(i, j) for i, j in product(range(128), repeat=2) if matrix[i][j]]
    words = {(i // 32, j // 32) for i, j in pairs}
    p = p_value(sum((cell / 50 - 1) ** 2 * MATRIX_TRIALS for cell in cells), len(cells))
    reached = 100 * len(words) / 16, 100 * len(pairs) / len(cells)
    return [*reached, fmean(cells), min(cells), max(cells), p]


def write_for_plot(name: str, rows: list[list[float]]) -> None:
    (FOLDER / f"{name}.txt").write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))


def avalanche() -> Tables:
    heading = ["Flipped in", "Cipher", *(f"{count}-bit" for count in FLIP_COUNTS), "± at 95%", "p"]
    yield Table("Percent changed", heading, [flips_row(*row) for row in PAPER_FLIPS])

    rows: list[Row] = []
    by_round = []
    for target, cipher in ("key", "RC6"), ("key", "AES"), *product(["plaintext"], CIPHERS):
        matrix = flip_matrix(target, cipher)
        *percents, p = summarize(matrix)
        rows.append([target, cipher, *map(Figure, percents), Figure(p, ".3g")])
        if (rounds := CIPHERS[cipher]) >= 0:
            write_for_plot(f"matrix-rounds-{rounds}", matrix)
            by_round.append([*percents, p])
        require(rounds >= 0 or p >= SIGNIFICANCE, "full ciphers pass")
    write_for_plot("diffusion", by_round)
    heading = ["Flipped in", "Cipher", "Word pairs", "Bit pairs", "Mean", "Lowest", "Highest", "p"]
    yield Table("The matrix in percent", heading, rows)

    reaching = sum(summary[0] < 100 for summary in by_round)
    passing = sum(summary[-1] < SIGNIFICANCE for summary in by_round)
    require(2 < passing <= LAST_ROUND, "two rounds fail, and more pass")
    rows = [["every word reaches every word", Figure(reaching, "d", 6)]]
    rows.append(["the matrix passes", Figure(passing, "d")])
    yield Table("Diffusion", ["Until", "Rounds"], rows)


def pattern_column(cipher: str, plaintext: bytes, should_pass: bool) -> list[Figure]:
    """Patterns are counted without overlap, so that Pearson's chi-square applies."""
    text = encrypt(CIPHERS[cipher], random.randbytes(16), plaintext)
    bits = f"{int.from_bytes(text):0{8 * len(text)}b}"
    claims = dict(zip(PATTERNS, map(float, PAPER_PATTERNS.get(cipher, "").split()), strict=False))
    shares, tests = [], []
    for width in 1, 2, 3:
        counts = Counter(zip(*(bits[i::width] for i in range(width)), strict=True))
        found = {name: counts[tuple(name)] for name in PATTERNS if len(name) == width}
        shares += [Figure(100 * n / counts.total(), paper=claims.get(k)) for k, n in found.items()]
        expected = counts.total() / len(found)
        chi_square = sum((n - expected) ** 2 / expected for n in found.values())
        p = p_value(chi_square, len(found) - 1)
        require((p >= SIGNIFICANCE) == should_pass, "only two rounds on a counter fail")
        tests += [Figure(chi_square, ".1f"), Figure(p, ".3g")]
    return shares + tests


def runs() -> Tables:
    # These are from statistical tables: a chi-square, its degrees of freedom, and its p-value.
    for chi_square, degrees, p in (0.584, 3, 0.9), (16.266, 3, 0.001), (9.488, 4, 0.05):
        require(math.isclose(p_value(chi_square, degrees), p, rel_tol=1e-3), "p-values are right")
    counter = b"".join(n.to_bytes(16) for n in range(3 << 16))
    columns = {name: pattern_column(name, counter, True) for name in ("RC6", "AES")}
    columns["RC6/2"] = pattern_column("RC6/2", counter, False)
    columns["RC6/2 on random text"] = pattern_column("RC6/2", random.randbytes(len(counter)), True)
    names = PATTERNS + [f"{width}-bit {test}" for width in "123" for test in ("chi-square", "p")]
    rows = [list(row) for row in zip(names, *columns.values(), strict=True)]
    yield Table("Percent of patterns", ["Pattern", *columns], rows)
