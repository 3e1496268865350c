#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every driver and template that dm-crypt can name writes standard RC6.

. "$(dirname "$0")/lib/disks.sh"

# The IVs cross 2^32, as they do 2 TiB into a disk.
driver_writes_standard_sectors()
{
	local driver=$1 mode=$2 sector_size=$3 first_iv=$((2 ** 32 - 64)) key

	key=$(random_hex 64)
	new_image
	attach_image
	assert_takes "$driver" \
		map_volume "capi:$driver-plain64" "$key" "$first_iv" "sector_size:$sector_size"
	write_data
	assert_reads_data
	close_volume
	assert_image_decrypts "$mode" "$key" "$sector_size" "$first_iv"
}

# An instance of a template stays registered, and must never outrank our drivers.
template_does_not_win()
{
	local mode=$1 instance=$2

	driver_writes_standard_sectors "$instance" "$mode" 512
	assert_takes "$mode-rc6-$(expected_backend)" \
		map_volume "capi:$mode(rc6)-plain64" "$(random_hex 32)" 0
}

disk_tests_start $((128 * 1024)) "$@"

for backend in $(expected_backends); do
	run_test "xts-rc6-$backend writes standard 512-byte sectors" \
		driver_writes_standard_sectors "xts-rc6-$backend" xts 512
	for mode in xts cbc ctr ecb; do
		run_test "$mode-rc6-$backend writes standard 4096-byte sectors" \
			driver_writes_standard_sectors "$mode-rc6-$backend" $mode 4096
	done
done
run_test "the xts template agrees, and ranks lower" \
	template_does_not_win xts "xts(ecb-rc6-$(expected_backend))"
if cpu_has avx2; then
	run_test "the xts template over rc6-avx2 agrees, and ranks lower" \
		template_does_not_win xts 'xts(rc6-avx2)'
fi
for mode in cbc ctr; do
	run_test "the $mode template agrees, and ranks lower" \
		template_does_not_win $mode "$mode(rc6-generic)"
done
run_test "the cts template writes standard sectors" \
	driver_writes_standard_sectors "cts(cbc-rc6-$(expected_backend))" cts 512
ktap_finish
