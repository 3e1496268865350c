# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Which volumes use RC6, and which of them this machine needs to boot. Part of lib.sh.

# Print "CIPHER NAME" for each open dm-crypt volume.
open_mappings()
{
	# With no mappings there is nothing to ask, and dmsetup would load device-mapper.
	compgen -G '/sys/block/dm-*' >/dev/null || return 0
	{ dmsetup table --target crypt 2>/dev/null || true; } |
		sed -nE 's/^(.*): [0-9]+ [0-9]+ crypt ([^ ]+).*/\2 \1/p'
}

# Succeeds if there may be open RC6 volumes that open_mappings cannot show, as in a container.
has_hidden_mappings()
{
	[[ -d /sys/module/rc6 ]] && compgen -G '/sys/block/dm-*' >/dev/null &&
		! dmsetup table --target crypt &>/dev/null
}

# The names of the open RC6 volumes, one a line.
open_volumes()
{
	local cipher name

	open_mappings | while read -r cipher name; do
		! names_rc6 "$cipher" || echo "$name"
	done | sort -u
}

# luks_dump DEVICE: locks are off, because with them cryptsetup may write to repair the header.
luks_dump()
{
	cryptsetup luksDump --disable-locks -- "$1" 2>/dev/null
}

# The three functions below print the volumes that they know of as lines of crypttab.

crypttab_entries()
{
	[[ ! -f /etc/crypttab ]] || text_of /etc/crypttab
}

# These are the parameters of dracut and systemd, of mkinitcpio, and of Debian's initramfs.
command_line_entries()
{
	local key value source name

	# Sorting puts luks.name before luks.uuid, so that a volume gets the name that it was given.
	boot_parameters | sort | while IFS='=' read -r key value; do
		case ${key#rd.} in
		luks.name)	value=${value#luks-}
				echo "${value#*=} UUID=${value%%=*} none initramfs" ;;
		luks.uuid)	echo "luks-${value#luks-} UUID=${value#luks-} none initramfs" ;;
		luks.partuuid)	echo "luks-$value PARTUUID=$value none initramfs" ;;
		cryptdevice)	IFS=: read -r source name _ <<<"$value"
				echo "$name $source none initramfs" ;;
		cryptopts)	[[ ,$value =~ ,source=([^,]*) ]] || continue
				source=${BASH_REMATCH[1]} name=cryptroot
				[[ ! ,$value =~ ,target=([^,]*) ]] || name=${BASH_REMATCH[1]}
				echo "$name $source none $value,initramfs" ;;
		esac
	done
}

open_entries()
{
	local name device

	open_mappings | while read -r _ name; do
		device=$(cryptsetup status --disable-locks -- "$name" 2>/dev/null |
			 sed -n 's/^ *device: *//p') || true
		echo "${name// /\\040} ${device:-none}"
	done
}

# entry_header SOURCE OPTIONS: the path of an entry's LUKS header. Prints nothing
# for a plain volume, and fails if the disk or the header is not there to ask.
entry_header()
{
	local header=$1 options=,$2,

	[[ ! $options =~ ,(plain|swap|tmp|tmp=[^,]*), || $options == *,luks,* ]] || return 0
	[[ ! $options =~ ,header=([^,]*) ]] || header=${BASH_REMATCH[1]}
	header=$(device_path "$header") && [[ -r $header ]] && have cryptsetup && echo "$header"
}

# entry_ciphers HEADER OPTIONS: print a line for each cipher, after the word "data", "integrity"
# or "keyslot". A plain volume's is empty if it uses the default.
entry_ciphers()
{
	local cipher='' dump

	if [[ -n $1 ]] && dump=$(luks_dump "$1"); then
		sed -nE 's/^\s*(cipher|Cipher name|Cipher mode):/data/p
			 s/^\s*integrity:/integrity/p; s/^\s*Cipher:/keyslot/p' <<<"$dump"
		return
	fi
	[[ ! ,$2, =~ ,cipher=(.*), ]] || cipher=${BASH_REMATCH[1]}
	# A capi: name may hold commas; they come before its last bracket.
	[[ ! $cipher =~ ^(capi:.*\)[^,]*|[^,]*) ]] || cipher=${BASH_REMATCH[1]}
	echo "data $cipher"
}

