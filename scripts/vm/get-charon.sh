#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-charon.sh source|systemd|patched bookworm|trixie
# Put a part of a suite's strongSwan in the cache, and print its folder:
#   source   the upstream release
#   systemd  a root with charon-systemd, whose package in trixie conflicts with charon's
#   patched  a root with a small charon that has our patch, in /opt/strongswan-rc6.
#            It is for tests only: the upstream release lacks Debian's security fixes.

. "$(dirname "$0")/lib.sh"

part=$1 suite=$2
dir=$CACHE/strongswan/$suite/$part

get_systemd()
{
	! is_current "$dir" "$suite" || return 0
	use_suite "$suite"
	unpack "$dir/package" charon-systemd
	install -D -t "$dir/root/usr/sbin" "$dir/package/usr/sbin/charon-systemd"
	mark_current "$dir" "$suite"
}

get_patched()
{
	local source compiler input options patch=$TOP/patches/strongswan-rc6.patch

	# These plugins need no other library, so the daemon runs in any userland.
	options=(--prefix=/opt/strongswan-rc6 --sysconfdir=/etc --disable-defaults --disable-static
		 --disable-dependency-tracking --enable-{charon,ikev2,vici,kernel-netlink,socket-default}
		 --enable-{random,nonce,aes,sha1,sha2,hmac,kdf,curve25519} CFLAGS=-O0)
	compiler=$(compiler_for_guest "$suite")
	[[ $compiler == gcc ]] || options+=(CC="$compiler")
	input="$(cksum <"$patch") ${options[*]}"
	! is_current "$dir" "$input" || return 0

	source=$("$0" source "$suite")
	say "Building $suite's strongSwan with our patch; this takes a few minutes"
	rm -rf "$dir"
	mkdir -p "$dir/root"
	cp -a "$source" "$dir/build"
	cd "$dir/build"
	patch -s -F0 -p1 <"$patch"
	quietly ./configure "${options[@]}"
	quietly make -j"$(nproc)" -C src
	quietly make -C src install DESTDIR="$dir/build/staging"
	mv staging/opt "$dir/root"
	rm -rf "$dir/build"
	mark_current "$dir" "$input"
}

lock "$dir"
[[ $part != source ]] || exec "$TOP/scripts/get-strongswan.sh" "$CACHE/strongswan" "$suite"
"get_$part"
echo "$dir/root"
