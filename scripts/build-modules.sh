#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-modules.sh KERNEL [MAKE-ARGUMENT]...
# Build our modules for a guest kernel, outside the checkout, and print their
# folder. A warning is an error.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

name=$1
shift
kernel=$("$TOP/scripts/get-kernel.sh" "$name")
dir=$WORK/modules/$name${1:+-$(cksum <<<"$*" | cut -d' ' -f1)}

command=(make -C "$kernel/build" M="$dir" -j"$(nproc)" W=1)
if [[ $(arch_of "$name") == arm64 ]]; then
	"$TOP/scripts/host-tools.sh" arm64
	command+=(ARCH=arm64 CROSS_COMPILE="$ARM64_TOOLS")
fi
case $name in
uml)		command+=(ARCH=um) ;;
7.3)		command=("$TOP/scripts/in-userland.sh" trixie "${command[@]}") ;;
7.3-arm64)	command=("$TOP/scripts/in-userland.sh" -p gcc-aarch64-linux-gnu trixie
			 "${command[@]}") ;;
esac

lock "$dir"
rsync -rcm --exclude=.git --include='*/' --include='*.[chS]' --include={Kbuild,sources.mk} \
	--exclude='*' "$TOP/" "$dir/"
# BTF is of no use here, and would need pahole.
logged "$dir.log" "${command[@]}" CONFIG_DEBUG_INFO_BTF_MODULES= "$@" modules
if grep -iE '(warning|error):' "$dir.log" | grep -v 'compiler differs' >&2; then
	# Otherwise the next build would find nothing to do, and pass.
	rm -r "$dir"
	die "the modules do not build cleanly for $name; see $dir.log"
fi
echo "$dir"
