#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: grafted.sh KERNEL CPU DRIVERS
# Graft the project into the source of a numbered kernel, run that tree's "kunit.py run",
# and print the KTAP. CPU is QEMU's model, and DRIVERS how many mode drivers it must get.

. "$(dirname "$0")/../tree/lib.sh"

(($# == 3)) || die "usage: grafted.sh KERNEL CPU DRIVERS"
enter_tree grafted "$1"
"$TOP/scripts/graft.sh" .
write_small_config /dev/null
run_suites "$2" "$3"
