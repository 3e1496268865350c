#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# dm-crypt finds the module, gets the best driver, and writes standard RC6.

. "$(dirname "$0")/lib/disks.sh"

luks2_autoloads()
{
	local sector_size=$1

	new_image
	luks_format --type luks2 --cipher rc6-xts-plain64 --key-size 512 \
		--sector-size "$sector_size"
	rc6_is_built_in || unload_rc6
	fill_and_reopen "xts-rc6-$(expected_backend)"
	assert_image_decrypts xts "$(volume_key)" "$sector_size"
}

# key_lengths CIPHER 'GOOD...' 'BAD...'
key_lengths()
{
	local length

	new_image
	attach_image
	for length in $2; do
		map_volume "$1" "$(random_hex "$length")" 0
		write_data
		assert_reads_data
		close_volume
	done
	for length in $3; do
		assert_fails 'Invalid argument' map_volume "$1" "$(random_hex "$length")" 0
	done
}

disk_tests_start $((128 * 1024)) "$@"

for size in 512 4096; do
	run_test "LUKS2 finds rc6; the oracle decrypts its $size-byte sectors" \
		luks2_autoloads $size
done
run_test "a key is 16 to 255 bytes, or EINVAL" \
	key_lengths rc6-cbc-plain64 '16 255' '1 15 256'
run_test "an XTS key is two of those, of equal length, or EINVAL" \
	key_lengths rc6-xts-plain64 '32 510' '16 30 33 512'
ktap_finish
