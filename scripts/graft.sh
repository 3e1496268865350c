#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: graft.sh KERNEL-TREE
# Copy the drivers and their KUnit suites to crypto/rc6 in a kernel's source, and
# the selftests to tools/testing/selftests/rc6. Run it again to update the copy.

. "$(dirname "$0")/lib.sh"

(($# == 1)) || die "usage: graft.sh KERNEL-TREE"
tree=$1
selftests=$tree/tools/testing/selftests
[[ -f $tree/crypto/Kconfig && -f $tree/crypto/api.c && -f $selftests/lib.mk ]] ||
	die "$tree is not a full Linux source tree"

# Updating deletes files, so a folder that exists must be an earlier graft. A checkout of
# this project has the same files, but it alone has dkms.conf, and "lib" as a link.
[[ ! -e $tree/crypto/rc6 || ( -f $tree/crypto/rc6/rc6_main.c && ! -e $tree/crypto/rc6/dkms.conf ) ]] ||
	die "$tree/crypto/rc6 was not made by this script; move it away"
[[ ! -e $selftests/rc6 || ( -f $selftests/rc6/dm_crypt.sh && ! -L $selftests/rc6/lib ) ]] ||
	die "$selftests/rc6 was not made by this script; move it away"

# Compare files by content, so that the kernel does not rebuild unchanged ones.
copy()
{
	rsync --recursive --copy-links --checksum --perms --prune-empty-dirs --delete "$@"
}

# add_line FILE SED-COMMAND LINE: unless the file has the line already.
add_line()
{
	grep -qxF "$3" "$1" || sed -i "$2 $3" "$1"
	grep -qxF "$3" "$1" || die "found no place in $1 for: $3"
}

# This copies the wanted files and their folders, and removes any that are gone.
{
	make -s -C "$TOP" -f sources.mk list
	printf '%s\n' Kconfig .kunitconfig 'tests/kunit/*.[ch]'
} | sed 's|^|/|' |
	copy --exclude='*.mod.c' --filter='risk *.[chS]' --include-from=- --include='*/' \
	     --exclude='*' "$TOP/" "$tree/crypto/rc6"
copy "$TOP/tests/selftests/" "$selftests/rc6"

add_line "$tree/crypto/Kconfig" '/^config CRYPTO_SEED$/i' 'source "crypto/rc6/Kconfig"'
# shellcheck disable=SC2016
add_line "$tree/crypto/Makefile" '$a' 'obj-$(CONFIG_CRYPTO_RC6) += rc6/'
add_line "$selftests/Makefile" '/^TARGETS += rseq$/i' 'TARGETS += rc6'
