#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest whose best back end is AVX-512, at either width, or NEON: rc6-rescue runs
# that code, and reads a kept volume with it.

. "$(dirname "$0")/../lib/ktap.sh"
. "$(dirname "$0")/../lib/drivers.sh"

uses_best_backend()
{
	cd "$SCRATCH"
	xz -dc "$HERE/../selftests/volumes/luks2-xts-512.img.xz" >image
	seq 2000 >data
	truncate -s 8192 data
	echo rc6 | rc6-rescue image right
	cmp data right

	# If a copy with that back end's rounds broken gives wrong data, the back end was in use.
	perl -0777 -pe "${BREAK_ROUNDS[$(expected_backend)]} or die" "$(command -v rc6-rescue)" |
		install /dev/stdin broken
	echo rc6 | ./broken --force image wrong
	assert_fails differ cmp data wrong
}

ktap_start "$@"
require_guest
run_test "rc6-rescue decrypts with the best back end" uses_best_backend
ktap_finish
