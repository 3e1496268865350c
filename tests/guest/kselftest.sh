#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kselftest.sh RUNNER-ARGUMENT...
# In a guest with the part "kselftest": run the selftests as a kernel tree's own
# makefiles installed them, with this checkout's copies out of the way.

set -e
[[ -f /command ]] || { echo "1..0 # SKIP runs only in scripts/guest.sh"; exit 4; }
rm -r /rc6/tests /usr/local/bin
exec /kselftest/run_kselftest.sh "$@"
