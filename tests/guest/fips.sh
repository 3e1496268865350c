#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest booted with fips=1: the module refuses to load, and says why.

. "$(dirname "$0")/../lib/disks.sh"

refuses_to_load()
{
	assert_equal fips_enabled 1 "$(</proc/sys/crypto/fips_enabled)"
	assert_fails 'Operation not permitted' modprobe rc6
	dmesg | grep 'rc6: refusing to load: the kernel is in FIPS mode'
	assert_no "drivers" rc6_drivers
}

volume_is_refused()
{
	new_image
	attach_image
	assert_fails 'No such file or directory' map_volume rc6-xts-plain64 "$(random_hex 64)" 0
	map_volume aes-xts-plain64 "$(random_hex 64)" 0
	write_data
	assert_reads_data
}

disk_tests_start $((64 * 1024)) "$@"
run_test "rc6 refuses to load in FIPS mode" refuses_to_load
run_test "an RC6 volume is refused, and AES still works" volume_is_refused
ktap_finish
