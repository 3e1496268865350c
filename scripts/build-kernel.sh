#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-kernel.sh uml|debug|plain|plain-arm64 DIR
# Build Linux 6.12 with KUnit and our xfrm patch, for get-kernel.sh.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

name=$1 dir=$2
fragments=("$TOP"/scripts/kconfig/{common,"$name"}.config)
patch=$TOP/patches/linux-xfrm-rc6.patch
input=$(cat "${fragments[@]}" "$patch" | cksum)
is_current "$dir" "$input" && exit

case $name in
uml)	arch=um target=linux image=linux ;;
*-arm64) arch=arm64 target=Image image=arch/arm64/boot/Image ;;
*)	arch=x86_64 target=bzImage image=arch/x86/boot/bzImage ;;
esac
kmake=(make -C "$dir/source" O="$dir/build" ARCH="$arch" -j"$(nproc)")

"$TOP/scripts/host-tools.sh" kernel
if [[ $arch == arm64 ]]; then
	"$TOP/scripts/host-tools.sh" arm64
	kmake+=(CROSS_COMPILE="$ARM64_TOOLS")
fi
if [[ ! -f $dir/source/applied.patch ]]; then
	tarball=$("$TOP/scripts/get-source.sh" 6.12)
	say "Unpacking the kernel source"
	mkdir -p "$dir/source"
	tar -xf "$tarball" -C "$dir/source" --strip-components=1 -I 'xz -T0'
else
	patch -s -R -p1 -d "$dir/source" <"$dir/source/applied.patch"
fi
: >"$dir/source/applied.patch"
patch -s -p1 -d "$dir/source" <"$patch"
cp "$patch" "$dir/source/applied.patch"

say "Building the $name kernel; the first time takes 5 to 15 minutes (log: $dir/build.log)"
cat "${fragments[@]}" >"$dir/wanted.config"
logged "$dir/build.log" "${kmake[@]}" KCONFIG_ALLCONFIG="$dir/wanted.config" allnoconfig
if grep '^CONFIG_' "$dir/wanted.config" | grep -vxFf "$dir/build/.config" >&2; then
	die "the kernel's configuration dropped the options above"
fi
logged "$dir/build.log" "${kmake[@]}" "$target" modules
logged "$dir/install.log" "${kmake[@]}" INSTALL_MOD_PATH="$dir/root" modules_install

cp "$dir/build/include/config/kernel.release" "$dir/release"
ln -sfn "build/$image" "$dir/image"
ln -sfn "root/lib/modules/$(<"$dir/release")" "$dir/modules"
mark_current "$dir" "$input"
