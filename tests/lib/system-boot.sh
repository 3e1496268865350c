# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Booting the system of system.sh, with its root on the RC6 volume.

. "$(dirname "${BASH_SOURCE[0]}")/system.sh"

# shellcheck disable=SC2034
KERNEL_OPTIONS=(console=ttyS0 quiet panic=-1 oops=panic cryptomgr.notests
	mitigations=off nokaslr init_on_alloc=0 norandmaps
	root=/dev/mapper/root "rd.luks.name=$DISK_UUID=root" rd.timeout=0
	systemd.run=/srv/rc6/tests/lib/system/booted.sh
	systemd.run_{success,failure}_action=poweroff-immediate)

# In the container, Debian's hook could not find out which volume is the root.
put_root_on_rc6()
{
	echo 'root /dev/vda none luks,initramfs' >"$ROOT/etc/crypttab"
	echo '/dev/mapper/root / ext4 defaults 0 0' >"$ROOT/etc/fstab"
}

write_disk()
{
	local folder omit=()

	for folder in "$ROOT"/{efi,root,var/{cache,lib/apt}} \
		      "$ROOT"/usr/{include,src/linux-*,lib*/{gcc,git-core},share/{doc,lintian,man}}; do
		[[ ! -d $folder || -L $folder ]] || omit+=(--tmpfs "/mnt${folder#"$ROOT"}")
	done
	rm -f "$SCRATCH/disk/ext4"
	inside --bind "$ROOT" /mnt "${omit[@]}" --bind "$SCRATCH/disk" /media \
		mke2fs -q -t ext4 -d /mnt /media/ext4 "${DISK_MIB}M"
	on_disk fill
}

# Echo the console, and type the passphrase when it is asked for.
attend_console()
{
	local text

	while IFS= read -r -d : text; do
		echo -n "$text:"
		[[ ! $text =~ Please\ (unlock\ disk|enter\ passphrase) ]] ||
			{ sleep 2; echo "$PASSPHRASE" >&3; }
	done
	echo "$text"
}

# run_machine KERNEL CPU BACKEND QEMU-OPTION...: it must boot that kernel.
# $SCRATCH/out/more is run there, if it exists.
run_machine()
{
	: >"$SCRATCH/out/report"
	timeout --foreground 900 qemu-system-x86_64 -accel "$("$TOP/scripts/vm/accelerator.sh")" \
		-cpu "$2" -m 1024 -nodefaults -display none -serial stdio -no-reboot \
		-drive "file=$SCRATCH/disk/luks,format=raw,if=virtio,snapshot=on" \
		-virtfs "local,path=$SCRATCH/out,mount_tag=out,security_model=none" "${@:4}" \
		-drive "file=$SCRATCH/disk/sealed,format=raw,if=virtio,snapshot=on" <&3 |
		attend_console
	rm -f "$SCRATCH/out/more"

	cat "$SCRATCH/out/report"
	reported "kernel: $1" "root: rc6-xts-plain64" "driver: xts-rc6-$3" "more: 0" "rc6-check: 0"
} 3<>"$SCRATCH/keyboard"

# boot_directly SERIES CPU BACKEND [INITRAMFS]: QEMU itself loads the kernel.
boot_directly()
{
	local kernel

	kernel=$(release "$1")
	run_machine "$kernel" "$2" "$3" -append "${KERNEL_OPTIONS[*]}" \
		-kernel "$ROOT/boot/vmlinuz-$kernel" -initrd "${4:-$ROOT/boot/initrd.img-$kernel}"
	reported "cannot tell what boots $kernel"
}

reported()
{
	local line

	for line; do
		grep -qF -- "$line" "$SCRATCH/out/report" || fail "the guest did not report '$line'"
	done
}
