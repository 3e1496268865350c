# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the images that boot a kernel hold, and what makes them. Part of lib.sh.

# with_initramfs IMAGE COMMAND...: run it with the path of the image's initramfs as one more
# argument. IMAGE may be a UKI.
with_initramfs()
(
	image=$1
	if is_uki "$1"; then
		image=$(mktemp) || exit
		trap 'rm -f "$image"' EXIT
		objcopy --output-target=binary --only-section=.initrd -- "$1" "$image" || exit
	fi
	"${@:2}" "$image"
)

list_archive()
{
	local tool files

	for tool in lsinitramfs lsinitrd lsinitcpio; do
		have "$tool" && files=$("$tool" "$1" 2>/dev/null) && echo "$files" && return
	done
	return 1
}

unpack_archive()
{
	{ unmkinitramfs "$1" . || lsinitrd --unpack "$1" || lsinitcpio --extract "$1"; } &>/dev/null
}

# list_initramfs IMAGE: list its files, with the first tool that can read it.
list_initramfs()
{
	with_initramfs "$1" list_archive
}

# with_rc6_of KERNEL IMAGE COMMAND...: run it with the path of the image's rc6 module as one more
# argument. Fails if that module cannot be taken out.
with_rc6_of()
(
	folder=$(mktemp -d) || exit
	trap 'rm -rf "$folder"' EXIT
	cd "$folder" && with_initramfs "$2" unpack_archive || exit
	file=$(find "$folder" -type f -path "*/lib/modules/$1/*/rc6.ko*" -print -quit)
	[[ -n $file ]] && "${@:3}" "$file"
)

# first_file PATH...: the first that exists. Fails if none does.
first_file()
{
	local file

	for file; do
		[[ -f $file ]] && echo "$file" && return
	done
	return 1
}

# usual_initramfs KERNEL: print its image in /boot, if that has a generator's default name.
usual_initramfs()
{
	local preset

	first_file "/boot/initrd.img-$1" "/boot/initramfs-$1.img" "/boot/initrd-$1" && return
	preset=$(mkinitcpio_preset "$1") && first_file "/boot/initramfs-$(basename "$preset" .preset).img"
}

# kernel_in_name PATH: print the installed kernel whose release is in that path, if any.
kernel_in_name()
{
	local kernel

	for kernel in $(installed_kernels); do
		[[ ! $1 =~ [-/]"$kernel"($|/|\.img$|(\+[-0-9]+)?\.efi$) ]] || echo "$kernel"
	done | tail -n 1
}

# image_signature KERNEL IMAGE...: print signature_state's word for the rc6 module in these. It may
# not be that of the installed module, which can have been signed since.
image_signature()
{
	local image

	for image in "${@:2}"; do
		with_rc6_of "$1" "$image" signature_state "$1" && return
	done
	echo unknown
}

