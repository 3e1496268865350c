#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Which volumes need RC6, and what the initramfs hooks and the removal guard
# make of that. The volumes are real; DKMS is a stand-in.

. "$(dirname "$0")/../lib/install.sh"
. "$TOP/packaging/runtime/lib.sh"

UUID=6c6f6e67-0000-4000-8000-000000000006

make_volumes()
{
	mkdir /v
	truncate -s 20M /v/{luks2,luks1,aes,header,bare}
	luks_format /v/luks2 rc6-xts-plain64 --uuid "$UUID" --label 'my disk'
	luks_format /v/luks1 rc6-cbc-essiv:sha256 --type luks1
	luks_format /v/aes aes-xts-plain64 --label rc6
	luks_format /v/bare rc6-xts-plain64 --header /v/header
	ln /v/luks2 '/v/two words'
	losetup -f /v/luks2
}

listed_volumes()
{
	rc6_volumes | cut -f 1,2 | tr '\t' ' ' | comma_list
}

# reads CRYPTTAB EXPECTED
reads()
{
	defer rm -f /etc/crypttab
	printf %b "$1" >/etc/crypttab
	assert_prints "$1" "$2" listed_volumes
}

finds_luks_volumes()
{
	reads 'a /v/luks2 none luks\nb /v/aes none luks\nc /v/luks1\n' 'later a, later c'
	reads 'a /v/bare none luks,header=/v/header\nb /v/bare none luks\n' 'later a'
	reads 'a /v/aes none luks,cipher=rc6-xts-plain64\nrc6 /v/aes\n' ''
}

finds_devices_by_tag()
{
	local tag

	for tag in "UUID=$UUID" "UUID=\"$UUID\"" 'LABEL=my\\040disk'; do
		reads "a $tag\\n" 'later a'
	done
}

finds_plain_volumes()
{
	reads 'a /v/bare /dev/urandom swap,cipher=rc6-xts-plain64,size=512\n' 'later a'
	reads 'a /gone none cipher=capi:authenc(hmac(sha256),xts(rc6))-plain64,plain\n' 'later a'
	reads 'a /gone none plain,cipher=aes-xts-plain64,keyscript=/rc6\nb /gone none swap\n' ''
	reads 'a /v/bare none cipher=rc6-xts-plain64\n' 'later a'
}

tells_boot_from_later()
{
	reads 'a /v/luks2 none luks,initramfs\nb /v/luks1 - x-initrd.attach\n' 'boot a, boot b'
}

admits_ignorance()
{
	reads 'a UUID=0000 none luks\nb /v/bare none header=/gone\n' 'unknown a, unknown b'
}

reads_it_as_typed()
{
	reads '# a /v/luks2\n\n  #b /v/luks2\n \t c\t /v/luks2  none\tluks # d' 'later c'
	reads '\xef\xbb\xbfa /v/luks2\r\n\r\nb /v/luks1 none initramfs\r\n' 'later a, boot b'
	reads 'my\\040disk /v/two\\040words\nstray\n' 'later my disk'
	reads '' ''
}

open_volume()
{
	cryptsetup open "$1" "$2" <<<"$PASSPHRASE"
	defer cryptsetup close "$2"
}

sees_open_volumes()
{
	open_volume /v/aes rc6
	assert_no "volumes with AES open" open_volumes
	open_volume /v/luks1 secret
	assert_equal "with RC6 open" secret "$(open_volumes)"
	reads 'secret /gone none luks\n' 'later secret'
}

