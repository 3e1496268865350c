#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Debian 13 with dracut, whose root is on RC6. OVMF starts systemd-boot, which starts a
# boot entry at first, and later a unified kernel image (UKI).

. "$(dirname "$0")/../lib/system-boot.sh"

first_kernel()
{
	basename "$ROOT"/usr/lib/modules/*[0-9]-amd64
}

# use_layout bls|uki: have kernel-install make a boot entry, or a UKI.
use_layout()
{
	local kernel

	kernel=$(first_kernel)
	echo "layout=$1" >"$ROOT/etc/kernel/install.conf"
	inside kernel-install add "$kernel" "/boot/vmlinuz-$kernel" "/boot/initrd.img-$kernel"
}

set_up_boot_loader()
{
	put_root_on_rc6
	echo '/dev/vdb1 /efi vfat defaults 0 0' >>"$ROOT/etc/fstab"
	echo "${KERNEL_OPTIONS[*]}" >"$ROOT/etc/kernel/cmdline"
	mkdir -p "$ROOT/efi"
	# In the container /efi is not a mount point, so entries' paths start with it. This removes it.
	install -D /dev/stdin "$ROOT/etc/kernel/install.d/99-container.install" <<-'END'
	#!/bin/sh
	find /efi/loader/entries -name '*.conf' -exec sed -i 's, /efi/, /,' {} +
	END
	inside systemd-machine-id-setup
	inside bootctl install --no-variables
	use_layout bls
	cp "$ROOT/boot/initrd.img-$(first_kernel)" "$ROOT/root/without-rc6"
}

# boot IMAGE-PATTERN: rc6-check must know that the machine booted from that image, which has rc6.
boot()
{
	local firmware=$ROOT/usr/share/OVMF

	write_disk
	inside --bind "$SCRATCH/disk" /media sh -ec 'cd /media; rm -f esp; truncate -s 512M esp
		echo start=2048,type=uefi | sfdisk -q --label gpt esp
		mkfs.vfat -F 32 --offset 2048 esp
		mcopy -s -i esp@@1M /efi/* ::'
	run_machine "$(first_kernel)" max,-avx512f avx2 -machine q35 \
		-drive "if=pflash,format=raw,readonly=on,file=$firmware/OVMF_CODE_4M.fd" \
		-drive "if=pflash,format=raw,snapshot=on,file=$firmware/OVMF_VARS_4M.fd" \
		-drive "if=virtio,format=raw,snapshot=on,file=$SCRATCH/disk/esp"
	grep -E "^ok +initramfs +$1 has rc6" "$SCRATCH/out/report"
	assert_no "doubts" awk '/cannot tell/' "$SCRATCH/out/report"
}

# Like flash-kernel's hook, the one below ignores the path that it is given and reads the usual image.
installs()
{
	install /dev/stdin "$ROOT/etc/initramfs/post-update.d/flash" <<-'END'
	#!/bin/sh
	echo "$2 $(lsinitrd "/boot/initrd.img-$1" | grep -c /rc6.ko)" >>/root/flashed
	END
	inside make -C rc6 install WITH_STRONGSWAN=no
	assert_prints "what was flashed" "/boot/initrd.img-$(first_kernel) 1" cat "$ROOT/root/flashed"
	rm "$ROOT/etc/initramfs/post-update.d/flash"

	# GRUB's images must fail with /boot on the RC6 root, and pass with it on the EFI partition.
	cat >"$SCRATCH/out/more" <<-'END'
	mkdir -p /boot/grub
	grub-mkconfig -o /boot/grub/grub.cfg
	rc6-check initramfs && exit 1
	cp -r /boot /efi/boot-files
	mount --bind /efi/boot-files /boot
	grub-mkconfig -o /boot/grub/grub.cfg
	END
	boot '/efi/\w+/[^/]+-amd64/initrd.*'
	reported "/boot/initrd.img-$(first_kernel) has rc6" \
		"is on an RC6 volume, which no boot loader can read, so it cannot unlock: root"
}

# The separate initramfs is deleted, so only the UKI shows which generator this system uses.
upgrades()
{
	inside kernel-install remove "$(first_kernel)"
	use_layout uki
	rm "$ROOT"/boot/initrd.img-*
	rm -r "$ROOT"/usr/src/rc6-*
	assert_fails 'DKMS has lost the source of rc6' inside rc6-check module
	commit_a_change
	inside make -C rc6 install WITH_STRONGSWAN=no
	assert_prints "DKMS" "rc6/$(clone_version), $(first_kernel), x86_64: installed" inside dkms status
	echo 'rc6-check --try; ls /dev/mapper | grep rc6-check && exit 1; true' >"$SCRATCH/out/more"
	boot '/efi/EFI/Linux/.*-amd64\.efi'
	reported "version: $(clone_version)" "dm-crypt and xts-rc6-avx2, both ways" "ESP and rfc4106-gcm-rc6-avx2, both ways"
}

new_kernel()
{
	inside apt-get install -y linux-{image,headers}-rt-amd64
	inside rc6-check initramfs >"$SCRATCH/said" || true
	grep -E '^ok +initramfs +/efi/EFI/Linux/.*-rt-amd64\.efi has rc6' "$SCRATCH/said"
	assert_no "failures" awk '/^FAIL/' "$SCRATCH/said"
}

stray_uki()
{
	defer rm "$ROOT/efi/EFI/Linux/mine.efi"
	inside ukify build --linux "/boot/vmlinuz-$(first_kernel)" --initrd without-rc6 \
		--output /efi/EFI/Linux/mine.efi
	assert_fails '^FAIL .* /efi/EFI/Linux/mine.efi lacks rc6, so it cannot unlock: root' \
		inside --ro-bind /dev/null /usr/bin/bootctl rc6-check initramfs
	assert_fails 'ERROR: /efi/EFI/Linux/mine.efi lacks rc6' \
		inside /usr/local/share/rc6/refresh-initramfs "$(first_kernel)"
}

# These entries are laid out as on Fedora, where GRUB reads them from /boot/loader/entries.
rescue_entry()
{
	local kernel

	kernel=$(first_kernel)
	mkdir -p "$ROOT"/boot/{grub,loader/entries}
	defer rm -r "$ROOT"/boot/{grub/grub.cfg,loader,vmlinuz-0-rescue-1234,initramfs-0-rescue-1234.img}
	echo blscfg >"$ROOT/boot/grub/grub.cfg"
	cp "$ROOT/boot/vmlinuz-$kernel" "$ROOT/boot/vmlinuz-0-rescue-1234"
	cp "$ROOT/root/without-rc6" "$ROOT/boot/initramfs-0-rescue-1234.img"
	printf '%s\n' 'linux /vmlinuz-0-rescue-1234' 'initrd /initramfs-0-rescue-1234.img' \
		>"$ROOT/boot/loader/entries/rescue.conf"
	printf '%s\n' "linux /vmlinuz-$kernel" "initrd /initrd.img-$kernel"' $tuned_initrd' \
		>"$ROOT/boot/loader/entries/usual.conf"
	echo "BOOT_IMAGE=/vmlinuz-$kernel" >"$SCRATCH/cmdline"
	inside --ro-bind "$SCRATCH/cmdline" /proc/cmdline rc6-check initramfs >"$SCRATCH/said" || true
	grep "^ok .* /boot/initrd.img-$kernel has rc6" "$SCRATCH/said"
	grep '^note .* /boot/initramfs-0-rescue-1234.img, which is only for emergencies' "$SCRATCH/said"
	assert_no "complaints" awk -v kernel="$kernel" '/^(FAIL|WARN)/ && index($0, kernel)' "$SCRATCH/said"
	inside /usr/local/share/rc6/refresh-initramfs "$kernel"
}

start_system trixie
step "systemd-boot has a kernel without rc6" set_up_boot_loader
step "an entry boots after make install, whose hooks see only the finished image" installs
run_test "a rescue entry without rc6 fails nothing" rescue_entry
step "a UKI boots after an upgrade, though DKMS had lost the old source" upgrades
step "a new kernel's UKI has rc6" new_kernel
run_test "a UKI without rc6 fails, beside good images" stray_uki
ktap_finish
