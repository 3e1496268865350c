#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: if-mirrored.sh SUITE && COMMAND
# Report a job as skipped, and fail, if the Debian suite that it needs has left the mirror.

. "$(dirname "$0")/../scripts/lib.sh"
. "$TOP/scripts/debian.sh"

if has_left_the_mirror "${1:?usage: if-mirrored.sh SUITE}"; then
	echo "1..0 # SKIP Debian's $1 has left the mirror"
	exit 4
fi
