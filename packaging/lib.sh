# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the installed scripts know about this machine's kernels. Nothing here,
# or in volumes.sh, changes anything.

export LC_ALL=C
PATH=$PATH:/usr/sbin:/sbin
SHARE=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

# shellcheck source=packaging/volumes.sh
. "$SHARE/volumes.sh"

have()
{
	command -v "$1" >/dev/null
}

is_forced()
{
	[[ ${RC6_FORCE:-} == 1 ]]
}

# A removed kernel often leaves its folder behind, but not this file.
installed_kernels()
{
	local file

	for file in /lib/modules/*/modules.builtin; do
		file=${file%/*}
		[[ ! -d $file ]] || echo "${file##*/}"
	done
}

has_headers()
{
	[[ -d /lib/modules/$1/build/include ]]
}

# module_file KERNEL MODULE: its path, or "(builtin)". Fails if there is none.
module_file()
{
	local file

	file=$(modinfo -k "$1" -n "$2" 2>/dev/null) || return
	[[ -f $file || $file == '(builtin)' ]] && echo "$file"
}

# how_to_build KERNEL
how_to_build()
{
	if has_headers "$1"; then
		echo "run: dkms autoinstall -k $1"
	else
		echo "install its headers (Debian: apt install linux-headers-$1)"
	fi
}

# initramfs_of KERNEL: its path. Fails if there is none.
initramfs_of()
{
	local image

	for image in "/boot/initrd.img-$1" "/boot/initramfs-$1.img"; do
		[[ -f $image ]] && echo "$image" && return
	done
	return 1
}

# initramfs_command KERNEL IMAGE: the command that makes IMAGE again.
initramfs_command()
{
	if have update-initramfs; then
		echo "update-initramfs -u -k $1"
	else
		echo "dracut --force $2 $1"
	fi
}

# Matches rc6-xts-plain64 and capi:xts(rc6)-plain64, but not crc64.
names_rc6()
{
	[[ $1 =~ (^|[^[:alnum:]])rc6($|[^[:alnum:]]) ]]
}

comma_list()
{
	sed -z 's/\n$//; s/\n/, /g'
}
