#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-charon-systemd.sh bookworm|trixie
# Put Debian's charon-systemd in the cache and print its folder, for "guest.sh -l".
# The userland cannot have it, because trixie's package conflicts with charon's.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/debian.sh"

suite=${1:-}
[[ $suite == bookworm || $suite == trixie ]] || die "no suite '$suite'; choose bookworm or trixie"
dir=$CACHE/strongswan/$suite/systemd

lock "$dir"
if ! is_current "$dir" "$suite"; then
	use_suite "$suite"
	say "Downloading $suite's charon-systemd"
	rm -rf "$dir"
	unpack "$dir/package" charon-systemd
	install -D -t "$dir/root/usr/sbin" "$dir/package/usr/sbin/charon-systemd"
	mark_current "$dir" "$suite"
fi
echo "$dir/root"
