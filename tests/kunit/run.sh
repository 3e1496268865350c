#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [seed=NUMBER] [only=PART-OF-A-DRIVER-NAME]
# As root on a kernel with KUnit: load rc6_kunit.ko and print its results as KTAP.
# Some kernels, our own among them, need kunit.enable=1 on their command line.
# From Linux 6.14, some need kunit.autorun=1 too.

set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

marker="rc6_kunit: run $$.$RANDOM"
echo "$marker" >/dev/kmsg
modprobe --first-time rc6_kunit "$@"
rmmod rc6_kunit

dmesg --notime | sed "0,/^$marker\$/d" |
	awk '{ print } /^ok / { ran = 1 } /^ *not ok / { failed = 1 } END { exit failed || !ran }' ||
	{ echo "# A suite failed, or none ran; see the head of $0"; exit 1; }
