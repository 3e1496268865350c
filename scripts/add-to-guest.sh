#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: add-to-guest.sh PART ROOT [SUITE]
# Build one of the parts that "guest.sh -w" takes, and install it under ROOT.
# SUITE is the Debian release of the guest's userland, and bookworm by default.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

part=${1:-} root=${2:-} suite=${3:-bookworm}
build=$WORK/parts/$part

# The tests' helper programs are static, so they run in any userland.
add_helpers()
{
	logged "$build.log" make -C "$TOP/tests/selftests" -j"$(nproc)" OUTPUT="$build"
	install -D -t "$root/usr/local/bin" "$build"/*
}

install_plugin()
{
	local source

	source=$("$TOP/scripts/get-strongswan.sh" "$suite")
	logged "$build.log" make -C "$TOP/strongswan" install O="$build/$suite" \
		STRONGSWAN_SRC="$source" CFLAGS='-O2 -g -Werror' DESTDIR="$root" "$@"
}

add_strongswan()
{
	install_plugin
}

add_strongswan_patched()
{
	local daemon

	daemon=$("$TOP/scripts/build-strongswan.sh" "$suite")
	cp -a "$daemon/opt" "$root"
	install_plugin
	install_plugin PLUGINDIR=/opt/strongswan-rc6/lib/ipsec/plugins
}

add_rescue()
{
	"$TOP/scripts/host-tools.sh" rescue
	logged "$build.log" make -C "$TOP/tools/rescue" O="$build" CFLAGS='-O2 -Werror' \
		DESTDIR="$root" install
}

add_packaging()
{
	logged "$build.log" make -C "$TOP/packaging" install PREFIX=/usr DESTDIR="$root"
}

# The debug kernel trusts one key. The second is one that it does not know.
add_signing_keys()
{
	local kernel

	kernel=$("$TOP/scripts/get-kernel.sh" debug)
	install -D -t "$root/keys" "$kernel"/build/{scripts/sign-file,certs/signing_key.pem}
	logged "$build.log" openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=Stranger \
		-keyout "$root/keys/stranger.pem" -out "$root/keys/stranger.pem"
}

add_vectors()
{
	[[ -z ${VECTORS:-} ]] || install -D -m 644 -t "$root/vectors" "$VECTORS"/*.txt
}

# The kernel's tree in the cache is shared, so this works on a copy of its framework.
add_kselftest()
{
	local kernel selftests=tools/testing/selftests

	kernel=$("$TOP/scripts/get-kernel.sh" uml)
	rm -rf "$build"
	mkdir "$build"
	(cd "$kernel/source" && cp -r --parents -t "$build" scripts/subarch.include tools/scripts \
		$selftests/{Makefile,lib.mk,run_kselftest.sh,kselftest{,.h,_harness.h}})
	cp -rL "$TOP/tests/selftests" "$build/$selftests/rc6"
	logged "$build.log" make -C "$build/$selftests" TARGETS=rc6 FORCE_TARGETS=1 install \
		INSTALL_PATH="$root/kselftest"
}

[[ -d $root ]] || die "usage: add-to-guest.sh PART ROOT [SUITE]"
declare -F "add_${part//-/_}" >/dev/null || die "no part '$part'; guest.sh lists them"
"$TOP/scripts/host-tools.sh" guest
lock "$build"
"add_${part//-/_}"
