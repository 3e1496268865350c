#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: selftests.sh m|y
# The selftests as a kernel's CI runs them: in a tree that has the series, configured from
# User-Mode Linux's defaults and our fragment alone, with its options as modules or built in.

. "$(dirname "$0")/lib.sh"
. "$TOP/tests/lib/ktap.sh"

[[ ${1:-} == [my] ]] || die "usage: selftests.sh m|y"
value=$1
enter_tree series uml
build=$dir/build-$value

# configure BUILD MAKE-ARGUMENT...
configure()
{
	sed "s/=m/=$value/" "$TOP/tests/selftests/config" >"$SCRATCH/fragment"
	make -s O="$1" "${@:2}" defconfig
	scripts/kconfig/merge_config.sh -m -O "$1" "$1/.config" "$SCRATCH/fragment" >/dev/null
	make -s O="$1" "${@:2}" olddefconfig
}

# Debugging information is no part of what is tested, and takes long to write.
build_kernel()
{
	configure "$build"
	logged "$dir/build.log" make O="$build" KCFLAGS=-g0 -j"$(nproc)"
	refuse_warnings "$dir/build.log" "$build"
}

applies_and_builds()
{
	make_series
	if [[ $value == m ]]; then
		apply_series build_kernel
	else
		apply_series true
		build_kernel
	fi
	grep -x "CONFIG_CRYPTO_RC6=$value" "$build/.config"
}

# Another option may turn a module of ours into a built-in one.
fragment_holds_on()
{
	configure "$dir/config-$1" ARCH="$1" "${@:2}"
	assert_no "options dropped" comm -23 <(cut -d = -f 1 "$SCRATCH/fragment" | sort) \
		<(cut -s -d = -f 1 "$dir/config-$1/.config" | sort)
}

# install_selftests FOLDER MAKE-ARGUMENT...
install_selftests()
{
	mkdir -p "$1.build"
	make -s -C tools/testing/selftests TARGETS=rc6 FORCE_TARGETS=1 O="$1.build" \
		-j"$(nproc)" INSTALL_PATH="$1/kselftest" "${@:2}" install
}

# The host's cross compiler has a C library and no other.
cross_builds()
{
	local modes=(ecb cbc ctr xts gcm rfc4106 ccm cmac cts essiv authenc)
	local make_vectors=(qemu-aarch64 "$SCRATCH/arm64/kselftest/rc6/make_vectors")

	install_selftests "$SCRATCH/arm64" ARCH=arm64 CROSS_COMPILE="${CROSS_TOOLS[arm64]}"
	assert_prints oracle model "${make_vectors[@]}" oracle
	cmp <("${make_vectors[@]}" sample "${modes[@]}") \
		<("$SCRATCH/native/kselftest/rc6/make_vectors" sample "${modes[@]}")
	grep -x rc6:xfrm.sh "$SCRATCH/arm64/kselftest/kselftest-list.txt"
}

installs_with()
{
	install_selftests "$SCRATCH/native" ARCH=x86_64 "${@:2}"
	assert_prints oracle "$1" "$SCRATCH/native/kselftest/rc6/make_vectors" oracle
}

set +e
ktap_start
run_test "git am takes the series, and the kernel builds" applies_and_builds
# One run has libtomcrypt and strongSwan's plugin, and the other has neither.
if [[ $value == m ]]; then
	parts=(-w strongswan -w charon-systemd)
	run_test "the selftests install, with libtomcrypt" installs_with libtomcrypt
	run_test "they build with a bare cross compiler, and get the same answers" cross_builds
	run_test "checkpatch finds no error" assert_checkpatch_is_content
	run_test "x86-64's defconfig takes the whole fragment" fragment_holds_on x86_64
	run_test "so does arm64's" fragment_holds_on arm64 CROSS_COMPILE="${CROSS_TOOLS[arm64]}"
else
	parts=()
	run_test "the selftests install, with the model" installs_with model ORACLE=model
fi
echo "1..$ktap_count"
((ktap_failures == 0)) || exit 1
"$TOP/scripts/guest.sh" -k "$build" -l "$SCRATCH/native" "${parts[@]}" -t 3600 \
	-e STRESS_SECONDS=1 -e CYCLES=5 tests/guest/kselftest.sh -c rc6
