#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: every_series.sh [PATTERN]...
# The modules compile with W=1 and no warning against the newest release of every series of
# Linux that Debian's mirror has. No kernel is built, so this cannot see a missing export.

. "$(dirname "$0")/../../scripts/vm/lib.sh"
set +e
. "$TOP/tests/lib/ktap.sh"

# With these on top of defconfig, all of our code is compiled.
OPTIONS=(MODULES KPROBES XFRM_USER CRYPTO_MANAGER KUNIT)

# in_sources SUITE COMMAND...: run it with an apt that knows that suite's source packages.
in_sources()
(
	set -e
	lock "$CACHE/apt/$1-source"
	private_apt "$CACHE/apt/$1-source" deb-src "$1" amd64
	"${@:2}"
)

# A line for each series: its number, its newest version, and the suite that has that.
list_series()
(
	set -e
	for suite in bullseye bookworm trixie-backports; do
		in_sources $suite apt-cache showsrc --only-source linux |
			sed -nE "s/^Version: (([0-9]+\.[0-9]+).*)/\2 \1 $suite/p"
	done | sort -rV -k 2 | awk '!seen[$1]++' | tac
)

# builds ARCH [MAKE-ARGUMENT]...: in the current folder, which has the kernel's source in "linux".
builds()
{
	local kmake=(make -s -j"$(nproc)" -C linux O="$PWD/$1" ARCH="$1" "${@:2}")

	"${kmake[@]}" defconfig
	printf 'CONFIG_%s=y\n' "${OPTIONS[@]}" >>"$1/.config"
	"${kmake[@]}" olddefconfig modules_prepare
	copy_checkout "rc6-$1"
	"${kmake[@]}" M="$PWD/rc6-$1" W=1 KBUILD_MODPOST_WARN=1 modules 2>&1 | tee log
	assert_no "warnings" sed -nE '/undefined!$|unresolved symbol|Module.symvers/ !{ /warning:/I p }' log
	assert_says ' rc6_(avx2|neon)_ctr32$' "${CROSS_TOOLS[$1]:-}nm" "rc6-$1/rc6.ko"
	assert_says ' register_kretprobes$' "${CROSS_TOOLS[$1]:-}nm" "rc6-$1/rc6_xfrm.ko"
}

# builds_against VERSION SUITE
builds_against()
{
	mkdir -p "$SCRATCH/series/linux"
	defer rm -rf "$SCRATCH/series"
	cd "$SCRATCH/series"
	in_sources "$2" apt-get source --download-only "linux=$1"
	tar -xf linux_*.orig.tar.xz -C linux --strip-components=1 --exclude='*/drivers/*.[ch]'
	builds x86_64
	builds arm64 CROSS_COMPILE="${CROSS_TOOLS[arm64]}"
}

"$TOP/scripts/host-tools.sh" guest kernel arm64 || exit
ktap_start "$@"
list_series >"$SCRATCH/list" || exit
while read -r _ version suite; do
	run_test "x86-64 and arm64: Linux ${version%%-*}" builds_against "$version" "$suite" </dev/null
done <"$SCRATCH/list"
ktap_finish
