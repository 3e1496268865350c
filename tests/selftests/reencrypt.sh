#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "cryptsetup reencrypt" to and from RC6 loses nothing, even when it is refused
# or killed.

# shellcheck source=tests/lib/disks.sh
. "$(dirname "$0")/lib/disks.sh"

# filled_volume TYPE CIPHER
filled_volume()
{
	# LUKS1 keeps its re-encryption log in the current folder.
	cd "$SCRATCH"
	new_image
	luks_format --type "$1" --cipher "$2" --key-size 512 --sector-size 512
	open_volume
	write_data
	close_volume
	cp "$IMAGE" "$SCRATCH/before"
	attach_image
}

assert_holds_data_in()
{
	local table

	open_volume
	table=$(dmsetup table "$VOLUME")
	[[ $table == *" crypt $1 "* && $table != *$'\n'* ]] || fail "not all in $1: $table"
	assert_reads_data
	close_volume
}

# sector_is_unchanged BYTE-OFFSET-IN-THE-DATA
sector_is_unchanged()
{
	cmp -s -i $((DATA_OFFSET * 512 + $1)) -n 512 "$SCRATCH/before" "$IMAGE"
}

# Where it cannot use AF_ALG, cryptsetup makes mappings, which outlive a kill.
remove_mappings_of()
{
	local name

	for name in $(dmsetup info -c --noheadings -o name); do
		[[ $name != temporary-cryptsetup-"$1"-* ]] || dmsetup remove --retry "$name"
	done
}

luks2_to_aes_survives_a_kill()
{
	local pid

	filled_volume luks2 rc6-xts-plain64
	cryptsetup --batch-mode --key-file "$PASSPHRASE" reencrypt "${FAST_PBKDF[@]}" \
		--cipher aes-xts-plain64 --hotzone-size 8K "$LOOP" &
	pid=$!
	while sector_is_unchanged $((64 * 1024)); do
		kill -0 "$pid"
	done
	kill -KILL "$pid"
	wait "$pid" || true
	remove_mappings_of "$pid"
	sector_is_unchanged $((DATA_BYTES - 512)) || fail "the kill came too late"

	with_passphrase repair "$LOOP"
	with_passphrase reencrypt --resume-only "$LOOP"
	assert_holds_data_in aes-xts-plain64
}

luks1_to_rc6()
{
	filled_volume luks1 aes-xts-plain64
	with_passphrase reencrypt "${FAST_PBKDF[@]}" --cipher rc6-xts-plain64 "$LOOP"
	assert_holds_data_in rc6-xts-plain64
	assert_image_decrypts xts "$(volume_key)" 512
}

# luks2_to_rc6_is_refused CIPHER: from RC6 itself, this would be a new volume key.
luks2_to_rc6_is_refused()
{
	filled_volume luks2 "$1"
	assert_fails 'Unable to use cipher specification rc6-xts-plain64 for LUKS2' \
		with_passphrase reencrypt "${FAST_PBKDF[@]}" --cipher rc6-xts-plain64 "$LOOP"
	# cryptsetup changes the header and then restores it, which leaves a higher epoch.
	cryptsetup luksDump "$SCRATCH/before" >"$SCRATCH/header"
	cryptsetup luksDump "$IMAGE" | diff -I '^Epoch:' "$SCRATCH/header" -
	cmp -i $((DATA_OFFSET * 512)) "$SCRATCH/before" "$IMAGE"
	assert_holds_data_in "$1"
}

disk_tests_start $((2 * 1024 * 1024)) "$@"
run_test "LUKS2 from RC6 to AES, killed and resumed" luks2_to_aes_survives_a_kill
run_test "LUKS1 from AES to RC6" luks1_to_rc6
run_test "LUKS2 from AES to RC6 is refused, and stays intact" \
	luks2_to_rc6_is_refused aes-xts-plain64
run_test "LUKS2 to a new RC6 key is refused, and stays intact" \
	luks2_to_rc6_is_refused rc6-xts-plain64
ktap_finish
