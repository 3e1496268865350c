#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-kernel.sh KERNEL|PATH DIR
# For get-kernel.sh: make DIR from a kernel that we build, from the user's source tree or
# from the user's finished build. The user's folder is only read.

. "$(dirname "$0")/lib.sh"

select_kernel "$1"
dir=$2
[[ $arch == um ]] && machine=um || machine=qemu
fragments=("$TOP/tests/selftests/config" "$VM"/kconfig/{common,"$machine","$name"}.config)
patch=$TOP/patches/linux-xfrm-rc6.patch

case $arch in
um)	image=linux needs=(HOSTFS NULL_CHAN) ;;
arm64)	image=arch/arm64/boot/Image needs=(SERIAL_AMBA_PL011_CONSOLE PCI_HOST_GENERIC) ;;
x86_64)	image=arch/x86/boot/bzImage needs=(SERIAL_8250_CONSOLE) ;;
esac
needs+=(MODULES BINFMT_ELF BINFMT_SCRIPT PROC_FS SYSFS DEVTMPFS TMPFS CRYPTO_MANAGER)
[[ $arch == um ]] || needs+=(BLK_DEV_INITRD VIRTIO_PCI NET_9P_VIRTIO 9P_FS)

prepare_debians_source()
{
	local tarball

	if [[ ! -f $dir/source/applied.patch ]]; then
		tarball=$("$VM/get-source.sh" "$series")
		say "Unpacking the kernel source"
		mkdir -p "$dir/source"
		tar -xf "$tarball" -C "$dir/source" --strip-components=1 -I 'xz -T0'
	else
		patch -s -R -p1 -d "$dir/source" <"$dir/source/applied.patch"
	fi
	: >"$dir/source/applied.patch"
	patch -s -p1 -d "$dir/source" <"$patch"
	cp "$patch" "$dir/source/applied.patch"
}

# build SOURCE
build()
{
	local dropped kmake=(make -C "$1" O="$dir/build" "${arch_options[@]}" -j"$(nproc)")

	"$TOP/scripts/host-tools.sh" kernel
	say "Building ${tree:-the $name kernel}; the first time takes 5 to 15 minutes (log: $dir/build.log)"
	[[ ! -L $dir/build ]] || rm "$dir/build"
	# All but RC6 is built in. Where two fragments set the same option, keep the later line.
	sed '/CRYPTO_RC6/d; s/=m$/=y/' "${fragments[@]}" | tac | awk '!match($0, /CONFIG_[A-Z0-9_]+/) ||
		!seen[substr($0, RSTART, RLENGTH)]++' >"$dir/wanted.config"
	logged "$dir/build.log" "${kmake[@]}" KCONFIG_ALLCONFIG="$dir/wanted.config" allnoconfig
	# Options come and go between releases, so the user's tree may lack some.
	if dropped=$(grep '^CONFIG_' "$dir/wanted.config" | grep -vxFf "$dir/build/.config" | xargs); then
		[[ -n $tree ]] || die "the kernel's configuration dropped $dropped"
		say "This kernel does not take $dropped"
	fi
	logged "$dir/build.log" "${kmake[@]}" "${image##*/}" modules
}

# install_build FOLDER INPUT: make DIR from the finished build in FOLDER, unless it has been made
# from that INPUT already.
install_build()
{
	local option missing=''

	! is_current "$dir" "$2" || return 0
	for option in "${needs[@]}"; do
		grep -q "^CONFIG_$option=[ym]" "$1/.config" || missing+=" CONFIG_$option"
	done
	[[ -z $missing ]] || die "to run as a guest, the kernel in $1 needs$missing"
	rm -rf "$dir/root"
	# The guest's init loads modules with busybox, so they must not be compressed.
	quietly make -C "$1" "${arch_options[@]}" INSTALL_MOD_PATH="$dir/root" \
		CONFIG_MODULE_COMPRESS_{ALL,GZIP,XZ,ZSTD}= modules_install
	cp "$1/include/config/kernel.release" "$dir/release"
	ln -sfn "build/$image" "$dir/image"
	ln -sfn "root/lib/modules/$(<"$dir/release")" "$dir/modules"
	mark_current "$dir" "$2"
}

# build_times FOLDER: a checksum that changes when the kernel or a module is built again.
build_times()
{
	find "$1/" \( -name '*.ko' -o -path "$1/$image" \) -printf '%p %T@\n' | sort | cksum
}

mkdir -p "$dir"
if [[ -z $tree ]]; then
	input=$(cat "${fragments[@]}" "$patch" | cksum)
	is_current "$dir" "$input" && exit
	prepare_debians_source
	build "$dir/source"
	install_build "$dir/build" "$input"
elif [[ ! -f $tree/.config ]]; then
	build "$tree"
	install_build "$dir/build" "$(build_times "$dir/build")"
else
	[[ -f $tree/$image && -f $tree/Module.symvers ]] ||
		die "$tree is configured, but lacks $image or Module.symvers; finish its build"
	rm -rf "$dir/build"
	ln -s "$tree" "$dir/build"
	install_build "$tree" "$(build_times "$tree")"
fi
