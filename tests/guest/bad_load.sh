#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest: a load that fails leaves nothing behind. The faults are planted in
# copies of rc6.ko, so the module needs no switches for testing.

. "$(dirname "$0")/../lib/ktap.sh"
. "$(dirname "$0")/../lib/drivers.sh"

# refused_after PERL-SUBSTITUTION INSMOD-ERROR KERNEL-MESSAGE
refused_after()
{
	local broken=$SCRATCH/rc6.ko

	perl -0777 -pe "$1 or die 'nothing to break'" "$(modinfo -n rc6)" >"$broken"
	assert_fails "$2" insmod "$broken"
	dmesg --notime | grep '^rc6: ' | tail -n 1 | grep -Ex "rc6: $3"
	assert_no "drivers left" rc6_drivers
}

# self_test_catches PERL-SUBSTITUTION TEST CODE
self_test_catches()
{
	refused_after "$1" 'corrupted shared library' \
		"refusing to load: the $2 self-test failed in the $3 code"
}

# Rename each driver in turn to "sha256", which the kernel already has, so that its registration
# fails. Linux 7.3 reports EBUSY for that, because EEXIST would read as "already loaded".
registration_unwinds()
{
	local drivers driver

	modprobe rc6
	drivers=$(rc6_drivers | cut -d' ' -f2)
	rmmod rc6
	[[ $drivers == *xts-rc6-generic* ]]
	for driver in $drivers; do
		refused_after "s/(?<=\\0)$driver(?=\\0)/pack('a${#driver}', 'sha256')/e" \
			'File exists|Device or resource busy' \
			'cannot register with the crypto API: -(EEXIST|17)'
	done
}

ktap_start "$@"
require_guest
run_test "a wrong answer to the paper's vector registers nothing" \
	self_test_catches 's/\x52\x4e\x19\x2f/\x53\x4e\x19\x2f/g' cipher portable
# These turn vpmulld into vpmaxud, and vpclmulqdq into vpalignr.
run_test "a wrong AVX2 round registers nothing" \
	self_test_catches 's/(\xc4[\x42\x62\xc2\xe2][\x05-\x7d])\x40/$1\x3f/g' ecb AVX2
run_test "a wrong GHASH registers nothing" \
	self_test_catches 's/(\xc4[\x43\x63\xc3\xe3][\x01-\x7d])\x44/$1\x0f/g' gcm AVX2
run_test "a wrong GHASH in SSE registers nothing" \
	self_test_catches 's/(\x66[\x40-\x4f]?\x0f\x3a)\x44/$1\x0f/g' gcm PCLMULQDQ
if cpu_has avx512bw; then
	run_test "a wrong AVX-512VL round registers nothing" \
		self_test_catches "${BREAK_ROUNDS[avx512vl]}" ecb AVX-512VL
	run_test "a wrong AVX-512 round registers nothing" \
		self_test_catches "${BREAK_ROUNDS[avx512]}" ecb AVX-512
fi
run_test "a failure to register any one driver unwinds" registration_unwinds
ktap_finish
