#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Volumes that the first version wrote still open, on every driver.

. "$(dirname "$0")/lib/disks.sh"

images_are_the_originals()
{
	cd "$HERE/volumes"
	sha256sum --check --strict SHA256SUMS
}

# still_opens NAME MODE SECTOR-SIZE
still_opens()
{
	local mode=$2 sector_size=$3 driver=${2/essiv/cbc}-rc6 iv=plain64 key backend

	xz -dc "$HERE/volumes/$1.img.xz" >"$IMAGE"
	assert_takes "$driver-$(expected_backend)" open_volume --readonly
	assert_reads_data
	close_volume

	if [[ $mode == essiv ]]; then
		# A template takes drivers' names or algorithms' names, but not a mixture.
		iv=$(best_driver 'essiv(cbc(rc6),sha256)' | sed 's/.*,\(.*\))/essiv:\1/')
	fi
	key=$(volume_key)
	attach_image
	for backend in $(expected_backends); do
		assert_takes "$driver-$backend" \
			map_volume "capi:$driver-$backend-$iv" "$key" 0 "sector_size:$sector_size"
		assert_reads_data
		close_volume
	done
	assert_image_decrypts "$mode" "$key" "$sector_size"
}

disk_tests_start 8192 "$@"
require_commands xz
seq 2000 >"$DATA"
truncate -s "$DATA_BYTES" "$DATA"

run_test "the images are the originals" images_are_the_originals
run_test "LUKS1 with XTS" still_opens luks1-xts xts 512
run_test "LUKS1 with CBC-ESSIV" still_opens luks1-essiv essiv 512
run_test "LUKS2 with 512-byte sectors" still_opens luks2-xts-512 xts 512
run_test "LUKS2 with 4096-byte sectors" still_opens luks2-xts-4096 xts 4096
ktap_finish
