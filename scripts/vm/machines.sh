# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Part of guest.sh, whose variables it uses: the machines that it can boot. Each
# prepare_MACHINE tells the guest's init where its folders are, and sets "boot"
# to a command that runs the guest with its console on stdout.

# UML keeps its memory in a temporary file, which must be on a file system that allows execution.
# In Docker, for one, /dev/shm does not.
uml_memory_folder()
{
	local folder

	for folder in /dev/shm "${TMPDIR:-/tmp}" "$run"; do
		if [[ -w $folder && $(findmnt -no OPTIONS -T "$folder" | tail -n 1) != *noexec* ]]; then
			echo "$folder"
			return
		fi
	done
	die "User-Mode Linux cannot start: /dev/shm, ${TMPDIR:-/tmp} and the cache are all noexec"
}

# UML and its processes never run at the same time, and hand over faster on one CPU. So pin it to
# a CPU that no other UML has.
pin_uml()
{
	local cpu fd

	for cpu in $(python3 -c 'import os; print(*os.sched_getaffinity(0))'); do
		exec {fd}>"$CACHE/run/cpu$cpu.lock"
		if flock -n "$fd"; then
			boot=(taskset -c "$cpu" "${boot[@]}")
			return
		fi
	done
}

prepare_uml()
{
	local memory_folder

	memory_folder=$(uml_memory_folder)
	cat >"$initramfs/shares" <<-END
	userland hostfs none ro,$userland
	layer hostfs none ro,$layer
	out hostfs none $out
	END
	mkdir "$initramfs/dev"
	cat /proc/cpuinfo >"$layer/host-cpuinfo"
	# shellcheck disable=SC2206
	boot=(env TMPDIR="$memory_folder" "$kernel/image" mem="${memory}M"
	      ncpus="$cpus" seccomp=auto rootfstype=hostfs rootflags="$initramfs" rw
	      init=/init uml_dir="$run" con=null "con0=null,fd:3" $append)
	[[ -z ${JOB_DIR:-} ]] || ((cpus > 1)) || pin_uml
}

pack_initramfs()
{
	(cd "$initramfs" && find . | cpio --quiet -o -H newc -R 0:0) >"$run/initrd"
}

# add_root_modules MODULE...: have init load these, unless they are built in.
add_root_modules()
{
	local count=10 module

	while read -r module; do
		cp "$module" "$initramfs/modules/$((count++)).ko"
	done < <(modprobe -C /dev/null -d "$layer/usr" -S "$release" -qaD "$@" overlay |
		 awk '$1 == "insmod" && !seen[$2]++ { print $2 }')
}

prepare_qemu()
{
	local share console options=trans=virtio,version=9p2000.L,msize=512000

	add_root_modules virtio_pci 9pnet_virtio 9p
	case $arch in
	arm64)	boot=(qemu-system-aarch64 -machine virt) console=ttyAMA0 ;;
	# A kernel without LPAE cannot reach devices above 4 GiB.
	arm)	boot=(qemu-system-arm -machine "virt,highmem=off") console=ttyAMA0 ;;
	*)	boot=(qemu-system-x86_64 -accel "$("$VM/accelerator.sh")") console=ttyS0 ;;
	esac
	# The defences against speculation are slow to emulate. A caller's mitigations=auto brings
	# most of them back.
	[[ ${boot[*]} == *kvm ]] || append="mitigations=off nokaslr init_on_alloc=0 $append"
	boot+=(-cpu "$cpu" -smp "$cpus,cores=1" -m "$memory" -nodefaults -display none
	       -serial stdio -no-reboot -kernel "$kernel/image" -initrd "$run/initrd"
	       -append "console=$console $append")
	for share in userland layer; do
		echo "$share 9p $share $options,ro,cache=loose"
		boot+=(-virtfs "local,path=${!share},mount_tag=$share,security_model=none,readonly=on")
	done >"$initramfs/shares"
	echo "out 9p out $options" >>"$initramfs/shares"
	boot+=(-virtfs "local,path=$out,mount_tag=out,security_model=none")
	pack_initramfs
}

# Bochs is the only emulator here that has AVX-512. It can neither load a kernel
# nor share a folder, so everything goes on a CD, and /out comes back through a
# second serial port.
prepare_bochs()
{
	"$TOP/scripts/host-tools.sh" bochs
	add_root_modules ata_piix sr_mod isofs
	cat >"$initramfs/shares" <<-END
	cd iso9660 /dev/sr0 ro
	userland none /mnt/cd/userland bind
	layer none /mnt/cd/layer bind
	out tmpfs tmpfs rw
	END
	pack_initramfs

	# Bochs misreports the compacted layout of saved registers, and Linux would then
	# turn all of AVX off. So hide XSAVEC, XSAVES and protection keys from it.
	append+=" nopku clearcpuid=321,323,515"
	# The guest reboots by a triple fault, because that makes Bochs exit.
	append+=" reboot=t console=ttyS0,115200 rc6_out=/dev/ttyS1 mitigations=off"
	printf '%s\n' 'default linux' 'label linux' 'kernel /image' "append initrd=/initrd $append" \
		>"$run/isolinux.cfg"
	cp /usr/lib/ISOLINUX/isolinux.bin "$run"
	logged "$run/cd.log" xorrisofs -quiet -R -o "$run/cd.iso" -b isolinux.bin -no-emul-boot \
		-boot-load-size 4 -boot-info-table -graft-points "$run"/{isolinux.{bin,cfg},initrd} \
		/usr/lib/syslinux/modules/bios/ldlinux.c32 image="$(realpath "$kernel/image")" \
		userland="$userland" layer="$layer"
	boot=("$VM/bochs.sh" "$run" "${cpu#bochs:}" "$memory" "$out")
}