# Each row is a file, what it holds, and the volumes that are then known. The linear
# mapping stands in for an LVM volume; stacked_root.sh uses real LVM.
finds_what_boots()
{
	local file text expected

	open_volume /v/luks1 secret
	dmsetup create logical --table '0 8 linear /dev/mapper/secret 0'
	defer dmsetup remove logical
	dmsetup mknodes
	while IFS='|' read -r file text expected; do
		(
			clean_up_on_exit
			put "$file" "$text"
			assert_prints "$text" "$expected" listed_volumes
		)
	done <<-END
	/etc/fstab|/dev/mapper/logical /home ext4|open secret
	/etc/fstab|/dev/mapper/logical / ext4|boot secret
	/etc/fstab|/dev/mapper/logical /usr ext4|boot secret
	/etc/fstab|/dev/mapper/logical /var ext4 x-initrd.mount|boot secret
	/proc/cmdline|quiet root=/dev/mapper/logical|boot secret
	/proc/cmdline|resume=/dev/mapper/logical|boot secret
	/etc/initramfs-tools/conf.d/resume|RESUME="/dev/mapper/logical"|boot secret
	/etc/initramfs-tools/conf.d/resume|RESUME=none|open secret
	/proc/cmdline|rd.luks.uuid=luks-$UUID|boot luks-$UUID, open secret
	/proc/cmdline|rd.luks.uuid=$UUID rd.luks.name=$UUID=a|boot a, open secret
	/etc/kernel/cmdline|cryptdevice=UUID=$UUID:a:allow-discards|boot a, open secret
	/proc/cmdline|cryptopts=target=a,source=/v/luks2,luks|boot a, open secret
	/proc/cmdline|cryptopts=source=/v/luks2 cryptopts=source=/v/aes|boot cryptroot, open secret
	/proc/cmdline|rd.luks.uuid=0000|unknown luks-0000, open secret
	/etc/crypttab|renamed $(losetup -nO NAME -j /v/luks1) none initramfs|boot secret
	/usr/local/bin/findmnt|#!/bin/sh\necho zfs|boot secret
	END
}

closed_root()
{
	put /etc/fstab '/dev/mapper/a / ext4'
	reads 'a /v/luks2\nb /v/luks1' 'boot a, later b'
}

hook()
{
	/usr/share/rc6/initramfs-modules "$@" 2>&1
}

# needs CRYPTTAB-LINE NEEDS
needs()
{
	echo "$1" >/etc/crypttab
	assert_prints "$1" "$2" xargs < <(boot_needs "$(rc6_volumes)")
}

knows_what_volumes_need()
{
	put /etc/crypttab ''
	needs 'a /v/luks1' rc6
	needs 'a /v/luks2 none initramfs' 'rc6 dm-crypt'
	needs 'a /v/luks1 none initramfs' 'rc6 dm-crypt crypto-essiv crypto-sha256'
	needs 'a /gone none initramfs,plain,cipher=capi:lrw(rc6-avx2)-benbi' 'rc6 dm-crypt crypto-lrw'
	assert_fails 'ERROR: kernel .* has no lrw' hook "$(uname -r)"

	truncate -s 20M /v/sealed
	luks_format /v/sealed rc6-xts-plain64 --integrity hmac-sha512 --integrity-no-wipe
	needs 'a /v/sealed none initramfs' 'rc6 dm-crypt crypto-hmac crypto-sha512 dm-integrity crypto-authenc'
	hook "$(uname -r)"
}

# serpent_root NEXT: such a root must open, and the hook must name NEXT after its ciphers.
serpent_root()
{
	truncate -s 20M /v/serpent
	luks_format /v/serpent rc6-xts-plain64 --keyslot-cipher serpent-xts-plain64 --keyslot-key-size 512
	put /etc/crypttab 'root /v/serpent none initramfs'
	cryptsetup open --test-passphrase /v/serpent <<<"$PASSPHRASE"
	assert_says "^rc6 .*crypto-serpent crypto-xts crypto-ecb $1" hook "$(uname -r)"
	rc6-check dm-crypt
}

old_cryptsetup_needs_af_alg()
{
	serpent_root 'af_alg algif_skcipher'
	(
		clean_up_on_exit
		put /etc/kernel/cmdline 'quiet initcall_blacklist=algif_aead_init'
		hook "$(uname -r)"
		echo initcall_blacklist=algif_aead_init,af_alg_init >/etc/kernel/cmdline
		assert_fails 'ERROR: AF_ALG is switched off by initcall_blacklist' hook "$(uname -r)"
	)
	defer sysctl crypto.af_alg_restrict=1
	sysctl crypto.af_alg_restrict=2
	assert_fails 'Cannot use serpent' cryptsetup open --test-passphrase /v/serpent <<<"$PASSPHRASE"
	assert_fails 'ERROR: AF_ALG is switched off by crypto.af_alg_restrict=2' hook "$(uname -r)"
	assert_fails '^FAIL +initramfs +AF_ALG is switched off' rc6-check initramfs
	echo 'data /v/serpent' >/etc/crypttab
	assert_fails '^FAIL +dm-crypt +AF_ALG is switched off .* cannot unlock: data$' rc6-check dm-crypt
	echo 'root /v/luks1 none initramfs' >/etc/crypttab
	cryptsetup open --test-passphrase /v/luks1 <<<"$PASSPHRASE"
	hook "$(uname -r)"
}

