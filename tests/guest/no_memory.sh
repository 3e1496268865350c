#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a debug guest: fail each allocation that rc6.ko makes or causes, in turn.

. "$(dirname "$0")/../lib/disks.sh"

FAILSLAB=/sys/kernel/debug/failslab

# Fail only allocations that have a module in their call chain. Ours is the only module here.
aim_at_modules()
{
	echo N >$FAILSLAB/ignore-gfp-wait
	echo 0 >$FAILSLAB/verbose
	echo 32 >$FAILSLAB/stacktrace-depth
	echo 0xffffffffa0000000 >$FAILSLAB/require-start
	echo 0xffffffffff000000 >$FAILSLAB/require-end
	# The kernel itself warns, and then waits for ever, if it cannot start testmgr.
	grep -A 1 ' cryptomgr_notify$' /proc/kallsyms | {
		read -r start _
		read -r end _
		echo "0x$start" >$FAILSLAB/reject-start
		echo "0x$end" >$FAILSLAB/reject-end
	}
}

# failing_allocation N COMMAND...
failing_allocation()
(
	echo "$1" >/proc/self/fail-nth
	shift
	exec "$@"
)

# The self-test allocates once, and so does the registration of each driver. After
# each of those kmemleak allocates too, but a failure there does not stop the load.
load_unwinds()
{
	local module output n allocations refusals=0

	module=$(modinfo -n rc6)
	insmod "$module"
	allocations=$(($(rc6_drivers | wc -l) + 1))
	rmmod rc6

	for ((n = 1; n <= 2 * allocations; n++)); do
		if output=$(failing_allocation "$n" insmod "$module" 2>&1); then
			rmmod rc6
			continue
		fi
		[[ $output == *'Cannot allocate memory'* ]] || fail "allocation $n: $output"
		assert_no "drivers left after allocation $n" rc6_drivers
		refusals=$((refusals + 1))
	done
	assert_equal "failed loads" "$allocations" "$refusals"
}

# The kernel's walk allocates for a block that crosses a page.
request_fails_cleanly()
{
	local driver=$1-rc6-$2

	modprobe rc6
	defer rmmod rc6
	make_vectors sample "$1" | sed -n 9p >"$SCRATCH/vectors"
	assert_fails 'crypt: Cannot allocate memory' \
		failing_allocation 1 run_vectors "$driver" <"$SCRATCH/vectors"
	run_vectors "$driver" <"$SCRATCH/vectors"
}

ktap_start "$@"
aim_at_modules
run_test "a load without memory unwinds" load_unwinds
for mode in cbc ctr xts; do
	run_test "a $mode request without memory gets ENOMEM" \
		request_fails_cleanly $mode "$(expected_backend)"
done
ktap_finish
