# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Shared by the scripts that fetch, build and boot things. Progress goes to
# stderr, so that a script's stdout can be its result.

set -euo pipefail
shopt -s inherit_errexit

PATH=$PATH:/usr/sbin:/sbin
TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
CACHE=$(realpath -m "${RC6_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rc6-linux}")
# Builds record absolute paths, so each checkout and each place of the cache has its own.
# shellcheck disable=SC2034
WORK=$CACHE/work/$(cksum <<<"$TOP $CACHE" | cut -d' ' -f1)
# The prefix of the tools that build for arm64 guests
# shellcheck disable=SC2034
ARM64_TOOLS=aarch64-linux-gnu-

# Variables given to our own make must not reach the kernel's.
unset MAKEFLAGS MFLAGS MAKELEVEL

say()
{
	echo "==> $*" >&2
}

die()
{
	echo "${0##*/}: $*" >&2
	exit 1
}

# lock PATH: keep other processes off PATH until this shell exits.
lock()
{
	local fd

	mkdir -p "$(dirname "$1")"
	exec {fd}>"$1.lock"
	flock "$fd"
}

# logged LOG COMMAND...: show a command's output only if it fails.
logged()
{
	local log=$1

	shift
	"$@" >"$log" 2>&1 && return
	tail -n 40 "$log" >&2
	die "$1 failed; its full output is in $log"
}

# require_writable FILE...: find out before a long run, not after it. '' is no file.
require_writable()
{
	local file

	for file; do
		[[ -z $file || ( ! -d $file && -w $file ) ||
		   ( ! -e $file && -w $(dirname "$file") ) ]] || die "cannot write to $file"
	done
}

# is_current DIR INPUT and mark_current DIR INPUT: was DIR made from INPUT?
is_current()
{
	[[ -f $1/.made-from && $(<"$1/.made-from") == "$2" ]]
}

mark_current()
{
	echo "$2" >"$1/.made-from"
}

# words FILE: the words of a list file, one a line, without its comments.
words()
{
	sed 's/#.*//' "$1" | tr -s '[:space:]' '\n' | sed '/^$/d'
}

# packages GROUP...: their packages in packages.conf, one a line.
packages()
{
	local group

	for group; do
		awk -v heading="[$group]" '/^\[/ { inside = $0 == heading; next } inside' \
			"$TOP/scripts/packages.conf" | words - | grep . ||
			die "scripts/packages.conf has no group '$group'"
	done
}

# arch_of KERNEL: Debian's name for a guest kernel's architecture.
arch_of()
{
	if [[ $1 == *-arm64* ]]; then echo arm64; else echo amd64; fi
}

# require_x86_host WHAT: guests are built with x86-64 programs, and some are such programs.
require_x86_host()
{
	[[ $(uname -m) == x86_64 ]] ||
		die "$1 needs an x86-64 host; on $(uname -m), use 'make bench', 'make install' or 'make deb'"
}

# compiler_for_guest SUITE PACKAGE...: for an x86-64 program that links with those. A newer
# host's C library would tie it to symbols that Debian 12's lacks.
compiler_for_guest()
{
	local root

	if [[ $1 == bookworm && $(getconf GNU_LIBC_VERSION) != 'glibc 2.36' ]]; then
		root=$("$TOP/scripts/get-userland.sh" bookworm amd64 libc6-dev "${@:2}")
		echo "gcc-12 --sysroot=$root -B$root/usr/lib/x86_64-linux-gnu"
	else
		echo gcc
	fi
}

# module_sources: the files that the modules are built from, relative to $TOP.
module_sources()
{
	make -s -C "$TOP" -f sources.mk list
}

# The kernel's makefiles and QEMU's options give a meaning to most other characters.
[[ $CACHE =~ ^[[:alnum:]/._+@-]+$ ]] ||
	die "cannot build kernels in '$CACHE'; set RC6_CACHE to a path without spaces or punctuation"