# entry_state KERNEL FILE [INITRAMFS]...: print a line of boot_images for an entry, or nothing if
# it is another kernel's or has no initramfs. The caller sets $needs.
entry_state()
{
	local kernel=$1 named images=("${@:3}") image listing files='' state detail=''

	named=$(kernel_in_name "$(realpath -m "$2")")
	[[ ${named:-$kernel} == "$kernel" ]] || return 0
	# GRUB also lists the kernels of other systems, which are on other disks.
	[[ -e $2 || $2 == "${3:-}" ]] || return 0
	! is_uki "$2" || images+=("$2")
	((${#images[@]})) || return 0

	# An image of microcode may come first, and not every tool can list that.
	for image in "${images[@]}"; do
		state=lacks
		listing=$(list_initramfs "$image") && files+=$listing$'\n' || state=unreadable
		[[ -f $image ]] || { files=''; break; }
	done
	if [[ -z $named && $files != *"lib/modules/$kernel/"* ]]; then
		[[ $state == unreadable ]] || return 0
		state=unknown
	elif detail=$(unmet_needs "$kernel" "$files" "$needs"); [[ -n $detail ]]; then
		[[ $2 != *0-rescue* ]] || state=rescue
	elif lies_on_rc6 "$2" "${images[@]}"; then
		state=locked
	elif ! is_need_built_in "$kernel" rc6 && may_enforce_signatures "$kernel"; then
		detail=$(image_signature "$kernel" "${images[@]}")
		state=refused
		[[ $detail != unknown ]] && enforces_signatures "$kernel" || state=unverified
		[[ $detail != trusted ]] || state=has
		[[ $state == has || $2 != *0-rescue* ]] || state=rescue detail='an rc6 that the kernel trusts'
	else
		state=has
	fi
	printf '%s\t%s\t%s\n' "$state" "$(realpath -m "$image")" "$detail"
}

# boot_images KERNEL: print a state, a path and a detail, between tabs, for each image that could
# boot this kernel. An image is a kernel's if it is named after it, or holds its modules.
#   has         rc6, and all else that the volumes needed to boot take
#   lacks       the modules that the detail names
#   refused     the kernel would refuse its rc6; the detail is from signature_state
#   unverified  we cannot tell whether the kernel would accept its rc6
#   unreadable  it is missing or damaged
#   locked      it is itself on an RC6 volume, which no boot loader can read
#   rescue      it lacks a module, but is the copy that dracut makes once, for emergencies
#   unknown     it is unreadable, and may be another system's
#   unasked     the boot loader of this boot names no image that we can find; no path follows
boot_images()
{
	local entries entry files image needs asked=''
	local -A states=()

	needs=$(boot_needs "$(rc6_volumes)")
	entries=$(boot_entries)
	while IFS=$'\t' read -ra entry; do
		((${#entry[@]})) || continue
		# Looking into an image is slow, and several entries often have the same one.
		files=$(realpath -m "${entry[@]:1}")
		if [[ -z ${states[$files]+known} ]]; then
			states[$files]=$(entry_state "$1" "${entry[@]:1}" </dev/null)
			[[ -z ${states[$files]} ]] || echo "${states[$files]}"
		fi
		[[ ${states[$files]} =~ ^($|rescue|unknown) ]] || ! speaks_for_this_machine "${entry[0]}" ||
			asked=yes
	done <<<"$entries"

	[[ -z $asked ]] || return 0
	echo unasked
	# The machine then most likely boots the image with the default name, so report its flaws.
	if image=$(usual_initramfs "$1") && [[ ${states[*]} != *"$image"* ]]; then
		entry_state "$1" "$image" "$image" | sed -E '/^(has|locked)/d'
	fi
}

# flaw_of STATE IMAGE DETAIL: why it cannot unlock an RC6 volume. Fails for other states.
flaw_of()
{
	case $1 in
	lacks)		echo "$2 lacks $3" ;;
	refused)	echo "the rc6 in $2 $(signature_flaw "$3")" ;;
	unreadable)	echo "cannot list $2" ;;
	locked)		echo "$2 is on an RC6 volume, which no boot loader can read" ;;
	*)		return 1 ;;
	esac
}

# generator_of KERNEL: print the tool that made its usual image. Fails unless that is
# initramfs-tools or dracut. Only that tool is known to be set up to unlock this machine.
generator_of()
{
	local image files

	# These two name an image after the kernel's release, while mkinitcpio uses its package's name.
	image=$(usual_initramfs "$1") && [[ $image == *"$1"* ]] || return
	files=$(list_initramfs "$image") || files=damaged
	if [[ $files == damaged || $files == *conf/initramfs.conf* ]] &&
	   [[ $image == /boot/initrd.img-* ]] && have update-initramfs && have mkinitramfs; then
		echo initramfs-tools
	elif [[ $files == damaged || $files == *lib/dracut/* ]] && have dracut; then
		echo dracut
	else
		return 1
	fi
}

# mkinitcpio_preset KERNEL: the file that names its images and UKIs. Fails if there is none, as
# while pacman is replacing that kernel.
mkinitcpio_preset()
{
	local package image

	have mkinitcpio && [[ -f /lib/modules/$1/pkgbase ]] || return
	package=$(<"/lib/modules/$1/pkgbase") image=/boot/initramfs-$package.img
	# A machine that has changed to dracut may keep a preset, which names the same image.
	[[ ! -f $image || $(list_initramfs "$image") != *lib/dracut/* ]] &&
		first_file "/etc/mkinitcpio.d/$package.preset"
}

kernel_file()
{
	first_file "/boot/vmlinuz-$1" "/lib/modules/$1/vmlinuz"
}

# installer_settings KERNEL: print kernel-install's settings. Fails unless it is set up to give
# that kernel to the boot loader, as an entry or as a UKI.
installer_settings()
{
	local file settings

	file=$(kernel_file "$1") && settings=$(kernel-install inspect "$file" 2>/dev/null) &&
		[[ $settings =~ (Layout|LAYOUT):\ +(bls|uki) ]] && echo "$settings"
}

# how_to_mend STATE: print advice for an image that refresh-initramfs cannot mend.
how_to_mend()
{
	if [[ $1 == locked ]]; then
		echo "move /boot to a partition without RC6, and install the boot loader again, before you reboot"
	else
		echo "make it again as it was made, with the modules that '$SHARE/initramfs-modules KERNEL' names; if nothing boots it, delete it"
	fi
}