# opened_as SOURCE: the name under which that device is open now. Fails if it is not.
opened_as()
{
	local device holder

	device=$(device_path "$1") && [[ -b $device ]] || return
	for holder in "/sys/class/block/$(lsblk -ndo KNAME "$device")"/holders/*/dm; do
		grep -qs '^CRYPT-\(LUKS\|PLAIN\)' "$holder/uuid" && cat "$holder/name" && return
	done
	return 1
}

# has_line TEXT LINE
has_line()
{
	[[ $'\n'$1$'\n' == *$'\n'"$2"$'\n'* ]]
}

# classify KIND: read entries, and print them as rc6_volumes does. The caller sets
# $mappings and $early.
classify()
{
	local kind name source options header ciphers actual cipher mapping

	while read -r name source _ options _; do
		[[ $name != '#'* && -n $source ]] || continue
		printf -v name %b "$name"
		printf -v source %b "$source"
		printf -v options %b "$options"
		actual=$(opened_as "$source" </dev/null) || actual=$name

		kind=$1
		header=$(entry_header "$source" "$options" </dev/null) || kind=unknown
		ciphers=$(entry_ciphers "$header" "$options" </dev/null)
		while read -r cipher mapping; do
			[[ $mapping != "$actual" ]] || ciphers+=$'\n'"data $cipher"
		done <<<"$mappings"
		if names_rc6 "$ciphers"; then
			kind=$1
			if [[ ,$options, =~ ,(initramfs|x-initrd\.attach), ]] ||
			   has_line "$early" "$name" || has_line "$early" "$actual"; then
				kind=boot
			fi
		elif [[ $kind != unknown || $1 == open ]]; then
			continue
		fi
		printf '%s\t%s\t%s\t%s\n' "$kind" "$actual" "$header" "$(needs_of "$ciphers" | tr '\n' ' ')"
	done
}

# Print KIND, NAME, HEADER and NEEDS, between tabs, for each volume that is or may be RC6.
#   boot     the initramfs must unlock it
#   later    it is in /etc/crypttab, and is unlocked after that
#   open     it was opened by other means
#   unknown  it is listed, but its header cannot be read now
rc6_volumes()
{
	local mappings early

	mappings=$(open_mappings)
	early=$(early_names 2>/dev/null)
	# Several sources may list one volume. It keeps its first name, and is "boot" if any says so.
	{
		crypttab_entries | classify later
		command_line_entries | classify later
		open_entries | classify open
	} | awk -F '\t' -v OFS='\t' '
		{ id = $3 in by_header ? by_header[$3] : $2 }
		!(id in kind) { order[++count] = id; kind[id] = $1 }
		$1 == "boot" || kind[id] == "unknown" { kind[id] = $1 }
		$3 != "" && header[id] == "" { header[id] = $3; by_header[$3] = id }
		{ needs[id] = needs[id] $4 }
		END { for (i = 1; i <= count; i++) { id = order[i]; print kind[id], id, header[id], needs[id] } }'
}

# volumes_of KINDS VOLUMES: their names in rc6_volumes' output, as "a, b".
volumes_of()
{
	sed -nE "s/^($1)\t([^\t]*).*/\2/p" <<<"$2" | comma_list
}

# lies_on_rc6 FILE...: is an RC6 volume under any of them?
lies_on_rc6()
{
	local file names

	names=$(for file; do findmnt -nvo SOURCE --target "$file"; done | names_under 2>/dev/null)
	[[ -n $names ]] && rc6_volumes | sed '/^unknown/d' | cut -f 2 | grep -xF -- "$names" >/dev/null
}
