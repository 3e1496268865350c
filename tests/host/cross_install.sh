#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make" and "make modules_install" for another machine, as a build system for boards runs them.

. "$(dirname "$0")/../../scripts/vm/lib.sh"
set +e
. "$TOP/tests/lib/ktap.sh"

# The modules that guest.sh adds are deleted in the guest, so only those installed here can load.
installs_for()
{
	local kernel target=$SCRATCH/$1/usr cross

	select_kernel "$1"
	kernel=$("$VM/get-kernel.sh" "$1")
	"$TOP/scripts/copy-checkout.sh" "$SCRATCH/rc6"
	cross=(env KDIR="$kernel/build" "${arch_options[@]}" make -C "$SCRATCH/rc6" CONFIG_DEBUG_INFO_BTF_MODULES=)
	assert_fails "run 'make' first" "${cross[@]}" INSTALL_MOD_PATH="$target" modules_install
	"${cross[@]}"
	"${cross[@]}" INSTALL_MOD_PATH="$target" INSTALL_MOD_DIR=board modules_install
	assert_prints "modules installed" $'rc6\nrc6_xfrm' \
		sh -c "ls '$target/lib/modules/$(<"$kernel/release")/board' | cut -d . -f 1"
	assert_says board/rc6.ko modinfo -b "$target" -k "$(<"$kernel/release")" -n rc6
	rm "$target"/lib/modules/*/modules.*
	"$TOP/scripts/guest.sh" -k "$1" -l "$SCRATCH/$1" sh -ec 'rm /lib/modules/*/updates/*; depmod
		modprobe -a rc6 rc6_xfrm; grep "^driver *: xts-rc6-generic$" /proc/crypto'
}

ktap_start "$@"
run_test "modules that are built and installed for 32-bit ARM load there" installs_for 6.12-arm
ktap_finish
