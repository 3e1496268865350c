#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kselftest.sh RUNNER-ARGUMENT...
# In a guest with the part "kselftest": run the selftests as a kernel tree's own
# makefiles installed them, with this checkout's copies out of the way.

set -e -o pipefail
[[ -f /command ]] || { echo "1..0 # SKIP runs only in scripts/guest.sh"; exit 4; }
rm -r /rc6/tests /usr/local/bin
# The runner turns each script's own results into comments. Nest them instead, so that they count.
/kselftest/run_kselftest.sh "$@" | sed -E 's/^# # /# /; s/^# ((not )?ok [0-9]|1\.\.[1-9])/  \1/'
