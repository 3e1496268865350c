#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-cryptsetup.sh [bookworm|trixie]
# Build a Debian suite's cryptsetup with our patch, and print the program's path.
# The default is the source in the folder $CRYPTSETUP_SRC, or else this machine's
# suite. The program has its own copy of libcryptsetup inside, and nothing is installed.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/debian.sh"

patch=$TOP/patches/cryptsetup-rc6.patch
# A token's plugin would bring the system's libcryptsetup into the same process.
options=(--disable-{shared,external-tokens,ssh-token,asciidoc,nls,dependency-tracking})

# Debian's source package brings Debian's fixes with it.
fetch_source()
{
	use_suite "$suite"
	(cd "$dir" && logged "$dir.log" apt-get source cryptsetup)
	mv "$dir"/cryptsetup-*/ "$dir/build"
	rm "$dir"/cryptsetup_*
}

if (($# == 0)) && [[ -n ${CRYPTSETUP_SRC:-} ]]; then
	[[ -f $CRYPTSETUP_SRC/lib/libcryptsetup.h ]] ||
		die "CRYPTSETUP_SRC=$CRYPTSETUP_SRC is not the folder of cryptsetup's source"
	suite='' dir=$WORK/cryptsetup
else
	suite=${1:-$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)}
	[[ $suite == bookworm || $suite == trixie ]] ||
		die "can fetch cryptsetup only for Debian 12 and 13; set CRYPTSETUP_SRC"
	dir=$CACHE/cryptsetup/$suite
fi
# This is Debian's choice too. Later versions take Argon2 from OpenSSL.
[[ $suite != bookworm ]] || options+=(--enable-libargon2)
mapfile -t libraries < <(packages host-cryptsetup | grep -- '-dev$')
compiler=$(compiler_for_guest "$suite" "${libraries[@]}")
[[ $compiler == gcc ]] || options+=(CC="$compiler")
input="$(cksum <"$patch") ${options[*]}"

lock "$dir"
if [[ -z $suite ]] || ! is_current "$dir" "$input"; then
	"$TOP/scripts/host-tools.sh" cryptsetup
	say "Building cryptsetup with our patch; this takes a minute or two"
	rm -rf "$dir"
	mkdir -p "$dir"
	if [[ -n $suite ]]; then fetch_source; else cp -a "$CRYPTSETUP_SRC/." "$dir/build"; fi
	cd "$dir/build"
	logged "$dir.log" patch --force -F0 -p1 -i "$patch"
	[[ -x configure ]] || logged "$dir.log" ./autogen.sh
	logged "$dir.log" ./configure "${options[@]}"
	logged "$dir.log" make -j"$(nproc)" cryptsetup
	mv cryptsetup "$dir/cryptsetup-rc6"
	rm -rf "$dir/build"
	mark_current "$dir" "$input"
fi
echo "$dir/cryptsetup-rc6"
