#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The packages on the oldest system that they are for: Debian 11, with Linux 5.10 and DKMS 2.8.
# Its cryptsetup, 2.3, is too old for rc6-rescue.

. "$(dirname "$0")/../lib/system-boot.sh"

install_packages()
{
	inside make -C rc6 deb WITH_STRONGSWAN=no WITH_RESCUE=no
	inside sh -c 'apt-get install -y ./rc6/build/deb/*.deb'
}

installs()
{
	assert_fails 'needs libcryptsetup 2.4 or later; WITH_RESCUE=no' inside make -C rc6 deb WITH_STRONGSWAN=no
	inside apt-get purge -y libcryptsetup-dev
	put_root_on_rc6
	install_packages
	assert_no "headers fetched for rc6-rescue" find "$ROOT/usr/include" -name libcryptsetup.h
	assert_initramfs_is_current 5.10
}

upgrades()
{
	commit_a_change
	keeps_module 5.10 without_headers 5.10 assert_says 'keeps the module' install_packages
	paste_remedy module as_if_booted
	assert_no "modules kept" find "$ROOT/usr/lib/modules" -name rc6-kept
	assert_module_is_the_clones 5.10
	assert_initramfs_is_current 5.10
}

removes()
{
	keeps_module 5.10 assert_fails 'needs RC6 to boot, for: root' inside apt-get purge -y rc6-dkms
	: >"$ROOT/etc/crypttab"
	inside apt-get purge -y rc6-dkms
	assert_nothing_is_left
}

start_system bullseye
step "Debian 11 builds and installs the packages" installs
step "upgraded without headers, its kernel keeps a module until they come" upgrades
run_test "a purge is refused while root needs RC6, and then leaves nothing" removes
ktap_finish
