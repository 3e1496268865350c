#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# dracut's crypt module takes a cipher from DKMS only for a volume that is open,
# and only in host-only mode.

check()
{
	return 0
}

installkernel()
{
	local modules module

	# Only newer versions of dracut heed what this function returns, but exit stops them all.
	modules=$(/usr/share/rc6/initramfs-modules "${kernel:?}") || exit 1
	for module in $modules; do
		hostonly='' instmods "$module"
	done
}