new_cryptsetup_does_without()
{
	assert_no "AF_ALG's sockets" awk '/^ALG/' /proc/net/protocols
	serpent_root dm-crypt
	assert_fails '^FAIL +af-alg +AF_ALG is switched off by initcall' rc6-check af-alg
	: >/etc/crypttab
	assert_says '^note +af-alg +AF_ALG is switched off' rc6-check
}

hook_names_modules()
{
	put /etc/modprobe.d/local.conf 'install rc6 /bin/false'
	assert_says '^rc6 dm-crypt dm-integrity .*crypto-essiv .*crypto-serpent' hook "$(uname -r)"
	put /etc/crypttab 'root /v/luks1 none initramfs'
	assert_fails "ERROR: rc6 is replaced by the command '/bin/false'" hook "$(uname -r)"
}

hook_without_sys()
{
	local hook=(without_sys /usr/share/rc6/initramfs-modules "$(uname -r)")

	put /etc/crypttab 'data /v/luks2'
	assert_says 'WARNING: cannot tell whether a lockdown' "${hook[@]}"
	echo 'root /v/luks1 none initramfs' >>/etc/crypttab
	assert_fails 'ERROR: cannot tell whether a lockdown' "${hook[@]}"
	RC6_FORCE=1 assert_says '^rc6 dm-crypt' "${hook[@]}"
}

hook_is_as_loud_as_needed()
{
	fake_kernel 9.9
	assert_no "message without a crypttab" hook 9.9
	put /etc/crypttab 'a /v/aes none initramfs'
	assert_no "message with AES only" hook 9.9
	echo 'usb /gone' >>/etc/crypttab
	assert_says 'cannot tell whether these need it: usb$' hook 9.9
	mkdir -p /var/lib/dkms/rc6/0.9
	assert_says 'no rc6 module, because DKMS has lost the source of rc6 0.9' hook 9.9
	rmdir /var/lib/dkms/rc6/0.9
	echo 'data /v/luks2' >>/etc/crypttab
	assert_says 'WARNING: kernel 9.9 has no rc6 module' hook 9.9
	assert_says 'run: apt install linux-headers-9.9$' hook 9.9
	echo 'root /v/luks1 none initramfs' >>/etc/crypttab
	assert_fails 'needs RC6 for: root$' hook 9.9
	RC6_FORCE=1 assert_says 'volumes need RC6: data, root$' hook 9.9
}

# mkinitcpio_with CONFIGURATION KERNEL: Debian has no mkinitcpio, so this runs our
# drop-in file and build hook as mkinitcpio would.
mkinitcpio_with()
{
	KERNELVERSION=$2 bash -c 'eval "$1"; . /etc/mkinitcpio.conf.d/zz-rc6.conf
		add_module() { echo "adds $1"; }
		. "/usr/lib/initcpio/install/${HOOKS[2]}"; build; echo writes' - "$1"
}

