#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: grafted.sh 6.1|7.3[-arm64] [CPU DRIVERS]
# Graft the project into a kernel tree, run that tree's "kunit.py run" for
# x86-64 or arm64, and print the KTAP. The tree and its build stay in the cache.
# CPU is QEMU's model, and DRIVERS how many mode drivers it must get. On x86-64, the
# default has AVX2 and no more, even under KVM.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

name=${1:-}
version=${name%-arm64}
tarball=$("$TOP/scripts/get-source.sh" "$version")
dir=$CACHE/grafted/$version
"$TOP/scripts/host-tools.sh" guest kernel
if [[ $(arch_of "$name") == arm64 ]]; then
	"$TOP/scripts/host-tools.sh" arm64
	arch=arm64 cpu=${2:-cortex-a72} drivers=${3:-8}
	export CROSS_COMPILE=$ARM64_TOOLS
else
	arch=x86_64 cpu=${2:-max,-avx512f} drivers=${3:-10}
fi
build=$dir/build-$arch

lock "$dir"
if ! is_current "$dir" "$version"; then
	say "Unpacking the source of Linux $version"
	mkdir -p "$dir/source"
	tar -xf "$tarball" -C "$dir/source" --strip-components=1 -I 'xz -T0'
	mark_current "$dir" "$version"
fi
"$TOP/scripts/graft.sh" "$dir/source"
cd "$dir/source"

# kunit.py leaves other options at their defaults, which is far more to build.
cat crypto/rc6/.kunitconfig "$TOP/tests/kunit/small.config" >"$dir/wanted.config"
logged "$dir/config.log" make ARCH=$arch O="$dir/small-$arch" \
	KCONFIG_ALLCONFIG="$dir/wanted.config" allnoconfig
grep -E '(=y| is not set)$' "$dir/small-$arch/.config" >"$dir/small.config"

kunit=(tools/testing/kunit/kunit.py run --arch="$arch" --build_dir="$build"
       --kunitconfig=crypto/rc6 --kunitconfig="$dir/small.config" --qemu_args="-cpu $cpu"
       --kernel_args={kunit.autorun=1,panic_on_warn=1,oops=panic,panic=-1})
# Newer versions take KVM whenever its device exists, working or not.
[[ $("$TOP/scripts/accelerator.sh") == kvm ]] ||
	kunit=(bwrap --die-with-parent --bind / / --dev /dev "${kunit[@]}")

say "Running kunit.py; the first build takes several minutes"
rm -f "$build/test.log"
status=0
"${kunit[@]}" >"$dir/kunit.log" 2>&1 || status=$?
sed 's/^/# /' "$dir/kunit.log"
if grep -E 'crypto/rc6/.*warning:' "$dir/kunit.log" >&2; then
	# Otherwise the next build would find nothing to do, and pass.
	rm -r "$build/crypto/rc6"
	die "the grafted code does not build cleanly"
fi
cat "$build/test.log"
((status == 0)) || die "kunit.py failed"
(($(grep -c ' is present$' "$build/test.log") == drivers)) ||
	die "the CPU model '$cpu' should have $drivers drivers"
