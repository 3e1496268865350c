# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Where a kernel's initramfs is, what it holds and what makes it. Part of lib.sh.

# list_initramfs IMAGE: with whichever generator's tool can read it.
list_initramfs()
{
	local tool

	for tool in lsinitramfs lsinitrd lsinitcpio; do
		! have "$tool" || ! "$tool" "$1" 2>/dev/null || return 0
	done
	return 1
}

# lists_rc6 LISTING
lists_rc6()
{
	grep -qE '/rc6\.ko(\.[a-z]+)?$' <<<"$1"
}

# usual_initramfs KERNEL: the image that initramfs-tools or dracut names. Fails if there is none.
usual_initramfs()
{
	local image

	for image in "/boot/initrd.img-$1" "/boot/initramfs-$1.img"; do
		[[ -f $image ]] && echo "$image" && return
	done
	return 1
}

# initramfs_images KERNEL: that one, and any other that holds this kernel's modules.
initramfs_images()
{
	local usual image

	usual=$(usual_initramfs "$1") && echo "$usual"
	# Backups and kdump's images are not what the machine boots.
	{ find /boot /efi -type f \( -name 'initrd*' -o -name 'initramfs*' -o -name 'booster*' \) \
		-regextype posix-extended ! -regex '.*(kdump.*|[.-](bak|old|new)|~)' \
		! -regex '/boot/(initrd\.img-[0-9].*|initramfs-[0-9]+\.[0-9].*\.img)' 2>/dev/null || true
	} | sort | while read -r image; do
		[[ $(list_initramfs "$image" </dev/null) != *"lib/modules/$1/"* ]] || echo "$image"
	done
}

# generator_of KERNEL IMAGE: the tool that made it, since another may not be set up to
# unlock this machine. Fails for an image that is not ours to make again; one with a
# name of its own was made with options that we do not know.
generator_of()
{
	local files

	[[ $2 == "$(usual_initramfs "$1")" ]] || return
	files=$(list_initramfs "$2") || files=damaged
	if [[ $files == damaged || $files == *conf/initramfs.conf* ]] &&
	   [[ $2 == /boot/initrd.img-* ]] && have update-initramfs && have mkinitramfs; then
		echo initramfs-tools
	elif [[ $files == damaged || $files == *lib/dracut/* ]] && have dracut; then
		echo dracut
	else
		return 1
	fi
}

# how_to_add KERNEL [IMAGE]: the way to an initramfs that has rc6.
how_to_add()
{
	if (($# > 1)) && generator_of "$@" >/dev/null; then
		echo "run: $SHARE/refresh-initramfs $1"
	else
		echo "add the module rc6 to it by hand (mkinitcpio: MODULES+=(rc6)), and make it again"
	fi
}
