#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make install" from a clone, on a system whose RC6 volume is not its root.

# shellcheck source=tests/lib/system.sh
. "$(dirname "$0")/../lib/system.sh"

installs()
{
	echo 'data /dev/vda none luks' >"$ROOT/etc/crypttab"
	inside make -C rc6 install
	assert_no "files left in the clone" inside git -C rc6 status --short --ignored
	assert_initramfs_is_current 6.1
	assert_says DKMS inside modinfo -k "$(release 6.1)" -F signer rc6_xfrm
	assert_says '^ok .* rc6 plugin is installed' inside sh -c 'rc6-check strongswan || true'
}

# The clone is hidden, to show that DKMS needs only the installed source.
headers_come_late()
{
	local apt=(inside --tmpfs /root --tmpfs /srv/rc6 apt-get install -y)

	assert_says 'rc6: WARNING: kernel 6.12.* has no rc6 module' "${apt[@]}" linux-image-6.12-amd64
	assert_no "rc6.ko in the initramfs" initramfs_module 6.12
	"${apt[@]}" linux-headers-6.12-amd64
	assert_initramfs_is_current 6.12
}

failed_build_keeps_the_module()
{
	echo '#error on purpose' >>"$ROOT/root/rc6/rc6_main.c"
	assert_fails 'Bad return status for module build' inside make -C rc6 install WITH_STRONGSWAN=no
	assert_initramfs_is_current 6.1
	inside git -C rc6 checkout rc6_main.c
}

upgrades()
{
	make_newer_version
	inside make -C rc6 install
	assert_equal "version" 99.0 "$(inside modinfo -k "$(release 6.1)" -F version rc6)"
	assert_equal "sources" "$ROOT/usr/src/rc6-99.0" "$(echo "$ROOT"/usr/src/rc6-*)"
	assert_initramfs_is_current 6.1
	assert_initramfs_is_current 6.12
}

uninstalls()
{
	assert_fails 'in /etc/crypttab use RC6: data' inside make -C rc6 uninstall
	assert_initramfs_is_current 6.1
	inside make -C rc6 uninstall RC6_FORCE=1
	assert_nothing_is_left
}

start_system
step "make install builds for a kernel that is not running" installs
step "a kernel without headers is warned of, and mended when they come" headers_come_late
step "a failed build leaves the installed module" failed_build_keeps_the_module
step "make install replaces an older version for every kernel" upgrades
step "make uninstall stops for a volume; forced, it leaves nothing" uninstalls
ktap_finish
