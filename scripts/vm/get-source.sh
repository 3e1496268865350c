#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-source.sh KERNEL
# Fetch Debian's source of one of the numbered kernels, and print the path of its tarball.

. "$(dirname "$0")/lib.sh"

select_kernel "${1:-}"
dir=$CACHE/source/$series

lock "$dir"
if ! is_current "$dir" "$series"; then
	use_suite "$kernel_suite" "$debian_arch"
	current=$(current_release | grep -oE '^[0-9]+\.[0-9]+')
	say "Downloading the source of Linux $current"
	rm -rf "$dir"
	unpack "$dir" "linux-source-$current"
	mark_current "$dir" "$series"
fi
tarball=$(echo "$dir"/usr/src/linux-source-*.tar.xz)
current=$(basename "${tarball##*-}" .tar.xz)
[[ $current == "$series" ]] || report_release "$current"
echo "$tarball"
