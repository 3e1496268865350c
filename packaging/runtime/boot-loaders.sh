# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Which files this machine's boot loaders would load. Part of lib.sh.
#
# An entry is a line of fields between tabs: where it was found, the kernel's file, and then the
# initramfs files. A unified kernel image (UKI) has its initramfs inside the kernel's file.

# The administrator's own list. If it exists, no boot loader is asked.
BOOT_IMAGE_LIST=/etc/rc6/boot-images

is_uki()
{
	[[ $(objdump --section-headers -- "$1" 2>/dev/null) == *' .initrd '* ]]
}

# bootctl_entries LOADER: print the entries that follow the Boot Loader Specification.
bootctl_entries()
{
	have bootctl || return 0
	# Entries for GRUB may hold variables, such as Fedora's $tuned_initrd, which are left out.
	{ bootctl list --json=short 2>/dev/null || true; } | jq -rs --arg loader "$1" '
		flatten[] | .root as $root | (.linux // .efi // .uki // empty) as $kernel |
		[$kernel, (.initrd[]? | sub(" +[$].*"; ""))] | [$loader] + map($root + .) | @tsv'
}

# Firmware can start a UKI by itself, so one counts even if no boot loader lists it.
uki_entries()
{
	local file

	{ find /boot/ /efi/ -type f -iname '*.efi' 2>/dev/null || true; } | while read -r file; do
		! is_uki "$file" || printf 'uki\t%s\n' "$file"
	done
}

# GRUB has no command that lists its entries, so this reads the file that grub-mkconfig wrote.
grub_entries()
{
	local grub prefix command files entry

	for grub in grub grub2; do
		[[ -f /boot/$grub/grub.cfg ]] || continue
		# GRUB's paths start at the top of the file system that holds /boot.
		prefix=$("$grub-mkrelpath" /boot 2>/dev/null) || continue
		while read -r command files; do
			read -ra files <<<"$files"
			files=("${files[@]/#"$prefix"//boot}")
			case $command in
			linux | linuxefi | linux16)
				entry=(grub "${files[0]}") ;;
			initrd | initrdefi | initrd16)
				(IFS=$'\t'; echo "${entry[*]}$IFS${files[*]}") ;;
			blscfg)
				SYSTEMD_ESP_PATH=/boot bootctl_entries grub | sed "s|\t/boot$prefix|\t/boot|g" ;;
			esac
		done <"/boot/$grub/grub.cfg"
	done
}

listed_entries()
{
	local pattern

	text_of "$BOOT_IMAGE_LIST" | while read -r pattern; do
		[[ -n $pattern && $pattern != '#'* ]] || continue
		{ compgen -G "$pattern" || echo "$pattern"; } | sed 's/.*/list\t&\t&/'
	done
}

boot_entries()
{
	if [[ -e $BOOT_IMAGE_LIST ]]; then
		listed_entries
	else
		bootctl_entries bootctl
		uki_entries
		grub_entries
	fi
}

# has_loader_variable NAME: systemd-boot and the stub of a UKI set these EFI variables.
has_loader_variable()
{
	[[ -e /sys/firmware/efi/efivars/$1-4a67b082-0a4c-41cf-b6c7-440b29bb8c4f ]]
}

# speaks_for_this_machine LOADER: did it start this boot? Its entries may otherwise be left
# over from a boot loader that is no longer used.
speaks_for_this_machine()
{
	# In a chroot, the running boot belongs to another system, so every loader's entries count.
	if [[ $1 == list || ! / -ef /proc/1/root ]]; then
		true
	elif has_loader_variable LoaderEntrySelected; then
		[[ $1 == bootctl ]]
	elif has_loader_variable StubInfo; then
		[[ $1 == uki ]]
	else
		[[ $1 == grub ]] && grep -qw BOOT_IMAGE /proc/cmdline
	fi
}
