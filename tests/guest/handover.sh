#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For guests that share their /out and boot in turn: read the volume that the last
# one left there, and leave a new one.

. "$(dirname "$0")/../lib/disks.sh"

reads_what_was_left()
{
	echo "# $driver reads what $(</out/writer) wrote" >&3
	cp /out/image /out/data "$SCRATCH"
	assert_takes "$driver" open_volume
	assert_reads_data
}

leaves_a_volume()
{
	random_bytes "$DATA_BYTES" >"$DATA"
	new_image
	luks_format --type luks2 --cipher rc6-xts-plain64 --key-size 512
	assert_takes "$driver" open_volume
	write_data
	close_volume
	cp "$IMAGE" "$DATA" /out
	echo "$driver on ${release%%[-+]*}" >/out/writer
}

disk_tests_start $((128 * 1024)) "$@"
driver=xts-rc6-$(expected_backend) release=$(uname -r)
exec 3>&1
run_test "reads the volume that the last guest left" reads_what_was_left
run_test "writes a volume for the next guest" leaves_a_volume
ktap_finish
