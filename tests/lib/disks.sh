# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# One encrypted volume in a scratch file, for the tests of dm-crypt.

. "$(dirname "${BASH_SOURCE[0]}")/ktap.sh"
. "$(dirname "${BASH_SOURCE[0]}")/drivers.sh"

VOLUME=rc6-selftest-$$
MAPPED=/dev/mapper/$VOLUME
# This many 512-byte sectors hold a small LUKS header of either version.
DATA_OFFSET=4096
# The passphrase protects nothing, so spend no time on it.
FAST_PBKDF=(--pbkdf pbkdf2 --pbkdf-force-iterations 1000)

# disk_tests_start BYTES [PATTERN]...: call ktap_start, and make two files: $DATA, of that many
# random bytes, and $PASSPHRASE.
disk_tests_start()
{
	ktap_start "${@:2}"
	require_root
	require_commands cryptsetup dmsetup losetup decrypt_sectors seeded_bytes
	require_rc6
	IMAGE=$SCRATCH/image DATA=$SCRATCH/data PASSPHRASE=$SCRATCH/passphrase
	DATA_BYTES=$1
	random_bytes "$DATA_BYTES" >"$DATA"
	printf rc6 >"$PASSPHRASE"
}

# Make an empty $IMAGE that has room for a header and $DATA.
new_image()
{
	rm -f "$IMAGE"
	truncate -s $((DATA_OFFSET * 512 + DATA_BYTES)) "$IMAGE"
}

# From 2.8.7, stock cryptsetup re-encrypts with RC6, and does without AF_ALG.
cryptsetup_is_new()
{
	printf 'cryptsetup 2.8.7\n%s\n' "$(cryptsetup --version)" | sort -CV
}

# with_passphrase ACTION ARGUMENT...: run cryptsetup with $PASSPHRASE, so that it asks nothing.
with_passphrase()
{
	cryptsetup --batch-mode --key-file "$PASSPHRASE" "$@"
}

# cryptsetup takes as much of the seeded volume key as it needs.
luks_format()
{
	random_bytes 128 >"$SCRATCH/volume-key"
	with_passphrase luksFormat "${FAST_PBKDF[@]}" --offset $DATA_OFFSET \
		--volume-key-file "$SCRATCH/volume-key" "$@" "$IMAGE"
}

close_volume()
{
	[[ ! -e $MAPPED ]] || cryptsetup close "$VOLUME"
}

open_volume()
{
	defer close_volume
	with_passphrase open "$@" "$IMAGE" "$VOLUME"
}

# Sets $LOOP to a loop device on $IMAGE.
attach_image()
{
	LOOP=$(losetup --find --show "$IMAGE")
	defer losetup --detach "$LOOP"
}

# map_volume CIPHER HEX-KEY FIRST-IV [OPTION]...: map the data area of $LOOP with dmsetup alone.
map_volume()
{
	local table="0 $((DATA_BYTES / 512)) crypt $1 $2 $3 $LOOP $DATA_OFFSET"

	shift 3
	defer close_volume
	dmsetup create "$VOLUME" --table "$table${1:+ $# $*}" || return
	[[ -e $MAPPED ]] || dmsetup mknodes "$VOLUME"
}

volume_key()
{
	with_passphrase luksDump --dump-volume-key "$IMAGE" |
		sed -n '/^MK dump:/,$ { s/^MK dump://; p }' | tr -d ' \t\n'
}

# These two go around the page cache, so that the cipher really runs.
write_data()
{
	dd if="$DATA" of="$MAPPED" bs=64K oflag=direct conv=nocreat,fsync status=none
}

assert_reads_data()
{
	dd if="$MAPPED" bs=64K count="$DATA_BYTES" iflag=direct,count_bytes status=none |
		cmp - "$DATA"
}

# assert_image_decrypts MODE HEX-KEY SECTOR-SIZE [FIRST-IV]: the oracle, which is an independent
# RC6, must get $DATA from $IMAGE's raw sectors.
assert_image_decrypts()
{
	dd if="$IMAGE" bs=64K skip=$((DATA_OFFSET * 512)) count="$DATA_BYTES" \
		iflag=skip_bytes,count_bytes status=none |
		decrypt_sectors "$@" | cmp - "$DATA"
}

# fill_and_reopen DRIVER [OPEN-OPTION]...: $DATA must survive, and DRIVER do the work.
fill_and_reopen()
{
	local driver=$1

	shift
	assert_takes "$driver" open_volume "$@"
	write_data
	close_volume
	open_volume "$@"
	assert_reads_data
	close_volume
}

# block_module NAME: unload it, and keep the kernel from loading it, until the test ends.
block_module()
{
	mkdir -p /run/modprobe.d
	echo "install $1 /bin/false" >"/run/modprobe.d/$1.conf"
	defer rm -f "/run/modprobe.d/$1.conf"
	[[ ! -d /sys/module/$1 ]] || rmmod "$1"
}

# The ciphers of $IMAGE's LUKS2 keyslots, on one line.
keyslot_ciphers()
{
	cryptsetup luksDump "$IMAGE" | awk '$1 == "Cipher:" { print $2 }' | paste -sd ' '
}

# assert_holds_data_in CIPHER: all of the volume is in that cipher, and it holds $DATA.
assert_holds_data_in()
{
	local table

	open_volume
	table=$(dmsetup table "$VOLUME")
	[[ $table == *" crypt $1 "* && $table != *$'\n'* ]] || fail "not all in $1: $table"
	assert_reads_data
	close_volume
}

# filled_volume TYPE CIPHER [OPTION]...: make $IMAGE a volume that holds $DATA, and leave it
# attached but closed.
filled_volume()
{
	# LUKS1 keeps its re-encryption log in the current folder.
	cd "$SCRATCH" || exit
	new_image
	luks_format --type "$1" --cipher "$2" --key-size 512 --sector-size 512 "${@:3}"
	open_volume
	write_data
	close_volume
	attach_image
	cp "$IMAGE" "$SCRATCH/before"
}

# sector_is_unchanged BYTE-OFFSET-IN-THE-DATA
sector_is_unchanged()
{
	cmp -s -i $((DATA_OFFSET * 512 + $1)) -n 512 "$SCRATCH/before" "$IMAGE"
}

# kill_midway SIGNAL EARLY LATE COMMAND...: signal the command after it has changed the sector at
# byte EARLY, and before it has changed the one at LATE. Both are compared with $SCRATCH/before.
kill_midway()
{
	local pid name

	"${@:4}" &
	pid=$!
	while sector_is_unchanged "$2"; do
		kill -0 "$pid"
	done
	kill -s "$1" "$pid"
	wait "$pid" || true
	# Where it cannot use AF_ALG, cryptsetup makes mappings, which outlive a kill.
	for name in $(dmsetup info -c --noheadings -o name); do
		[[ $name != temporary-cryptsetup-"$pid"-* ]] || dmsetup remove --retry "$name"
	done
	sector_is_unchanged "$3" || fail "the kill came too late"
}
