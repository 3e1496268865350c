#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: known-answers.py selftest|kunit|testmgr

Print C source that carries libtomcrypt's answers into the kernel: glue/rc6_selftest_answers.h,
tests/kunit/library_answers.h, or RC6's part of the kernel's crypto/testmgr.h.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

# The tag is in two pieces so that license scanners do not take it for this file's.
HEAD = "/* SPDX-" + "License-Identifier: GPL-2.0 */\n"
HEAD += "/* This file is generated. libtomcrypt computed the answers. */\n"
IV_LEN = {"ecb": 0, "cbc": 16, "ctr": 16, "xts": 16, "gcm": 12, "rfc4106": 8}
AEADS = "gcm", "rfc4106", "ccm"
CARRYING_COUNTER = b"\xff" * 15 + b"\xfd"

# The self-test's lengths, and what each is the first to reach. ECB and CBC round them down to
# whole blocks, and XTS's stealing splits off one. AVX-512VL has AVX2's groups.
LENGTHS = (
    16,  # One block in the portable code
    37,  # Two
    87,  # Three; part of an AVX2 or AVX-512 group, in pieces of every size
    128,  # A whole AVX2 group, so GCM's tag needs another; two NEON groups
    183,  # Two AVX2 groups, and three of NEON
    250,  # Four NEON groups; no lane for the tag in an AVX-512 group
    256,  # A whole AVX-512 group, so the tag needs another
    343,  # Three AVX2 groups, and two of AVX-512
    471,  # Four AVX2 groups
    599,  # An AVX2 batch that is cut short for the next; three AVX-512 groups
    1024,  # Full batches only, which leave the tag to the portable code
    1493,  # A second AVX-512 batch
)
# For KUnit: the lengths of one key, of the associated data and of the text
KUNIT_CASES = {
    "ecb": [(127, 0, 400)],
    "cbc": [(24, 0, 400)],
    "ctr": [(17, 0, 4099)],
    "xts": [(32, 0, 512), (32, 0, 4101)],
    "gcm": [(16, 0, 0), (16, 13, 0), (24, 0, 1), (32, 20, 1424), (128, 300, 5001)],
    "rfc4106": [(16, 16, 64), (24, 20, 1424), (32, 16, 1424), (32, 20, 4100)],
    "ccm": [(32, 21, 333)],
}
# For testmgr. The longest text of each mode is more than the widest batch of any driver.
TESTMGR_LENGTHS = {"ecb": (48, 144, 1072), "cbc": (16, 144, 1072), "ctr": (5, 144, 1077)}
TESTMGR_LENGTHS |= {"xts": (17, 512, 1077), "gcm": (0, 60, 1077), "rfc4106": (1, 64, 300)}
PAPER_PLAIN = bytes.fromhex("02132435465768798a9bacbdcedfe0f1")
PAPER_KEY = bytes.fromhex("0123456789abcdef0112233445566778899aabbccddeeff01032547698badcfe")
# For each size of key, the paper has a vector of zeros and then one of the above.
PAPER_ANSWERS = {
    16: ("8fc3a53656b1f778c129df4e9848a41e", "524e192f4715c6231f51f6367ea43f18"),
    24: ("6cd61bcb190b30384e8a3f168690ae82", "688329d019e505041e52e92af95291d4"),
    32: ("8f5fbd0510d15fa893fa3fda6e857ec2", "c8241816f0d7e48920ad16a1674e5d48"),
}


def encrypt(mode: str, key: bytes, iv: bytes, plain: bytes, aad: bytes) -> bytes:
    """The ciphertext, and then an AEAD's tag. tests/lib/vector.h has the format of the line."""
    fields = [key, iv, plain, plain, *([aad, bytes(16)] if mode in AEADS else [])]
    line = " ".join([mode, *(field.hex() or "-" for field in fields)])
    answer = subprocess.check_output([oracle, "answer"], input=line, text=True).split()
    return bytes.fromhex("".join(answer[4::2]).replace("-", ""))


