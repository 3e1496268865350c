# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Which block devices this machine needs to boot, whatever is on them. Part of lib.sh.

# device_path SPEC: print the path of a device that crypttab names, such as UUID=1234.
device_path()
{
	local spec=${1//[\"\']/}

	case $spec in
	UUID=* | LABEL=* | PARTUUID=* | PARTLABEL=*)
		blkid -c /dev/null -l -o device -t "$spec" ;;
	ID=*)	echo "/dev/disk/by-id/${spec#ID=}" ;;
	*)	echo "$1" ;;
	esac
}

# The kernel's parameters, one a line: those of this boot, and those that are kept for the next.
boot_parameters()
{
	local file words

	for file in /proc/cmdline /etc/kernel/cmdline /etc/cmdline.d/*.conf; do
		[[ -f $file ]] || continue
		while read -ra words || ((${#words[@]})); do
			[[ ${words[*]} == '#'* ]] || printf '%s\n' "${words[@]//\"/}"
		done <"$file"
	done
	(
		set +eu
		for file in /etc/default/grub{,.d/*.cfg}; do
			# shellcheck source=/dev/null
			[[ ! -f $file ]] || . "$file" >/dev/null 2>&1
		done
		set -f
		# shellcheck disable=SC2086
		printf '%s\n' $GRUB_CMDLINE_LINUX $GRUB_CMDLINE_LINUX_DEFAULT
	)
}

# The devices that the initramfs would try to resume from.
resume_devices()
{
	local number device name file RESUME=''

	if number=$(grep -svx 0:0 /sys/power/resume); then
		echo "/dev/$(basename "$(realpath -m "/sys/dev/block/$number")")"
	fi

	for file in /etc/initramfs-tools/{initramfs.conf,conf.d/*}; do
		[[ -f $file && $file != *.dpkg-* && $file != *'~' ]] || continue
		# shellcheck source=/dev/null
		RESUME=$(set +eu; . "$file" >/dev/null 2>&1; echo "$RESUME")
	done
	if [[ ${RESUME:-auto} != auto ]]; then
		echo "$RESUME"
		return
	fi
	# With no setting, the generators resume from any active swap whose key is not random.
	{ grep -so '^/dev/\S*' /proc/swaps || true; } | while read -r device; do
		name=$(lsblk -ndo NAME "$device" 2>/dev/null) || continue
		crypttab_entries | awk -v name="$name" '$1 == name && $3 ~ /^\/dev\/u?random$/ { n++ }
							END { exit !n }' || echo "$device"
	done
}

# The devices that the initramfs mounts, now and at the next boot, or resumes from.
early_devices()
{
	local source folder options

	for folder in / /usr; do
		findmnt -nvo SOURCE --target "$folder" || true
	done
	findmnt -nrvo SOURCE,TARGET,OPTIONS --fstab | while read -r source folder options; do
		[[ ! $folder =~ ^/(usr/?)?$ && $options != *x-initrd.mount* ]] || printf '%b\n' "$source"
	done || true
	boot_parameters | sed -nE 's/^(root|mount\.usr|resume)=//p'
	resume_devices
}

# Read a list of devices. Print their names, and those of the devices that they are built on.
names_under()
{
	local device members member

	sed 's|:/dev/|\n/dev/|g' | sort -u | while read -r device; do
		# A closed volume has no device to look at, so take its name from the path.
		[[ $device != /dev/mapper/* ]] || echo "${device#/dev/mapper/}"
		device=$(device_path "$device") || continue
		[[ -b $device ]] || continue
		members=("$device")
		# findmnt shows one device of a btrfs file system, but mounting it needs them all.
		for member in /sys/fs/btrfs/*/devices/"$(lsblk -ndo KNAME "$device")"; do
			[[ -e $member ]] || continue
			members=("${member%/*}"/*)
			members=("${members[@]/#*\///dev/}")
		done
		printf '%b\n' "$(lsblk -nrso NAME "${members[@]}" || true)"
	done
}

early_names()
{
	early_devices | names_under
	# findmnt shows no device for ZFS, so a root on ZFS may lie on any open volume.
	[[ $(findmnt -no FSTYPE --target /) != zfs ]] || open_volumes
}
