#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: grafted.sh KERNEL CPU DRIVERS
# Graft the project into the source of a numbered kernel, run that tree's "kunit.py run",
# and print the KTAP. The tree and its build stay in the cache. CPU is QEMU's model, and
# DRIVERS how many mode drivers it must get.

. "$(dirname "$0")/../../scripts/vm/lib.sh"

(($# == 3)) || die "usage: grafted.sh KERNEL CPU DRIVERS"
select_kernel "$1"
cpu=$2 drivers=$3
tarball=$("$VM/get-source.sh" "$1")
dir=$CACHE/grafted/$series
"$TOP/scripts/host-tools.sh" guest kernel
export "${arch_options[@]}"
build=$dir/build-$arch

lock "$dir"
if ! is_current "$dir" "$series"; then
	say "Unpacking the source of Linux $series"
	mkdir -p "$dir/source"
	tar -xf "$tarball" -C "$dir/source" --strip-components=1 -I 'xz -T0'
	mark_current "$dir" "$series"
fi
"$TOP/scripts/graft.sh" "$dir/source"
cd "$dir/source"
report_release "$(make -s kernelversion)"

# kunit.py leaves other options at their defaults, which is far more to build.
cat crypto/rc6/.kunitconfig "$TOP/tests/kunit/small.config" >"$dir/wanted.config"
logged "$dir/config.log" make O="$dir/small-$arch" \
	KCONFIG_ALLCONFIG="$dir/wanted.config" allnoconfig
grep -E '(=y| is not set)$' "$dir/small-$arch/.config" >"$dir/small.config"

kunit=(tools/testing/kunit/kunit.py run --arch="$arch" --build_dir="$build"
       --kunitconfig=crypto/rc6 --kunitconfig="$dir/small.config" --qemu_args="-cpu $cpu"
       --kernel_args={kunit.autorun=1,panic_on_warn=1,oops=panic,panic=-1})
# Newer versions take KVM whenever its device exists, working or not.
[[ $("$VM/accelerator.sh") == kvm ]] ||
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
