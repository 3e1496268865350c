#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Load and unload rc6.ko over and over: CYCLES times (200).

. "$(dirname "$0")/lib/disks.sh"

# The volume makes an instance of a template over our cipher, which unloading must take away too.
reloads()
{
	local key cycle

	unload_rc6
	key=$(random_hex 32)
	new_image
	attach_image
	map_volume rc6-cbc-essiv:sha256 "$key" 0
	write_data
	close_volume
	rmmod rc6

	for ((cycle = 0; cycle < ${CYCLES:-200}; cycle++)); do
		modprobe --first-time rc6
		# testmgr holds a new driver for a moment.
		rmmod rc6 || timeout 10 sh -c 'until rmmod rc6; do sleep 0.01; done'
	done
	assert_no "drivers left" rc6_drivers
	map_volume rc6-cbc-essiv:sha256 "$key" 0
	assert_reads_data
}

disk_tests_start $((64 * 1024)) "$@"
run_test "loads and unloads many times" reloads
ktap_finish
