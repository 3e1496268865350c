#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-strongswan.sh bookworm|trixie
# Build a small charon with our patch, to run from /opt/strongswan-rc6 in a
# guest, and print the folder that holds that "opt". It is for tests only: the
# upstream release lacks Debian's security fixes.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

suite=${1:-}
source=$("$TOP/scripts/get-strongswan.sh" "${suite:?which suite?}")
dir=$CACHE/strongswan/$suite/patched
patch=$TOP/patches/strongswan-rc6.patch
# These plugins need no other library, so the daemon runs in any userland.
options=(--prefix=/opt/strongswan-rc6 --sysconfdir=/etc --disable-defaults --disable-static
	 --disable-dependency-tracking --enable-{charon,ikev2,vici,kernel-netlink,socket-default}
	 --enable-{random,nonce,aes,sha1,sha2,hmac,kdf,curve25519} CFLAGS=-O0)
compiler=$(compiler_for_guest "$suite")
[[ $compiler == gcc ]] || options+=(CC="$compiler")
input="$(cksum <"$patch") ${options[*]}"

lock "$dir"
if ! is_current "$dir" "$input"; then
	say "Building $suite's strongSwan with our patch; this takes a few minutes"
	rm -rf "$dir"
	mkdir -p "$dir"
	cp -a "$source" "$dir/build"
	cd "$dir/build"
	patch -s -F0 -p1 <"$patch"
	logged "$dir.log" ./configure "${options[@]}"
	logged "$dir.log" make -j"$(nproc)" -C src
	logged "$dir.log" make -C src install DESTDIR="$dir/staging"
	mkdir "$dir/root"
	mv "$dir/staging/opt" "$dir/root"
	rm -rf "$dir/build" "$dir/staging"
	mark_current "$dir" "$input"
fi
echo "$dir/root"
