#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: add-to-guest.sh PART ROOT [SUITE [ARCH]]
# Build one of the parts that "guest.sh -w" takes, and install it under ROOT.
# SUITE and ARCH are those of the guest's userland: bookworm and amd64 by default.

. "$(dirname "$0")/lib.sh"

part=${1:-} root=${2:-} suite=${3:-bookworm} arch=${4:-amd64}
build=$WORK/parts/$part-$arch

# make_for_guest ARGUMENT...: run make quietly, with the compiler for the guest's CPU.
make_for_guest()
{
	local libraries tools=()

	if [[ $arch != amd64 ]]; then
		"$TOP/scripts/host-tools.sh" "$arch"
		libraries=$("$VM/get-userland.sh" bookworm "$arch")
		tools=(CC="${CROSS_TOOLS[$arch]}gcc --sysroot=$libraries" AR="${CROSS_TOOLS[$arch]}ar")
	fi
	logged "$build.log" make "${tools[@]}" "$@"
}

# The tests' helper programs are static, so they run in any userland.
add_helpers()
{
	make_for_guest -C "$TOP/tests/selftests" -j"$(nproc)" OUTPUT="$build" ORACLE=libtomcrypt
	install -D -t "$root/usr/local/bin" "$build"/*
}

add_strongswan()
{
	local source

	source=$("$VM/get-charon.sh" source "$suite")
	make_for_guest -C "$TOP/strongswan" install O="$build/$suite" \
		STRONGSWAN_SRC="$source" CFLAGS='-O2 -g -Werror' PREFIX=/usr DESTDIR="$root" "$@"
}

add_charon_systemd()
{
	local daemon

	daemon=$("$VM/get-charon.sh" systemd "$suite")
	install -D -t "$root/usr/sbin" "$daemon/usr/sbin/charon-systemd"
	find "$daemon/../package" -name strongswan.service -exec install -D -m 644 -t "$root/usr/lib/systemd/system" {} +
}

add_strongswan_patched()
{
	local daemon

	[[ $arch == amd64 ]] || die "the patched daemon is built only for x86-64"
	daemon=$("$VM/get-charon.sh" patched "$suite")
	cp -a "$daemon/opt" "$root"
	add_strongswan
	add_strongswan PLUGINDIR=/opt/strongswan-rc6/lib/ipsec/plugins
}

add_rescue()
{
	local compiler=''

	"$TOP/scripts/host-tools.sh" rescue
	[[ $arch != amd64 ]] || compiler=$(compiler_for_guest "$suite" libcryptsetup-dev)
	make_for_guest -C "$TOP/tools/rescue" O="$build/$suite" ${compiler:+CC="$compiler"} \
		CFLAGS='-O2 -Werror' DESTDIR="$root" install
}

add_cryptsetup()
{
	local dir=$CACHE/cryptsetup-rc6/$suite libraries compiler input

	[[ $arch == amd64 ]] || die "the patched cryptsetup is built only for x86-64 guests"
	mapfile -t libraries < <(packages host-cryptsetup | grep -- '-dev$')
	compiler=$(compiler_for_guest "$suite" "${libraries[@]}")
	input="$(cat "$TOP"/{patches/cryptsetup-rc6.patch,scripts/build-cryptsetup.sh} | cksum) $compiler"
	lock "$dir"
	if ! is_current "$dir" "$input"; then
		"$TOP/scripts/build-cryptsetup.sh" "$dir/cryptsetup-rc6" "$suite" CC="$compiler"
		mark_current "$dir" "$input"
	fi
	install -D -t "$root/usr/local/sbin" "$dir/cryptsetup-rc6"
}

add_packaging()
{
	logged "$build.log" make -C "$TOP/packaging" install install-mkinitcpio PREFIX=/usr DESTDIR="$root"
}

# with_packages PACKAGE...: give the guest these packages beside the usual ones.
with_packages()
{
	local userland

	userland=$("$VM/get-userland.sh" "$suite" "$arch" "$@")
	cp -al "$userland/." "$root"
}

# The kernel's release is read from the name of the folder in which guest.sh has put its modules.
add_build_tools()
{
	local tools source

	mapfile -t tools < <(packages host-{deb,install,rescue,bench} guest-build-tools)
	with_packages "${tools[@]}" "linux-headers-$(ls "$root/usr/lib/modules")"
	source=$("$VM/get-charon.sh" source "$suite")
	cp -al "$source" "$root/usr/src/strongswan"
}

# get-kernel.sh leaves out the modules for RAID and btrfs, so they are taken from the kernel's
# whole package.
add_storage()
{
	local tools release whole

	release=$(ls "$root/usr/lib/modules")
	mapfile -t tools < <(packages guest-storage)
	whole=$("$VM/get-userland.sh" "$suite" "$arch" "${tools[@]}" "linux-image-$release")
	rsync -a --link-dest="$whole" --exclude=/boot --exclude=/usr/lib/modules "$whole/" "$root"
	cd "$whole"
	cp -l --parents -t "$root" \
		"usr/lib/modules/$release"/kernel/{fs/btrfs/*,drivers/md/{md-mod,linear,raid[01],persistent-data/*}.ko}
	depmod -b "$root/usr" "$release"
}

add_constant_time()
{
	with_packages valgrind
	make_for_guest -C "$TOP/tests/user" O="$build" "$build/constant-time" \
		CFLAGS="-O2 -g -Werror -idirafter $root/usr/include"
	install -D -t "$root/usr/local/bin" "$build/constant-time"
}

add_python()
{
	with_packages gnuplot-nox make python3
	ln -s gnuplot-nox "$root/usr/bin/gnuplot"
}

add_vectors()
{
	[[ -z ${VECTORS:-} ]] || install -D -m 644 -t "$root/vectors" "$VECTORS"/*.txt
}

[[ -d $root ]] || die "usage: add-to-guest.sh PART ROOT [SUITE [ARCH]]"
"$TOP/scripts/host-tools.sh" guest
lock "$build"
if declare -F "add_${part//-/_}" >/dev/null; then
	"add_${part//-/_}"
else
	list=$(packages "guest-$part" 2>/dev/null) || die "no part '$part'; guest.sh lists them"
	with_packages "${list//$'\n'/ }"
fi