mkinitcpio_hooks()
{
	local post=(env KERNELVERSION="$(uname -r)" /usr/lib/initcpio/post/rc6 vmlinuz "$SCRATCH/image")

	assert_says '^adds rc6\?$' mkinitcpio_with 'HOOKS=(base encrypt)' "$(uname -r)"
	assert_says '^adds rc6\?$' mkinitcpio_with 'HOOKS="base encrypt"' "$(uname -r)"
	fake_command lsinitcpio 'cat $1'
	echo init >"$SCRATCH/image"
	assert_no "complaints without an RC6 volume" "${post[@]}"

	put /etc/crypttab 'root /v/luks1 none initramfs'
	assert_prints "an image for no kernel" writes mkinitcpio_with 'HOOKS=(base encrypt)' none
	fake_kernel 9.9
	assert_fails 'ERROR: kernel 9.9 has no rc6' mkinitcpio_with 'HOOKS=(base encrypt)' 9.9
	assert_fails 'ERROR: arch.efi lacks rc6, so it cannot unlock: root' "${post[@]}" arch.efi
	echo "usr/lib/modules/$(uname -r)/updates/dkms/rc6.ko.zst" >>"$SCRATCH/image"
	assert_no "complaints about a good image" "${post[@]}"

	fake_command mkinitcpio 'echo "$*"'
	put "/lib/modules/$(uname -r)/pkgbase" linux-lts
	assert_no "images made while the kernel has no preset" /usr/share/rc6/dkms-setup installed "$(uname -r)"
	put /etc/mkinitcpio.d/linux-lts.preset ''
	assert_says '^--preset /etc/mkinitcpio.d/linux-lts.preset$' /usr/share/rc6/dkms-setup installed "$(uname -r)"
	put /boot/initramfs-linux-lts.img "usr/lib/modules/$(uname -r)/modules.dep"
	assert_fails '^FAIL .* /boot/initramfs-linux-lts.img lacks rc6' rc6-check initramfs
	echo usr/lib/dracut/modules.txt >/boot/initramfs-linux-lts.img
	assert_no "images made over dracut's" /usr/share/rc6/dkms-setup installed "$(uname -r)"
}

# Each fake image is a list of file names. Both generators seem to be installed. With FULL set,
# the fake dracut deletes its output and fails, as the real one does on a full disk.
refresh_is_careful()
{
	local release image refresh

	release=$(uname -r) image=/boot/initrd.img-$release
	refresh=(/usr/share/rc6/refresh-initramfs "$release")
	fake_command lsinitrd 'cat $1'
	fake_command mkinitramfs false
	fake_command update-initramfs false
	fake_command dracut '[ -z "$FULL" ] && echo "$WRITES" >$2 || { rm -f $2; exit 1; }'
	assert_no "complaints with no image" "${refresh[@]}"
	put "$image" 'usr/lib/booster/init'
	assert_says 'make it again as it was made' "${refresh[@]}"
	assert_prints "another generator's image" usr/lib/booster/init cat "$image"

	echo usr/lib/dracut/old >"$image"
	FULL=1 assert_fails 'ERROR: could not make' "${refresh[@]}"
	assert_prints "the image" usr/lib/dracut/old cat "$image"
	put /etc/crypttab 'root /v/luks1 none initramfs'
	WRITES=usr/lib/dracut/new assert_fails 'ERROR: .* cannot unlock: root' "${refresh[@]}"
	export WRITES="lib/dracut/ lib/modules/$release/rc6.ko"
	assert_says 'WARNING: cannot tell what boots' "${refresh[@]}"
	put /etc/rc6/boot-images "$image"
	assert_no "complaints" "${refresh[@]}"
	assert_fails 'ERROR: cannot tell whether the kernel accepts' without_sys "${refresh[@]}"

	# This is openSUSE's name for the image, and the next is nobody's.
	mv "$image" "/boot/initrd-$release"
	defer mv "/boot/mine-$release" "$image"
	echo '/boot/*' >/etc/rc6/boot-images
	WRITES="newer $WRITES" "${refresh[@]}"
	assert_says '^newer ' cat "/boot/initrd-$release"
	mv /boot/{initrd,mine}-"$release"
	assert_fails 'ERROR: found no image of kernel .* to make again' "${refresh[@]}"
	# An image that was made by hand must hold the installed build, though that has no version.
	fake_command unmkinitramfs "install -D $SCRATCH/rc6.ko lib/modules/$release/updates/rc6.ko"
	fake_command modinfo '[[ $* = *"-F version"* ]] || exec /usr/sbin/modinfo "$@"'
	other_build "$(modinfo -n rc6)" >"$SCRATCH/rc6.ko"
	assert_fails 'ERROR: found no image of kernel .* to make again' "${refresh[@]}"
	cp "$(modinfo -n rc6)" "$SCRATCH/rc6.ko"
	assert_no "complaints about a current image" "${refresh[@]}"
	: >/etc/rc6/boot-images
	assert_fails 'ERROR: found no image of kernel .* to make again' "${refresh[@]}"
}

