#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-kernel.sh KERNEL
# Put a guest kernel in the cache and print its folder, which holds "image",
# "release", "modules" and "build" (what KDIR takes). The numbered kernels are
# Debian's, as released, and we build the others. guest.sh lists them.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/debian.sh"

name=${1:-}
arch=$(arch_of "$name")
dir=$CACHE/kernel/$name
module_list=$TOP/scripts/guest/stock-modules

# Leave out what no guest loads, which cuts depmod from many seconds to none.
prune_modules()
{
	local kernel=$dir/modules/kernel path

	mv "$kernel" "$dir/all-modules"
	mkdir "$kernel"
	# What the list keeps of x86's folder, it keeps of arm64's too.
	words "$module_list" | sed "s|^arch/x86|arch/*|" | while read -r path; do
		(cd "$dir/all-modules" &&
			find . -type f -path "./$path" -exec cp --parents -t "$kernel" {} +)
	done
	rm -r "$dir/all-modules"
	find "$kernel" -name '*.xz' -print0 | xargs -0r -n 32 -P "$(nproc)" unxz
}

link_headers()
{
	ln -s "root/usr/src/$1" "$dir/build"
	sed -i -E "s|([ =])/usr/src/|\1$dir/root/usr/src/|" "$dir/build/Makefile"
}

# fetch_stock SUITE FLAVOUR [TARGET]: ask the meta-package for the current release,
# because mirrors drop the older ones.
fetch_stock()
{
	local suite=$1 flavour=$2 target=${3:+/$3} image release packages

	use_suite "$suite" "$arch"
	image=$(dependencies "linux-image-$flavour$target" '^linux-image-')
	release=${image#linux-image-}
	[[ $release == "${name%%-*}".* ]] || say "Debian has moved on from $name; using $release"
	say "Downloading Debian's kernel $release and its headers"
	packages=$(with_dependencies ${3:+-t "$3"} "$image" "linux-headers-$release" |
		   grep -E '^linux-(image|binary|modules|base|headers|kbuild)-[0-9]')
	rm -rf "$dir"
	mkdir -p "$dir/root/usr/lib"
	ln -s usr/lib "$dir/root/lib"
	# shellcheck disable=SC2046
	unpack "$dir/root" $(grep -v kbuild <<<"$packages")
	# The kernel's build tools run on the host, whatever they build for.
	[[ $arch == amd64 ]] || use_suite "$suite"
	unpack "$dir/root" "$(grep kbuild <<<"$packages")"

	echo "$release" >"$dir/release"
	ln -s "root/lib/modules/$release" "$dir/modules"
	ln -sr "$(find "$dir/root" -type f -name 'vmlinuz*' -print -quit)" "$dir/image"
	link_headers "linux-headers-$release"
	prune_modules
}

get_stock()
{
	is_current "$dir" "$(cksum <"$module_list")" && return
	fetch_stock "$@"
	mark_current "$dir" "$(cksum <"$module_list")"
}

# The makefile in "build" names the source by its absolute path, which changes
# when the cache is moved or copied.
follow_the_cache()
{
	local makefile=$dir/build/Makefile

	[[ -f $makefile ]] && ! grep -qF "include $dir/" "$makefile" || return 0
	sed -i -E "s|([ =])/[^ ]*/kernel/$name/|\1$dir/|" "$makefile"
	[[ ! -L $dir/build/source ]] || ln -sfn "$dir/source" "$dir/build/source"
}

require_x86_host "a guest"
lock "$dir"
follow_the_cache
case $name in
6.1)		get_stock bookworm amd64 ;;
6.12)		get_stock bookworm 6.12-amd64 ;;
7.3)		get_stock trixie amd64 trixie-backports ;;
6.1-arm64)	get_stock bookworm arm64 ;;
6.12-arm64)	get_stock bookworm 6.12-arm64 ;;
6.12-arm64-16k)	get_stock bookworm 6.12-arm64-16k ;;
7.3-arm64)	get_stock trixie arm64 trixie-backports ;;
uml | debug | plain | plain-arm64)
		"$TOP/scripts/build-kernel.sh" "$name" "$dir" ;;
*)		die "no kernel '$name'; scripts/guest.sh lists them" ;;
esac
echo "$dir"