def print_selftest() -> None:
    divisor, step = 8, 0x2545F491
    # The associated data is whole words, so that the plaintext starts at a word too.
    max_aad = (max(LENGTHS) // divisor + 3) // 4 * 4
    # This is the self-test's struct inputs: two keys, an IV, associated data and a text.
    inputs = b"".join((n * step % 2**32).to_bytes(4, "little") for n in range(1, 1000))
    print(f"{HEAD}\nstatic const unsigned int test_lengths[] __initconst = {{")
    print(f"\t{', '.join(map(str, LENGTHS))},\n}};\n\n#define MAX_LEN\t\t{max(LENGTHS)}")
    print(f"#define MAX_AAD_LEN\t{max_aad}\n#define AAD_DIVISOR\t{divisor}")
    print(f"#define KEY_LEN\t\t32\n#define INPUT_STEP\t{step:#x}u\n")
    for name in "ECB", "CBC", "CTR", "CTR_CARRY", "XTS", "GCM":
        mode, fnv1a = name[:3].lower(), 0xCBF29CE484222325
        key = inputs[: 64 if mode == "xts" else 32]
        iv = CARRYING_COUNTER if name == "CTR_CARRY" else inputs[64:][: IV_LEN[mode]]
        for length in LENGTHS:
            plain = inputs[80 + max_aad :][: length & ~15 if mode in ("ecb", "cbc") else length]
            for byte in encrypt(mode, key, iv, plain, inputs[80:][: length // divisor]):
                fnv1a = (fnv1a ^ byte) * 0x100000001B3 % 2**64
        print(f"#define {name}_DIGEST\t{fnv1a:#018x}")


def last_block(mode: str, one_key_len: int, aad_len: int, length: int) -> str:
    """The inputs are those of write_pattern() in tests/kunit/vectors_test.c."""
    key_len = {"xts": 2 * one_key_len, "rfc4106": one_key_len + 4}.get(mode, one_key_len)
    key, data = bytes(range(255, 255 - key_len, -1)), bytes(range(251)) * 40
    # The kernel's IV for CCM starts with a 3, which means a nonce of 11 bytes.
    iv = data[4:15] if mode == "ccm" else data[3:][: IV_LEN.get(mode, 0)]
    return f'"{encrypt(mode, key, iv, data[aad_len:][:length], data[:aad_len])[-16:].hex()}"'


def print_kunit() -> None:
    print(f"{HEAD}\nstatic const struct library_answer library_answers[] = {{")
    for mode, cases in KUNIT_CASES.items():
        for case in cases:
            fields = mode.upper(), *map(str, case), last_block(mode, *case)
            print(f"\t{{ {', '.join(fields)} }},")
    print("};\n\n#define CMAC_KEY_LEN\t32\n#define CMAC_LEN\t333")
    print(f"#define CMAC_ANSWER\t{last_block('cmac', 32, 0, 333)}")


def print_entry(key: bytes, ptext: bytes, ctext: bytes, **others: bytes) -> None:
    print("\t{")
    for field, value in {"key": key, **others, "ptext": ptext, "ctext": ctext}.items():
        lines = ["\\x" + value[at : at + 16].hex(" ") for at in range(0, len(value), 16)]
        text = '"\n\t\t\t  "'.join(line.replace(" ", "\\x") for line in lines)
        print(f'\t\t.{field}\t= "{text}",')
    sized = {"alen": others["assoc"], "plen": ptext, "clen": ctext} if "assoc" in others else None
    for field, value in {"klen": key, **(sized or {"len": ptext})}.items():
        print(f"\t\t.{field}\t= {len(value)},")
    print("\t},")


def print_testmgr() -> None:
    draw = random.Random(6).randbytes
    print('/*\n * RC6 test vectors. The first six are from the appendix of "The RC6 Block')
    print(' * Cipher", and libtomcrypt computed the others.\n */')
    for mode, lengths in TESTMGR_LENGTHS.items():
        kind = "aead" if mode in AEADS else "cipher"
        print(f"static const struct {kind}_testvec rc6_{mode}_tv_template[] = {{")
        for size, answers in PAPER_ANSWERS.items() if mode == "ecb" else ():
            print_entry(bytes(size), bytes(16), bytes.fromhex(answers[0]))
            print_entry(PAPER_KEY[:size], PAPER_PLAIN, bytes.fromhex(answers[1]))
        for i, length in enumerate(lengths):
            # The fuzzer draws keys up to the longest vector's, and expects the template and our
            # driver to refuse the same ones. Above 20 bytes, RFC 4106's template takes more.
            key = draw({"xts": 32 + 16 * i, "rfc4106": 20}.get(mode, 16 + 8 * i))
            iv = CARRYING_COUNTER if mode == "ctr" and i else draw(IV_LEN[mode])
            # ESP's associated data ends with the IV.
            plain, aad = draw(length), draw(8 + i % 2 * 4) + iv if len(iv) == 8 else draw(13 * i)
            others = ({"iv": iv} if iv else {}) | ({"assoc": aad} if mode in AEADS else {})
            print_entry(key, plain, encrypt(mode, key, iv, plain, aad), **others)
        print("};\n")


PRINTERS = {"selftest": print_selftest, "kunit": print_kunit, "testmgr": print_testmgr}
if len(sys.argv) != 2 or sys.argv[1] not in PRINTERS:
    sys.exit(__doc__)
with tempfile.TemporaryDirectory() as folder:
    oracle, source = f"{folder}/oracle", Path(__file__).parent / "../tests/lib/make_vectors.c"
    subprocess.run(["cc", "-o", oracle, source, "-ltomcrypt"], check=True)
    PRINTERS[sys.argv[1]]()
