#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: known-answers.sh [DIR]
# Have libtomcrypt write the expected values of the load-time self-test and of
# the KUnit suites, into this checkout or to the same paths under DIR.

. "$(dirname "$0")/lib.sh"

dir=${1:-$TOP}
make_scratch

"$TOP/scripts/vm/add-to-guest.sh" helpers "$scratch"
"$scratch/usr/local/bin/known_answers" selftest >"$scratch/selftest"
"$scratch/usr/local/bin/known_answers" kunit >"$scratch/kunit"
install -D -m 644 "$scratch/selftest" "$dir/glue/rc6_selftest_answers.h"
install -D -m 644 "$scratch/kunit" "$dir/tests/kunit/library_answers.h"
