#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The hooks find an RC6 volume under real LVM, RAID, btrfs and swap, although no
# configuration file names it. The guest needs "-w storage".

. "$(dirname "$0")/../lib/install.sh"

# disk NAME CIPHER: open a new plain volume as /dev/mapper/NAME.
disk()
{
	truncate -s 128M "$SCRATCH/$1"
	defer rm "$SCRATCH/$1"
	cryptsetup open --type plain -c "$2-xts-plain64" -d /dev/urandom "$SCRATCH/$1" "$1"
	defer cryptsetup close "$1"
}

# stops_the_hook [COMMAND]...: the hook and rc6-check are run through COMMAND.
stops_the_hook()
{
	fake_kernel 9.9
	assert_fails 'needs RC6 for: secret$' "$@" /usr/share/rc6/initramfs-modules 9.9
	assert_fails '^FAIL .* cannot unlock: secret$' "$@" rc6-check initramfs
}

# is_needed_as_root DEVICE: the hook only warns while DEVICE is an ordinary mount, and fails in a
# chroot whose root is DEVICE. Bind mounts give that chroot the guest's programs.
is_needed_as_root()
{
	local folder

	mount "$1" /mnt
	defer umount -R /mnt
	cp -a /{bin,lib,lib64,sbin} /mnt
	for folder in /{dev,etc,proc,sys,tmp,usr}; do
		mount --bind --mkdir "$folder" "/mnt$folder"
	done
	assert_says 'WARNING' /usr/share/rc6/initramfs-modules 9.8
	stops_the_hook chroot /mnt
}

lvm_on_raid()
{
	local lvm=(--config 'activation { udev_sync = 0 udev_rules = 0 monitoring = 0 }')

	disk other aes
	disk secret rc6
	mdadm --create /dev/md0 --run --assume-clean -l 1 -n 2 /dev/mapper/{other,secret}
	defer mdadm --stop /dev/md0
	vgcreate "${lvm[@]}" group /dev/md0
	lvcreate "${lvm[@]}" -L 16M -n root group
	defer dmsetup remove group-root
	mke2fs -q -t ext4 /dev/mapper/group-root
	is_needed_as_root /dev/mapper/group-root
}

btrfs_member()
{
	disk other aes
	disk secret rc6
	mkfs.btrfs -q --mixed /dev/mapper/{other,secret}
	is_needed_as_root /dev/mapper/other
	assert_prints "the device that is shown" /dev/mapper/other findmnt -no SOURCE /mnt
}

swap()
{
	disk secret rc6
	dmsetup mknodes
	mkswap /dev/mapper/secret
	swapon /dev/mapper/secret
	defer swapoff /dev/mapper/secret
	stops_the_hook
	put /etc/crypttab 'secret /gone /dev/urandom swap,cipher=rc6-xts-plain64'
	assert_says 'WARNING' /usr/share/rc6/initramfs-modules 9.9
	lsblk -ndro MAJ:MIN /dev/mapper/secret >/sys/power/resume
	assert_fails 'needs RC6 for: secret$' /usr/share/rc6/initramfs-modules 9.9
}

ktap_start "$@"
require_guest
mkdir -p /mnt
modprobe -a btrfs raid1 ext4
run_test "a root on LVM on RAID on RC6" lvm_on_raid
run_test "a btrfs root whose second device is on RC6" btrfs_member
run_test "swap on RC6, unless its key is random" swap
ktap_finish
