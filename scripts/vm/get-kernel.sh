#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-kernel.sh KERNEL|PATH
# Put a guest kernel in the cache and print its folder, which holds "image",
# "release", "modules" and "build" (what KDIR takes).

. "$(dirname "$0")/lib.sh"

require_x86_host "a guest"
select_kernel "${1:-}"
dir=$CACHE/kernel/$kernel_id
module_list=$VM/guest/stock-modules

# Leave out what no guest loads, which cuts depmod from many seconds to none.
prune_modules()
{
	local kernel=$dir/modules/kernel path

	mv "$kernel" "$dir/all-modules"
	mkdir "$kernel"
	# The list names arch/x86, which stands for the kernel's own architecture.
	words "$module_list" | sed "s|^arch/x86|arch/*|" | while read -r path; do
		(cd "$dir/all-modules" &&
			find . -type f -path "./$path" -exec cp --parents -t "$kernel" {} +)
	done
	rm -r "$dir/all-modules"
	find "$kernel" -name '*.xz' -print0 | xargs -0r -n 32 -P "$(nproc)" unxz
}

fetch_stock()
{
	local release packages target=()

	use_suite "$kernel_suite" "$debian_arch"
	release=$(current_release)
	say "Downloading Debian's kernel $release and its headers"
	[[ $kernel_suite != *-backports ]] || target=(-t "$kernel_suite")
	packages=$(with_dependencies "${target[@]}" linux-{image,headers}-"$release" |
		   grep -E '^linux-(image|binary|modules|base|headers|kbuild)-[0-9]')
	rm -rf "$dir"
	mkdir -p "$dir/root/usr/lib"
	ln -s usr/lib "$dir/root/lib"
	# shellcheck disable=SC2046
	unpack "$dir/root" $(grep -v kbuild <<<"$packages")
	# These tools run on the host, so they come from the x86-64 package whatever the guest is.
	[[ $debian_arch == amd64 ]] || use_suite "$kernel_suite"
	unpack "$dir/root" "$(grep kbuild <<<"$packages")"

	echo "$release" >"$dir/release"
	ln -s "root/lib/modules/$release" "$dir/modules"
	ln -sr "$(find "$dir/root" -type f -name 'vmlinuz*' -print -quit)" "$dir/image"
	ln -s "root/usr/src/linux-headers-$release" "$dir/build"
	sed -i -E "s|([ =])/usr/src/|\1$dir/root/usr/src/|" "$dir/build/Makefile"
	prune_modules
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

lock "$dir"
[[ -n $tree ]] || follow_the_cache
if [[ $package == built ]]; then
	"$VM/build-kernel.sh" "$1" "$dir"
elif ! is_current "$dir" "$(cksum <"$module_list")"; then
	fetch_stock
fi
echo "$dir"
