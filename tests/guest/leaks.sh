#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a debug guest, after other tests: kmemleak must find nothing.

. "$(dirname "$0")/../lib/ktap.sh"

KMEMLEAK=/sys/kernel/debug/kmemleak

nothing_leaked()
{
	# Unload the module first: memory that it still points to is not reported.
	[[ ! -d /sys/module/rc6 ]] || rmmod rc6
	# An object is reported once it is five seconds old and two scans have missed it.
	echo scan >"$KMEMLEAK"
	sleep 6
	echo scan >"$KMEMLEAK"
	assert_no leaks cat "$KMEMLEAK"
}

ktap_start "$@"
run_test "kmemleak finds nothing" nothing_leaked
ktap_finish
