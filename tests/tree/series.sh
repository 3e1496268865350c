#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: series.sh KERNEL CPU DRIVERS
# Apply "make series" to the source of a numbered kernel, building it after each patch. Then
# boot it with testmgr's fuzzer and the KUnit suites. CPU is QEMU's model, and DRIVERS
# is how many mode drivers it must get.

. "$(dirname "$0")/lib.sh"
. "$TOP/tests/lib/ktap.sh"

(($# == 3)) || die "usage: series.sh KERNEL CPU DRIVERS"
cpu=$2 drivers=$3
enter_tree "$1"
console=$dir/build-$arch/test.log
# With the default of 100, the fuzzer would now and then draw no whole blocks for ECB or CBC.
FUZZ=--kernel_args=cryptomgr.fuzz_iterations=300

build()
{
	write_small_config
	kunit build
}

applies_and_builds()
{
	make_series
	apply_series build
}

judged_our_drivers()
{
	grep -E 'alg: (extra|full) crypto tests enabled' "$console"
	assert_no complaints sed -nE '/No test for (rc6|(ecb|cbc|ctr|xts|gcm|rfc4106.gcm)\(rc6\))/p
				      /alg: .*(skipping|failed).*rc6|alg: .*rc6.*failed/p' "$console"
}

# No vector has a key whose length these faults affect, and neither has the self-test at load.
# RFC 4106 takes no length that could be cut, so it is made to take a key that is too short.
fuzzer_finds_a_truncated_key()
{
	local driver names

	names=$(sed -nE 's/.* ([^ ]+) is present\s*$/\1/p' "$console")
	assert_equal drivers "$drivers" "$(wc -w <<<"$names")"
	defer tree_git checkout -q crypto/rc6
	sed -i -E 's/(rc6_(expand|gcm_set)_key\(.*, len( \/ 2)?)\)/\1 \& ~7)/
		   s/len != 16 &&/len > 16 \&\&/' \
		crypto/rc6/glue/rc6_{skcipher,aead}.c
	kunit run --qemu_args="-cpu $cpu" "$FUZZ" --kernel_args=kunit.autorun=1 rc6_api || true
	for driver in $names; do
		grep -E "alg: (skcipher|aead): $driver .*(failed|succeeded).* on test vector \"random" "$console"
	done
}

set +e
ktap_start
run_test "git am takes the series, and the kernel builds after each patch" applies_and_builds
((ktap_failures == 0)) || ktap_finish
run_test "the patches stand alone in this tree" assert_no "foreign lines" foreign_lines
(set -e; run_suites "$cpu" "$drivers" "$FUZZ") >"$SCRATCH/suites"
status=$?
run_test "testmgr passes every RC6 driver, with its fuzzer" judged_our_drivers
run_test "the fuzzer finds a truncated key in every driver" fuzzer_finds_a_truncated_key
[[ $arch != x86_64 ]] || run_test "checkpatch finds no error" assert_checkpatch_is_content
((status == 0)) || report_failure "kunit.py"
# The suites' results follow ours.
defer cat "$SCRATCH/suites"
ktap_finish
