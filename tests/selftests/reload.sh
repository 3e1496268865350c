#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Load and unload rc6.ko over and over: CYCLES times (200).

. "$(dirname "$0")/lib/disks.sh"

CYCLES=${CYCLES:-200}

uncompressed()
{
	case $1 in
	*.gz)	gzip -dc "$1" ;;
	*.xz)	xz -dc "$1" ;;
	*.zst)	zstd -dc "$1" ;;
	*)	cat "$1" ;;
	esac
}

# The volume makes an instance of a template over our cipher, which unloading must take away too.
reloads()
{
	local key

	unload_rc6
	uncompressed "$(modinfo -n rc6)" >"$SCRATCH/rc6.ko"
	key=$(random_hex 32)
	new_image
	attach_image
	map_volume rc6-cbc-essiv:sha256 "$key" 0
	write_data
	close_volume
	rmmod rc6

	cycle_module "$SCRATCH/rc6.ko" rc6 "$CYCLES"
	assert_no "drivers left" rc6_drivers
	map_volume rc6-cbc-essiv:sha256 "$key" 0
	assert_reads_data
}

disk_tests_start $((64 * 1024)) "$@"
run_test "loads and unloads many times" reloads
ktap_finish
