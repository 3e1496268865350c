#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest, for system.sh: "format UUID" makes /out/luks an RC6 volume, and /out/sealed a small
# one with dm-integrity. "fill" copies /out/ext4 into the first.

set -e
. "$(dirname "$0")/../install.sh"

require_guest
if [[ $1 == format ]]; then
	luks_format /out/luks rc6-xts-plain64 --uuid "$2" --sector-size 512
	printf '%s\n' "$PASSPHRASE" "$SERPENT_PASSPHRASE" |
		cryptsetup luksAddKey --pbkdf pbkdf2 --pbkdf-force-iterations 1000 \
			--keyslot-cipher serpent-xts-plain64 --keyslot-key-size 512 /out/luks
	truncate -s 20M /out/sealed
	PASSPHRASE=$SERPENT_PASSPHRASE luks_format /out/sealed rc6-xts-plain64 --label sealed \
		--integrity hmac-sha256
else
	cryptsetup open /out/luks disk <<<"$PASSPHRASE"
	dd if=/out/ext4 of=/dev/mapper/disk bs=4M conv=fsync status=none
	cryptsetup close disk
fi
