#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-system.sh bullseye|bookworm|trixie
# Put a complete Debian in the cache and print the path of its tarball.
# Unlike a guest's userland it has a working dpkg, a kernel and an initramfs.

. "$(dirname "$0")/lib.sh"

suite=${1:?usage: get-system.sh bullseye|bookworm|trixie}
dir=$CACHE/system-$suite
packages=$(packages system "system-$suite")
later='' merge_usr=()
if [[ $suite == bullseye ]]; then
	# Debian 11's installer links /bin and the like into /usr, but mmdebstrap does not.
	merge_usr=(--setup-hook='for d in bin lib lib64 sbin; do mkdir -p "$1/usr/$d"; ln -s usr/$d "$1"; done')
else
	later=$(packages "system-$suite-later" | xargs)
fi

# DKMS runs depmod at every step, which is slow over thousands of drivers.
dpkg_options()
{
	echo force-unsafe-io
	echo 'path-exclude=/usr/share/locale/*/*'
	echo 'path-exclude=*/lib/modules/*/kernel/*.ko*'
	{
		words "$VM/guest/stock-modules"
		printf '%s\n' 'drivers/block/virtio_blk.ko*' 'fs/'{efivarfs/,fat/,nls/nls_{ascii,cp437}.ko}'*'
	} | sed 's|^|path-include=*/lib/modules/*/kernel/|'
}

apt_options()
{
	echo 'APT::Install-Recommends "false"; APT::Sandbox::User "root";'
	apt-config dump Acquire::http Acquire::https
}

lock "$dir"
if ! is_current "$dir" "$packages $later"; then
	say "Making a Debian system to install into; the first time takes some minutes"
	mkdir -p "$dir"
	debian_sources deb "$suite" >"$dir/sources.list"
	logged "$dir/log" mmdebstrap --variant=apt --skip=cleanup/apt "${merge_usr[@]}" \
		--include="${packages//$'\n'/,}" --dpkgopt="$(dpkg_options)" \
		--aptopt="$(apt_options)" \
		--customize-hook="chroot \"\$1\" apt-get clean" \
		--customize-hook="chroot \"\$1\" apt-get install -y --download-only $later" \
		"$suite" "$dir/system.tar" - <"$dir/sources.list"
	mark_current "$dir" "$packages $later"
fi
echo "$dir/system.tar"
