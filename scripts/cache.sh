# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Source this in place of lib.sh to get the cache too, which the tests, the benchmarks and the
# linters share.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

[[ -n ${RC6_CACHE:-}${XDG_CACHE_HOME:-}${HOME:-} ]] ||
	die "HOME is not set; set RC6_CACHE to a folder for downloads and builds"
CACHE=$(realpath -m "${RC6_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rc6-linux}")
# The kernel's makefiles and QEMU's options give a meaning to most other characters.
[[ $CACHE =~ ^[[:alnum:]/._+@-]+$ ]] ||
	die "cannot build kernels in '$CACHE'; set RC6_CACHE to a path without spaces or punctuation"
# Builds record absolute paths, so they get a folder for each pair of checkout and cache.
WORK=$CACHE/work/$(cksum <<<"$TOP $CACHE" | cut -d' ' -f1)
# The prefix of the cross tools for each of Debian's architectures that we build for.
declare -gA CROSS_TOOLS=([arm64]=aarch64-linux-gnu- [armhf]=arm-linux-gnueabihf- [i386]=i686-linux-gnu-)

# lock PATH: keep other processes off PATH until this shell exits. A script locks a
# folder before it makes or empties it, so one without a lock file is someone else's.
lock()
{
	local fd

	[[ ! -e $1 || -e $1.lock ]] ||
		die "$1 was not made by these scripts; move it, or set RC6_CACHE to a new folder"
	mkdir -p "$(dirname "$1")"
	exec {fd}>"$1.lock"
	flock "$fd"
}

# mark_current DIR INPUT records what DIR was made from, and is_current DIR INPUT asks whether it
# was made from that.
is_current()
{
	[[ -f $1/.made-from && $(<"$1/.made-from") == "$2" ]]
}

mark_current()
{
	echo "$2" >"$1/.made-from"
}
