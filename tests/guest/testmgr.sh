#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest booted with cryptomgr.notests=0, as users' kernels are. The kernel
# then tries to test each new driver, and has no vectors for RC6.

. "$(dirname "$0")/../lib/ktap.sh"
. "$(dirname "$0")/../lib/drivers.sh"

says_no_test()
{
	local drivers log name driver

	modprobe rc6
	drivers=$(rc6_drivers | grep -E ' (rc6-generic|[a-z0-9-]+-rc6-[a-z0-9]+) ')
	log=$(dmesg --notime)
	while read -r name driver _; do
		grep -Fx "alg: No test for $name ($driver)" <<<"$log"
	done <<<"$drivers"
	grep -F 'alg: No test for rc6 (rc6-generic)' "$HERE/../../docs/troubleshooting.md"
}

ktap_start "$@"
require_guest
run_test "the kernel logs the documented line for each driver, and keeps it" says_no_test
ktap_finish
