# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the installed scripts know about this machine's kernels. Apart from
# remove_source, nothing here or in the included files changes anything.

export LC_ALL=C
PATH=$PATH:/usr/sbin:/sbin
SHARE=$(realpath "$(dirname "${BASH_SOURCE[0]}")")

. "$SHARE/boot-devices.sh"
. "$SHARE/volumes.sh"
. "$SHARE/needs.sh"
. "$SHARE/signatures.sh"
. "$SHARE/boot-loaders.sh"
. "$SHARE/initramfs.sh"
. "$SHARE/obstacles.sh"
. "$SHARE/dkms-entries.sh"

have()
{
	command -v "$1" >/dev/null
}

# os_is PATTERN: is this that distribution, or one of its derivatives?
os_is()
{
	grep -qsE "^ID(_LIKE)?=.*\\b($1)\\b" /etc/os-release
}

is_forced()
{
	[[ ${RC6_FORCE:-} == 1 ]]
}

# text_of FILE: print it without the byte order mark and carriage returns that some editors add.
text_of()
{
	sed -e '1s/^\xef\xbb\xbf//' -e 's/\r/\n/g' -e "\$a\\" "$1"
}

# A removed kernel often leaves its folder in /lib/modules, but never modules.builtin.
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

# files_to_load KERNEL MODULE: the files of all that it depends on, and then its own.
files_to_load()
{
	{ modprobe -S "$1" -C /dev/null --show-depends "$2" 2>/dev/null || true; } |
		awk '$1 == "insmod" { print $2 }'
}

# uncompressed FILE: print a module's bytes.
uncompressed()
{
	case $1 in
	*.gz)	zcat "$1" ;;
	*.xz)	xzcat "$1" ;;
	*.zst)	zstdcat "$1" ;;
	*)	cat "$1" ;;
	esac
}

# build_id FILE: print what tells this build of a module from others. Unlike its bytes, that outlasts
# stripping and signing, and unlike a version, every module has it. It is an ELF note of type 3.
build_id()
{
	uncompressed "$1" | basenc --base16 -w 0 | grep -oE '(03000000|00000003)474E5500.{40}'
}

# is_too_old KERNEL: dkms.conf has the same limit, Linux 5.10.
is_too_old()
{
	! printf '%s\n' 5.10 "$1" | sort -CV
}

# kept_folder KERNEL: where its old modules are kept during an upgrade, until new ones are built.
kept_folder()
{
	echo "/lib/modules/$1/rc6-kept"
}

# how_to_build KERNEL: print advice on getting the modules built for it.
how_to_build()
{
	if is_too_old "$1"; then
		echo "rc6 needs Linux 5.10 or later; boot a newer kernel, and remove this one"
	elif dkms_flaw >/dev/null; then
		how_to_repair_dkms
	elif has_headers "$1"; then
		echo "run: dkms autoinstall -k $1"
	elif os_is 'debian|ubuntu'; then
		echo "to install its headers, run: apt install linux-headers-$1"
	else
		echo "install its headers, and then run: dkms autoinstall -k $1"
	fi
}

# is_our_source FOLDER: did we install it? Users put their own checkouts in /usr/src too.
# Unlike a checkout, the source that we install has the link "install" and no Makefile.
is_our_source()
{
	[[ ! -L $1 && -L $1/install && ! -e $1/Makefile && ! -e $1/.git ]]
}

# remove_source FOLDER: delete it, but only if we installed it.
remove_source()
{
	if is_our_source "$1"; then
		rm -r "$1"
	elif [[ -e $1/dkms.conf ]]; then
		echo "rc6: leaving $1, which we did not install" >&2
	fi
}

# shout LINE...: print a message in a frame, so that it stands out in the output of an upgrade.
shout()
{
	local rule='**********************************************************************'

	printf 'rc6: %s\n' "$rule" "$@" "$rule" >&2
}

# names_rc6 CIPHER: this matches rc6-xts-plain64 and capi:xts(rc6)-plain64, but not crc64.
names_rc6()
{
	[[ $1 =~ (^|[^[:alnum:]])rc6($|[^[:alnum:]]) ]]
}

comma_list()
{
	sed -z 's/\n$//; s/\n/, /g'
}
