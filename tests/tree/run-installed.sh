#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run-installed.sh RUNNER-ARGUMENT...
# In a guest: run the selftests that a kernel tree's own makefiles installed in
# /kselftest, with this checkout's copies out of the way.

set -e -o pipefail
[[ ${RC6_THROWAWAY_GUEST:-} == 1 ]] || { echo "1..0 # SKIP runs only in scripts/guest.sh"; exit 4; }
rm -r /rc6/tests /usr/local/bin
# The runner turns each script's own results into comments. Nest them instead, so that they count.
/kselftest/run_kselftest.sh "$@" | sed -E 's/^# # /# /; s/^# ((not )?ok [0-9]|1\.\.[1-9])/  \1/'
