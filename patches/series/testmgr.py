# SPDX-License-Identifier: GPL-2.0
"""Entering RC6 in the kernel's crypto/testmgr.c and testmgr.h."""

import re
from pathlib import Path

SKCIPHER = """\
		.test = alg_test_skcipher,
		.suite = {
			.cipher = __VECS(VECTORS)
		}
"""
AEAD = """\
		.test = alg_test_aead,
		.suite = {
			.aead = __VECS(VECTORS)
		}
"""
ESP_AEAD = """\
		.test = alg_test_aead,
		.suite = {
			.aead = {
				____VECS(VECTORS),
				.einval_allowed = 1,
				.aad_iv = 1,
			}
		}
"""


def insert_sorted(table: str, name: str, entry: str) -> str:
    """testmgr searches its table by halves. The entry must not land inside an #if."""
    depth = place = 0
    for line in re.finditer(r'^(?:(#if)|(#endif)|\t}, {|\t\t\.alg = "(.*)").*\n', table, re.M):
        depth += bool(line[1]) - bool(line[2])
        if line[3] is None and not depth:
            place = line.end()
        elif line[3] is not None and line[3] > name:
            break
    table = table[:place] + entry + table[place:]
    names = re.findall(r'^\t\t\.alg = "(.*)"', table, re.M)
    if not place or names != sorted(names):
        raise ValueError(f"found no place for {name} in crypto/testmgr.c")
    return table


def add_rc6(crypto: Path, vectors: str) -> None:
    source = (crypto / "testmgr.c").read_text()
    head, start, table = source.partition("alg_test_descs[] = {\n")
    # The portable GHASH has had two names.
    ghash = re.search(r'"gcm_base\(ctr\(aes-\w+\),([\w-]+)\)"', table)
    if not ghash:
        raise ValueError("crypto/testmgr.c has no generic driver for gcm(aes) to follow")
    gcm = f"gcm_base(ctr(rc6-generic),{ghash[1]})"
    for name, generic, suite in (
        ("ecb(rc6)", "ecb(rc6-generic)", SKCIPHER),
        ("cbc(rc6)", "cbc(rc6-generic)", SKCIPHER),
        ("ctr(rc6)", "ctr(rc6-generic)", SKCIPHER),
        ("xts(rc6)", "xts(ecb(rc6-generic))", SKCIPHER),
        ("gcm(rc6)", gcm, AEAD),
        ("rfc4106(gcm(rc6))", f"rfc4106({gcm})", ESP_AEAD),
    ):
        entry = f'\t\t.alg = "{name}",\n\t\t.generic_driver = "{generic}",\n'
        entry += suite.replace("VECTORS", f"rc6_{name.partition('(')[0]}_tv_template")
        table = insert_sorted(table, name, entry + "\t}, {\n")
    (crypto / "testmgr.c").write_text(head + start + table)

    head, end, rest = (crypto / "testmgr.h").read_text().rpartition("#endif")
    (crypto / "testmgr.h").write_text(head + vectors + end + rest)
