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
[[ ! -e $tree/crypto/rc6 || ( -f $tree/crypto/rc6/rc6_generic.c && ! -e $tree/crypto/rc6/dkms.conf ) ]] ||
	die "$tree/crypto/rc6 was not made by this script; move it away"
[[ ! -e $selftests/rc6 || ( -f $selftests/rc6/dm_crypt.sh && ! -L $selftests/rc6/lib ) ]] ||
	die "$selftests/rc6 was not made by this script; move it away"

# copy FROM TO PATTERN...: copy the files that match, and delete the source files that an earlier
# graft left. Unchanged files and what a build made stay as they are, so little is rebuilt.
copy()
{
	printf '/%s\n' "${@:3}" |
		rsync --recursive --copy-links --checksum --perms --prune-empty-dirs --delete \
		      --exclude='*.mod.c' --filter={'risk *.[chS]','risk *.sh','risk volumes/*'} \
		      --include-from=- --include='*/' --exclude='*' "$1/" "$2"
}

# sources EXPRESSION: print the value that make gives the expression, with sources.mk read.
sources()
{
	make -s -C "$TOP" -f sources.mk --eval "answer: ; @:\$(info $1)" answer
}

# objects VARIABLE FILES: print makefile lines that add the files' objects to the variable. FILES
# is an expression for sources.mk.
objects()
{
	sources "\$(call rc6_objects,$2)" | xargs printf "$1 += %s\n"
}

print_arch_paragraph()
{
	local option flags

	option=$(sources "\$(firstword \$(rc6_$1_options))")
	flags=$(sources "\$(value rc6_$1_flags)")
	echo
	objects "rc6-\$($option)" "\$(call rc6_assembly,$1)"
	[[ -n $flags ]] || return 0
	echo "ifdef $option"
	sed 's/^ */rc6_flags := /; s/) \$(call/) \\\n\t     $(call/' <<<"$flags"
	printf '%s\n' {cc,as}'flags-y += $(rc6_flags)' endif
}

# "make series" leaves out each paragraph until the patch that adds its option.
print_makefile()
{
	local arch

	printf '%s\n' '# SPDX-License-Identifier: GPL-2.0' '' 'obj-$(CONFIG_CRYPTO_RC6) += rc6.o'
	objects rc6-y '$(rc6_glue) $(rc6_core)'
	for arch in $(sources '$(rc6_arches)'); do
		print_arch_paragraph "$arch"
	done
	printf '%s\n' '' 'obj-$(CONFIG_CRYPTO_RC6_KUNIT_TEST) += tests/kunit/rc6_kunit.o'
	objects tests/kunit/rc6_kunit-y '$(rc6_kunit)'
	sed -n '/^# The model is not/,$p' "$TOP/Kbuild"
}

# add_line FILE SED-COMMAND LINE: insert the line, unless the file has it already.
add_line()
{
	grep -qxF "$3" "$1" || sed -i "$2 $3" "$1"
	grep -qxF "$3" "$1" || die "found no place in $1 for: $3"
}

# In a tree, patches/linux-xfrm-rc6.patch does the job of rc6_xfrm.
mapfile -t files < <(make -s -C "$TOP" -f sources.mk list | grep -vE '^Kbuild$|\.mk$|^xfrm/')
copy "$TOP" "$tree/crypto/rc6" "${files[@]}" Kconfig .kunitconfig 'tests/kunit/*.[ch]'
makefile=$(print_makefile)
cmp -s - "$tree/crypto/rc6/Makefile" <<<"$makefile" || echo "$makefile" >"$tree/crypto/rc6/Makefile"

# Left out are the tests that need rc6_xfrm, a patched strongSwan or the kept volumes.
copy "$TOP/tests/selftests" "$selftests/rc6" Makefile config settings .gitignore \
	{dm_crypt,dm_modes,every_length,luks,module,reencrypt,reload,stress,templates}.sh \
	{strongswan,strongswan_safety,xfrm}.sh \
	lib/{assert,charon,disks,drivers,esp,ipsec,ktap,proc-crypto,scratch}.sh \
	lib/{decrypt_sectors,esp_decrypt,make_vectors,run_vectors}.c \
	lib/{seeded_bytes,watch_ymm,wire}.c lib/{hex,'oracle*',random,sha256,vector}.h

add_line "$tree/crypto/Kconfig" '/^config CRYPTO_SEED$/i' 'source "crypto/rc6/Kconfig"'
add_line "$tree/crypto/Makefile" '$a' 'obj-$(CONFIG_CRYPTO_RC6) += rc6/'
add_line "$selftests/Makefile" '/^TARGETS += rseq$/i' 'TARGETS += rc6'
