#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For the debug kernel, booted with module.sig_enforce=1 and the signing keys.

. "$(dirname "$0")/../lib/install.sh"
. "$TOP/tests/lib/drivers.sh"

# sign MODULE KEY
sign()
{
	local file

	file=$(modinfo -n "$1")
	cp "$file" "$SCRATCH/$1.ko"
	defer cp "$SCRATCH/$1.ko" "$file"
	/keys/sign-file sha256 "/keys/$2.pem" "/keys/$2.pem" "$file"
}

# is_refused DIAGNOSIS
is_refused()
{
	assert_fails "could not insert 'rc6': Key was rejected by service" modprobe rc6
	assert_no "drivers" rc6_drivers
	assert_fails "^FAIL +signature .*$1" rc6-check signature
}

unsigned()
{
	is_refused 'is unsigned'
	assert_says 'Loading of unsigned module is rejected' dmesg
}

signed_by_stranger()
{
	sign rc6 stranger
	is_refused "signed by 'Stranger', which the kernel does not know"
	assert_says 'Loading of module with unavailable key is rejected' dmesg
}

signed_by_kernel()
{
	sign rc6 signing_key
	sign rc6_xfrm signing_key
	assert_says '^ok +signature .* which the kernel knows' rc6-check signature
	modprobe -a rc6 rc6_xfrm
	assert_says '^ok +signature .* which the kernel knows' rc6-check signature
	assert_prints "XTS's driver" "xts-rc6-$(expected_backend)" best_driver 'xts(rc6)'
}

ktap_start "$@"
require_guest
run_test "an unsigned module is refused" unsigned
run_test "a module signed with an unknown key is refused" signed_by_stranger
run_test "modules signed with the kernel's key load" signed_by_kernel
ktap_finish