# guard_blocks REASON
guard_blocks()
{
	local remove=(/usr/share/rc6/dkms-setup remove)

	put /var/lib/dkms/rc6/1.0/source/dkms.conf ''
	fake_command dkms "echo \$* >>$SCRATCH/dkms"
	: >"$SCRATCH/dkms"
	assert_fails "$1" "${remove[@]}"
	RC6_FORCE=0 assert_fails 'set RC6_FORCE=1' "${remove[@]}"
	assert_no "calls when refused" cat "$SCRATCH/dkms"
	RC6_FORCE=1 "${remove[@]}"
	assert_equal "calls when forced" "remove -m rc6 -v 1.0 --all" "$(<"$SCRATCH/dkms")"
}

guard_blocks_open()
{
	open_volume /v/luks1 secret
	guard_blocks 'open volumes use RC6: secret$'
	(
		clean_up_on_exit
		fake_command dmsetup false
		assert_fails 'dmsetup cannot list them' /usr/share/rc6/may-remove
		assert_says '^note .* dmsetup cannot list' rc6-check keyslots
	)
}

guard_blocks_listed()
{
	put /etc/crypttab 'data /v/luks2'
	guard_blocks 'in /etc/crypttab use RC6: data$'
}

guard_blocks_root()
{
	open_volume /v/luks1 secret
	put /etc/fstab '/dev/mapper/secret / ext4'
	guard_blocks 'needs RC6 to boot, for: secret$'
	RC6_FORCE=1 assert_says 'boots only until' /usr/share/rc6/dkms-setup remove
}

guard_passes_others()
{
	put /var/lib/dkms/rc6/1.0/source/dkms.conf ''
	fake_command dkms "echo called \$*"
	open_volume /v/aes home
	put /etc/crypttab 'home /v/aes\nusb /gone'
	assert_says 'called remove' /usr/share/rc6/dkms-setup remove
	assert_says 'cannot tell .*: usb$' /usr/share/rc6/dkms-setup remove
}

ktap_start "$@"
require_guest
run_test "volumes can be made" make_volumes
run_test "crypttab: LUKS1, LUKS2 and detached headers" finds_luks_volumes
run_test "crypttab: UUID= and LABEL=" finds_devices_by_tag
run_test "crypttab: plain volumes" finds_plain_volumes
run_test "crypttab: volumes that the initramfs unlocks" tells_boot_from_later
run_test "crypttab: absent disks" admits_ignorance
run_test "crypttab: comments, escapes and other systems' line ends" reads_it_as_typed
run_test "open volumes are told by their cipher" sees_open_volumes
run_test "boot: by fstab, the resume device and the command line" finds_what_boots
run_test "boot: a root that is closed, as from an installer" closed_root
run_test "the hooks are given the module and its templates, unless boot could not load it" hook_names_modules
run_test "the hooks know what else a boot volume needs, and stop if the kernel lacks it" knows_what_volumes_need
run_test "AF_ALG: an old cryptsetup needs it for Serpent keyslots" old_cryptsetup_needs_af_alg
run_test "AF_ALG: a new cryptsetup does without it" new_cryptsetup_does_without
run_test "the hooks stop if they cannot tell whether modules must be signed" hook_without_sys
run_test "without the module, the hooks warn or stop" hook_is_as_loud_as_needed
run_test "mkinitcpio's hooks add the module, and report an image without it" mkinitcpio_hooks
run_test "an initramfs is replaced only by its own generator, and whole" refresh_is_careful
run_test "an open volume blocks removal, unless forced" guard_blocks_open
run_test "a volume in crypttab blocks removal, unless forced" guard_blocks_listed
run_test "boot: forced removal knows a root that is not in crypttab" guard_blocks_root
run_test "other volumes do not block removal" guard_passes_others
ktap_finish
