# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the installed scripts know about this machine's kernels and volumes.
# Nothing here changes anything.

export LC_ALL=C
PATH=$PATH:/usr/sbin:/sbin

have()
{
	command -v "$1" >/dev/null
}

is_forced()
{
	[[ ${RC6_FORCE:-} == 1 ]]
}

# A removed kernel often leaves its folder behind, but not this file.
installed_kernels()
{
	local file

	for file in /lib/modules/*/modules.builtin; do
		file=${file%/*}
		[[ ! -d $file ]] || echo "${file##*/}"
	done
}

has_headers()
{
	[[ -d /lib/modules/$1/build/include ]]
}

# module_file KERNEL MODULE: its path, or "(builtin)". Fails if there is none.
module_file()
{
	local file

	file=$(modinfo -k "$1" -n "$2" 2>/dev/null) || return
	[[ -f $file || $file == '(builtin)' ]] && echo "$file"
}

# how_to_build KERNEL
how_to_build()
{
	if has_headers "$1"; then
		echo "run: dkms autoinstall -k $1"
	else
		echo "install its headers (Debian: apt install linux-headers-$1)"
	fi
}

# initramfs_of KERNEL: its path. Fails if there is none.
initramfs_of()
{
	local image

	for image in "/boot/initrd.img-$1" "/boot/initramfs-$1.img"; do
		[[ -f $image ]] && echo "$image" && return
	done
	return 1
}

# initramfs_command KERNEL IMAGE: the command that makes IMAGE again.
initramfs_command()
{
	if have update-initramfs; then
		echo "update-initramfs -u -k $1"
	else
		echo "dracut --force $2 $1"
	fi
}

# Matches rc6-xts-plain64 and capi:xts(rc6)-plain64, but not crc64.
names_rc6()
{
	[[ $1 =~ (^|[^[:alnum:]])rc6($|[^[:alnum:]]) ]]
}

# The names of the open RC6 volumes, one a line.
open_volumes()
{
	local line pattern='^(.*): [0-9]+ [0-9]+ crypt ([^ ]+)'

	# With no mappings there is nothing to ask, and dmsetup would load device-mapper.
	compgen -G '/sys/block/dm-*' >/dev/null || return 0
	{ dmsetup table --target crypt 2>/dev/null || true; } | while IFS= read -r line; do
		if [[ $line =~ $pattern ]] && line=${BASH_REMATCH[1]} &&
		   names_rc6 "${BASH_REMATCH[2]}"; then
			echo "$line"
		fi
	done | sort -u
}

# The path of a device as crypttab may spell it.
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

# entry_ciphers SOURCE OPTIONS: what a crypttab entry is encrypted with, which
# is nothing for a default. Fails if its disk or header is not there to ask.
entry_ciphers()
{
	local header=$1 options=,$2, cipher='' dump

	[[ ! $options =~ ,cipher=(.*), ]] || cipher=${BASH_REMATCH[1]}
	# A capi: name may hold commas; they come before its last bracket.
	[[ ! $cipher =~ ^(capi:.*\)[^,]*|[^,]*) ]] || cipher=${BASH_REMATCH[1]}
	if [[ $options =~ ,(plain|swap|tmp|tmp=[^,]*), && $options != *,luks,* ]]; then
		echo "$cipher"
		return
	fi

	[[ ! $options =~ ,header=([^,]*) ]] || header=${BASH_REMATCH[1]}
	if ! header=$(device_path "$header") || [[ ! -r $header ]] || ! have cryptsetup; then
		names_rc6 "$cipher" && echo "$cipher"
	# With locks, cryptsetup may write to the header, to repair it.
	elif dump=$(cryptsetup luksDump --disable-locks -- "$header" 2>/dev/null); then
		sed -nE 's/^\s*[Cc]ipher( name)?:\s*//p' <<<"$dump"
	else
		echo "$cipher"
	fi
}

# crypttab_volumes FILE: "KIND NAME" for each entry that is, or may be, RC6.
#   boot     RC6, and unlocked by the initramfs
#   later    RC6, and unlocked after the root file system is mounted
#   unknown  its header cannot be read now
crypttab_volumes()
{
	local file=$1 name source options ciphers open early

	[[ -f $file ]] || return 0
	open=$(open_volumes)
	early=$(for name in / /usr; do
			source=$(findmnt -nvo SOURCE "$name") && lsblk -nrso NAME "$source"
		done 2>/dev/null || true)
	early=$(printf %b "$early")

	# Editors on other systems leave a byte order mark and carriage returns.
	sed -e '1s/^\xef\xbb\xbf//' -e 's/\r/\n/g' -e "\$a\\" "$file" |
	while read -r name source _ options _; do
		[[ $name != '#'* && -n $source ]] || continue
		printf -v name %b "$name"
		printf -v source %b "$source"
		printf -v options %b "$options"

		if grep -qxF -- "$name" <<<"$open"; then
			ciphers=rc6
		elif ! ciphers=$(entry_ciphers "$source" "$options" </dev/null); then
			echo "unknown $name"
			continue
		fi
		names_rc6 "$ciphers" || continue

		if [[ ,$options, =~ ,(initramfs|x-initrd\.attach), ]] ||
		   grep -qxF -- "$name" <<<"$early"; then
			echo "boot $name"
		else
			echo "later $name"
		fi
	done
}

# volumes_of KINDS VOLUMES: from crypttab_volumes' output, as "a, b".
volumes_of()
{
	sed -nE "s/^($1) //p" <<<"$2" | comma_list
}

comma_list()
{
	sed -z 's/\n$//; s/\n/, /g'
}
