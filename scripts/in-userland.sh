#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: in-userland.sh [-p PACKAGE] SUITE COMMAND...
# Run a build command with a suite's own compiler and libraries, and PACKAGE. The
# cache and the checkout keep their paths; only the cache is writable.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

extra=()
if [[ $1 == -p ]]; then
	extra=("$2")
	shift 2
fi
root=$("$TOP/scripts/get-userland.sh" "$1" amd64 "${extra[@]}")
shift
exec bwrap --ro-bind "$root/usr" /usr --ro-bind "$root/etc" /etc \
	--symlink usr/bin /bin --symlink usr/sbin /sbin \
	--symlink usr/lib /lib --symlink usr/lib64 /lib64 \
	--dev /dev --proc /proc --tmpfs /tmp \
	--ro-bind "$TOP" "$TOP" --bind "$CACHE" "$CACHE" \
	--setenv PATH /usr/bin:/usr/sbin --setenv LC_ALL C "$@"
