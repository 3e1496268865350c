#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kmake.sh KERNEL|PATH KDIR MAKE-ARGUMENT...
# Run make in a guest kernel's KDIR, with the compiler that suits that kernel.

. "$(dirname "$0")/lib.sh"

select_kernel "$1"
# BTF is of no use here, and would need pahole.
command=(make -C "$2" "${arch_options[@]}" CONFIG_DEBUG_INFO_BTF_MODULES=)
# shellcheck disable=SC2207
[[ -z $tree ]] ||
	command+=($(make -s -C "$TOP" KDIR="$2" --eval 'toolchain: ; @echo $(TOOLCHAIN)' toolchain))
command+=("${@:3}")
# The host's compiler suits Debian 12's kernels, and the kernels that were built here.
[[ $package != built && $kernel_suite != bookworm ]] || exec "${command[@]}"

# Any other kernel needs its own suite's compiler and libraries, so make runs in that suite's
# root, where only the cache is writable.
bwrap --dev-bind / / true 2>/dev/null || require_user_namespaces
extra=()
[[ $arch != arm64 ]] || extra=(gcc-aarch64-linux-gnu)
root=$("$VM/get-userland.sh" "${kernel_suite%-backports}" amd64 "${extra[@]}")
exec bwrap --ro-bind "$root/usr" /usr --ro-bind "$root/etc" /etc \
	--symlink usr/bin /bin --symlink usr/sbin /sbin \
	--symlink usr/lib /lib --symlink usr/lib64 /lib64 \
	--dev /dev --proc /proc --tmpfs /tmp \
	--chdir / --bind "$CACHE" "$CACHE" \
	--setenv PATH /usr/bin:/usr/sbin --setenv LC_ALL C --setenv LANG C "${command[@]}"
