#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The selftests as a kernel's CI runs them: in a tree that has the series, configured from
# User-Mode Linux's defaults and our fragment alone. A few then run again with RC6 built in,
# and with the KUnit suites' model as the judge.

. "$(dirname "$0")/lib.sh"
. "$TOP/tests/lib/ktap.sh"

enter_tree uml
build=$dir/build-selftests
fragment=$TOP/tests/selftests/config

# configure BUILD MAKE-ARGUMENT...
configure()
{
	make -s O="$1" "${@:2}" defconfig
	scripts/kconfig/merge_config.sh -m -O "$1" "$1/.config" "$fragment" >/dev/null
	make -s O="$1" "${@:2}" olddefconfig
}

# Debugging information is no part of what is tested, and takes long to write.
build_kernel()
{
	logged "$dir/build.log" make O="$build" KCFLAGS=-g0 -j"$(nproc)"
	refuse_warnings "$dir/build.log" "$build"
}

applies_and_builds()
{
	make_series
	apply_series true
	configure "$build"
	build_kernel
	grep -x CONFIG_CRYPTO_RC6=m "$build/.config"
}

builds_with_rc6_built_in()
{
	scripts/config --file "$build/.config" --enable CRYPTO_RC6
	make -s O="$build" olddefconfig
	build_kernel
	grep -x CONFIG_CRYPTO_RC6=y "$build/.config"
}

# Only the options' names are compared, because a defconfig may turn one of our modules into a
# built-in.
fragment_holds_on()
{
	configure "$dir/config-$1" ARCH="$1" "${@:2}"
	assert_no "options dropped" comm -23 <(cut -d = -f 1 "$fragment" | sort) \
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

# installs_with ORACLE FOLDER MAKE-ARGUMENT...
installs_with()
{
	install_selftests "$SCRATCH/$2" ARCH=x86_64 "${@:3}"
	assert_prints oracle "$1" "$SCRATCH/$2/kselftest/rc6/make_vectors" oracle
}

# run_in_guest FOLDER RUNNER-ARGUMENT...: the results are printed after ours.
run_in_guest()
{
	"$TOP/scripts/guest.sh" -k "$build" -l "$SCRATCH/$1" -w strongswan -w charon-systemd -t 3600 \
		-e STRESS_SECONDS=1 -e CYCLES=5 tests/tree/run-installed.sh "${@:2}" >>"$SCRATCH/results"
}

set +e
ktap_start
run_test "git am takes the series, and the kernel builds" applies_and_builds
run_test "the selftests install, with libtomcrypt" installs_with libtomcrypt native
run_test "they install with the model" installs_with model by-model ORACLE=model
run_test "they build with a bare cross compiler, and get the same answers" cross_builds
run_test "x86-64's defconfig takes the whole fragment" fragment_holds_on x86_64
run_test "so does arm64's" fragment_holds_on arm64 CROSS_COMPILE="${CROSS_TOOLS[arm64]}"
((ktap_failures == 0)) || ktap_finish
defer cat "$SCRATCH/results"
run_test "the kernel's runner runs them all" run_in_guest native -c rc6
run_test "the kernel builds with RC6 built in" builds_with_rc6_built_in
run_test "the runner runs some of them on that kernel, with the model" \
	run_in_guest by-model -t rc6:dm_crypt.sh -t rc6:module.sh -t rc6:reload.sh -t rc6:templates.sh
ktap_finish
