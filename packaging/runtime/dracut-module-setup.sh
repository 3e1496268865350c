#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Add RC6 to dracut's images. Its own crypt module adds a cipher from DKMS only for a
# volume that is open, and only in host-only mode.

check()
{
	return 0
}

installkernel()
{
	local modules module

	# Some versions of dracut ignore this function's status, but exit stops every version.
	modules=$(/usr/share/rc6/initramfs-modules "${kernel:?}") || exit 1
	for module in $modules; do
		hostonly='' instmods "$module"
	done
}
