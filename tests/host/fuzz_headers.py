#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: fuzz_headers.py RC6-RESCUE SEED COUNT

Forge LUKS headers whose checksums and digests are right, in the current folder:
first one with each odd value below, then COUNT with random mixtures and damage.
rc6-rescue must refuse a header, or write what libtomcrypt makes of the data under
the fields as they stand. It must not refuse one that has only sound values, nor print
a control character.
"""

import base64
import hashlib
import json
import lzma
import random
import re
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

VOLUMES = Path(__file__).resolve().parent.parent / "selftests/volumes"
START, DATA_SIZE, HEADER_SIZE = 2 << 20, 16384, 16384
# libtomcrypt's mode for each cipher. The data is too short for plain to differ from plain64.
MODES = {"rc6-xts-plain64": "xts", "rc6-cbc-essiv:sha256": "essiv", "rc6-cbc-plain": "cbc"}
ESCAPE = "\x1b[2J\x9b\r"
Fields = dict[str, Any]

# For each field, the values that must work and then those that need not. None leaves it out.
LUKS1: dict[str, tuple[list[Any], list[Any]]] = {
    "encryption": (
        list(MODES),
        ["rc6-xts-benbi", "rc6-cbc-essiv:sha1", "rc6:2-cbc-plain", f"rc6-{ESCAPE}"],
    ),
    "offset": ([START, START + 512], [0, 4096, START + DATA_SIZE, (2**32 - 1) * 512]),
    "key_size": ([64, 32, 48], [0, 1, 15, 16, 33, 511, 512, 1024]),
}
LUKS2 = LUKS1 | {
    "offset": (LUKS1["offset"][0], LUKS1["offset"][1] + [2**64 - 512, "-512", "0x200000"]),
    "sector_size": ([512, 1024, 4096], [0, 1536, 8192, 4 << 20, 2**32 - 512, 2**32 + 512, "512"]),
    "size": (["dynamic", 8192], [0, 512, 4 * DATA_SIZE, 2**63, 2**64 - 4096, ""]),
    "iv_tweak": ([0], [8, 2**64 - 1, None, f"0{ESCAPE}"]),
    "type": (["crypt"], ["linear", "hw-opal-crypt", None, ESCAPE]),
    "flags": ([None, []], [["in-reencryption"], ["backup-final"], "x", [ESCAPE]]),
    "integrity": (
        [None],
        [
            {"type": kind, "journal_encryption": "none", "journal_integrity": "none"}
            for kind in ("none", "hmac(sha256)", "unheard-of")
        ],
    ),
    "requirements": ([None], [["online-reencrypt-v2"], ["opal"], ["unheard-of"]]),
    "segments": ([1], [2]),
    "digest": (
        [{}],
        [{"digest": ""}, {"digest": "AAAA"}, {"salt": "AAAA"}, {"hash": ESCAPE}],
    ),
    "keyslot": ([{}], [{"encryption": f"{ESCAPE}-xts-plain64"}]),
}


def forge_luks1(image: bytearray, fields: Fields, key: bytes) -> None:
    name, mode = fields["encryption"].encode().split(b"-", 1)
    struct.pack_into("32s32s", image, 8, name, mode)
    digest = hashlib.pbkdf2_hmac("sha256", key, bytes(32), 1, 20)
    struct.pack_into(">II20s32sI", image, 104, fields["offset"] // 512, len(key), digest, b"", 1)
    # Keyslots must have room for the key. They overlap the data, so only a detached
    # header, whose data starts at 0, gets past the library with the longest keys.
    sectors = -(-len(key) * 4000 // 4096) * 8
    for slot in range(8):
        struct.pack_into(">I", image, 248 + 48 * slot, 8 + slot * sectors)


def forge_luks2(image: bytearray, fields: Fields, key: bytes) -> bytes:
    metadata = json.loads(image[4096:HEADER_SIZE].rstrip(b"\0"))
    segment = {
        name: str(value) if name in ("offset", "size", "iv_tweak") else value
        for name, value in fields.items()
        if value is not None
        and name not in ("key_size", "requirements", "segments", "digest", "keyslot")
    }
    metadata["segments"] = {"0": segment}
    if fields["segments"] == 2:
        metadata["segments"] = {
            "0": segment | {"size": "4096"},
            "1": segment | {"offset": str(START + 8192)},
        }
    if fields["requirements"]:
        metadata["config"]["requirements"] = {"mandatory": fields["requirements"]}
    metadata["keyslots"]["0"]["key_size"] = len(key)
    metadata["keyslots"]["0"]["area"] |= fields["keyslot"]
    metadata["digests"]["0"] |= {
        "segments": list(metadata["segments"]),
        "iterations": 1,
        "salt": base64.b64encode(bytes(32)).decode(),
        "digest": base64.b64encode(hashlib.pbkdf2_hmac("sha256", key, bytes(32), 1)).decode(),
    } | fields["digest"]
    return json.dumps(metadata).encode()


def store_luks2(image: bytearray, text: bytes) -> None:
    for start in 0, HEADER_SIZE:
        struct.pack_into("64x", image, start + 448)
        struct.pack_into(f"{HEADER_SIZE - 4096}s", image, start + 4096, text)
        image[start + 448 : start + 480] = hashlib.sha256(image[start:][:HEADER_SIZE]).digest()


def as_stored(image: bytearray, text: bytes) -> Fields:
    """The fields of a header that rc6-rescue accepted, read back apart from it."""
    if not text:
        name, mode, _, sectors = struct.unpack_from(">32s32s32sI", image, 8)
        cipher = b"-".join(part.split(b"\0")[0] for part in (name, mode)).decode()
        return {"encryption": cipher, "offset": sectors * 512, "sector_size": 512}
    metadata = json.loads(text)
    (segment,) = metadata["segments"].values()
    assert segment["type"] == "crypt" and "integrity" not in segment, "not a plain segment"
    assert not metadata["config"].get("requirements", {}).get("mandatory"), "has requirements"
    assert not segment.get("flags"), "has flags"
    return dict(segment)


def plain_text(source: bytes, fields: Fields, key: bytes) -> tuple[bytes, bool]:
    """Also returns whether the source is cut short."""
    data = source[int(fields["offset"]) :]
    is_dynamic = fields.get("size", "dynamic") == "dynamic"
    size = len(data) if is_dynamic else int(fields["size"])
    data = data[:size]
    sector_size = fields["sector_size"]
    assert sector_size in (512, 1024, 2048, 4096), "dm-crypt has no such sectors"
    mode, first_iv = MODES[fields["encryption"]], fields.get("iv_tweak", "0")
    assert len(key) >= (32 if mode == "xts" else 16), "the module takes no such key"
    plain = subprocess.check_output(
        ["decrypt_sectors", mode, key.hex(), str(sector_size), first_iv],
        input=data[: len(data) // sector_size * sector_size],
    )
    return plain, len(plain) < size


def check(template: bytes, fields: Fields, is_sound: bool, damage: int = 0) -> bool:
    """Returns whether rc6-rescue accepted the header."""
    key, text = random.randbytes(fields["key_size"]), b""
    image = bytearray(template[:START] + random.randbytes(DATA_SIZE))
    if "segments" in fields:
        text = forge_luks2(image, fields, key)
        for _ in range(damage):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(b'0123456789-"{}[]a ').to_bytes() + text[at + 1 :]
        store_luks2(image, text)
    else:
        forge_luks1(image, fields, key)
        for _ in range(damage):
            # This spares the digest's count of iterations, which could take hours.
            image[random.choice([*range(164), *range(168, 592)])] = random.randrange(256)

    Path("image").write_bytes(image)
    # A digest that is out of order must not let a wrong key in.
    given = random.randbytes(len(key)) if fields.get("digest") else key
    Path("key").write_bytes(given if random.randrange(2) else given.hex().encode())
    command, source = [sys.argv[1], "--volume-key-file=key", "image", "-"], bytes(image)
    if fields["offset"] == 0:
        source = random.randbytes(DATA_SIZE)
        Path("data").write_bytes(source)
        with open("image", "ab") as header:
            header.truncate(40 << 20)
        command[2:3] = ["--header=image", "data"]
    elif text and (fields["keyslot"] or damage and not random.randrange(4)):
        command[1] = "--key-file=key"
    # The data is random, and would be refused as noise.
    result = subprocess.run([*command, "--force"], capture_output=True, timeout=60)
    try:
        assert result.returncode in ((0,) if is_sound else (0, 1, 2, 4)), "wrong status"
        assert result.stderr, "no message"
        assert not re.search(rb"[^ -~\n]", result.stderr), "a control character"
        if result.returncode in (0, 4):
            plain, is_short = plain_text(source, as_stored(image, text), key)
            assert result.stdout == plain, "wrong data"
            assert (result.returncode == 4) == is_short, "wrong status for its length"
    except Exception as error:
        messages = result.stderr.decode(errors="replace")
        sys.exit(f"{error!r} for {fields} {text!r}: status {result.returncode}\n{messages}")
    return not result.returncode


def main() -> None:
    random.seed(sys.argv[2])
    accepted = []
    for name, table in ("luks1-xts", LUKS1), ("luks2-xts-4096", LUKS2):
        template = lzma.decompress((VOLUMES / f"{name}.img.xz").read_bytes())
        usual = {field: sound[0] for field, (sound, _) in table.items()}
        for field, (sound, odd) in table.items():
            for value in sound[1:] + odd:
                accepted.append(check(template, usual | {field: value}, value in sound))
        accepted.append(check(template, usual | {"offset": 0, "key_size": 1024}, False))
        for _ in range(int(sys.argv[3]) // 2):
            fields = {
                field: random.choice(odd if random.randrange(2 * len(table)) == 0 else sound)
                for field, (sound, odd) in table.items()
            }
            accepted.append(check(template, fields, False, damage=random.randrange(3)))
    print(f"{sum(accepted)} of {len(accepted)} headers were accepted")


if __name__ == "__main__":
    main()
