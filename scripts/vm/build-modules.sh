#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-modules.sh KERNEL|PATH [MAKE-ARGUMENT]...
# Build our modules for a guest kernel, outside the checkout, and print their
# folder. A warning is an error. $GOALS may name other targets than "modules".

. "$(dirname "$0")/lib.sh"

choice=$1
shift
read -ra goals <<<"${GOALS:-modules}"
select_kernel "$choice"
# guest.sh passes the kernel's folder in, because bringing a source tree up to date a second time
# is slow.
kernel=${READY_KERNEL:-$("$VM/get-kernel.sh" "$choice")}
dir=$WORK/modules/$kernel_id${1:+-$(cksum <<<"$*" | cut -d' ' -f1)}

lock "$dir"
copied=$(rsync -rcmi --exclude=.git --include='*/' --include='*.[chS]' --include={Kbuild,'*.mk'} \
	--exclude='*' "$TOP/" "$dir/")
version=$("$TOP/scripts/version.sh")
# Every boot comes here, and the kernel's make takes a while to find nothing to do.
input="$(cat "$kernel"/{release,.made-from}) $version"
if [[ -z $copied$* ]] && is_current "$dir" "$input"; then
	echo "$dir"
	exit
fi
rm -f "$dir/.made-from"
logged "$dir.log" "$VM/kmake.sh" "$choice" "$kernel/build" M="$dir" -j"$(nproc)" W=1 \
	RC6_VERSION="$version" "$@" "${goals[@]}"
if grep -iE '(warning|error):' "$dir.log" | grep -v 'compiler differs' >&2; then
	# If the objects stayed, the next build would compile nothing, see no warning, and pass.
	rm -r "$dir"
	die "the modules do not build cleanly for $choice; see $dir.log"
fi
mark_current "$dir" "$input"
echo "$dir"
