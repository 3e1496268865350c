#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: every_series.sh [PATTERN]...
# The modules compile with W=1 and no warning against every series of Linux that Debian's
# mirror has. No kernel is built, so this cannot see a missing export.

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

# Print a line for each version of Linux, newest first, with its series, the version, and the
# suite that lists it.
list_versions()
(
	set -e
	for suite in bullseye bookworm trixie-backports; do
		! has_left_the_mirror $suite || continue
		in_sources $suite apt-cache showsrc --only-source linux |
			sed -nE "s/^Version: (([0-9]+\.[0-9]+).*)/\2 \1 $suite/p"
	done | sort -rV -k 2
)

# download SERIES: fetch the newest version that can be had. A mirror may list more than it holds.
download()
{
	local version suite

	while read -r _ version suite; do
		in_sources "$suite" apt-get source --download-only "linux=$version" </dev/null || continue
		series=$1 report_release "${version%%-*}"
		return
	done < <(awk -v series="$1" '$1 == series ""' "$SCRATCH/versions")
	fail "no version of Linux $1 could be downloaded"
}

# builds ARCH [MAKE-ARGUMENT]...: compile the modules against the kernel's source in ./linux.
builds()
{
	local kmake=(make -s -j"$(nproc)" -C linux O="$PWD/$1" ARCH="$1" "${@:2}")

	"${kmake[@]}" defconfig
	printf 'CONFIG_%s=y\n' "${OPTIONS[@]}" >>"$1/.config"
	"${kmake[@]}" olddefconfig modules_prepare
	"$TOP/scripts/copy-checkout.sh" "rc6-$1"
	"${kmake[@]}" M="$PWD/rc6-$1" W=1 KBUILD_MODPOST_WARN=1 modules 2>&1 | tee log
	assert_no "warnings" sed -nE '/undefined!$|unresolved symbol|Module.symvers/I !{ /warning:/I p }' log
	assert_says ' rc6_(avx2|neon)_ctr32$' "${CROSS_TOOLS[$1]:-}nm" "rc6-$1/rc6.ko"
	assert_says ' register_kretprobes$' "${CROSS_TOOLS[$1]:-}nm" "rc6-$1/rc6_xfrm.ko"
}

# builds_against SERIES
builds_against()
{
	mkdir -p "$SCRATCH/series/linux"
	defer rm -rf "$SCRATCH/series"
	cd "$SCRATCH/series"
	download "$1"
	tar -xf linux_*.orig.tar.xz -C linux --strip-components=1 --exclude='*/drivers/*.[ch]'
	builds x86_64
	builds arm64 CROSS_COMPILE="${CROSS_TOOLS[arm64]}"
}

"$TOP/scripts/host-tools.sh" guest kernel arm64 || exit
ktap_start "$@"
list_versions >"$SCRATCH/versions" || exit
mapfile -t numbers < <(cut -d ' ' -f 1 "$SCRATCH/versions" | sort -uV)
for number in "${numbers[@]}"; do
	run_test "x86-64 and arm64: Linux $number" builds_against "$number"
done
ktap_finish
