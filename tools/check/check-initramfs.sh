# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The topic "initramfs" of rc6-check.

# can_refresh KERNEL IMAGE: would refresh-initramfs make that image again? mkinitcpio's images
# are listed in its preset, and kernel-install's have the kernel's release in their paths.
can_refresh()
{
	local preset

	if preset=$(mkinitcpio_preset "$1") && grep -v '^\s*#' "$preset" | grep -F -- "$2" >/dev/null; then
		true
	elif [[ $2 == "$(usual_initramfs "$1")" ]]; then
		generator_of "$1" >/dev/null
	else
		installer_settings "$1" >/dev/null && [[ $(kernel_in_name "$2") == "$1" ]]
	fi
}

# remedy_for KERNEL STATE IMAGE
remedy_for()
{
	local file state

	if [[ $2 == locked ]]; then
		how_to_mend locked
	elif ! file=$(module_file "$1" rc6); then
		how_to_build "$1"
	elif [[ $2 == refused ]] && state=$(signature_state "$1" "$file") &&
	     signature_flaw "$state" >/dev/null; then
		how_to_sign "$state"
	elif can_refresh "$1" "$3"; then
		echo "run: $SHARE/refresh-initramfs $1"
	else
		how_to_mend "$2"
	fi
}

# cannot_tell FINDING [REMEDY]: report it as a warning if the machine needs RC6 to boot, or else as a note.
cannot_tell()
{
	local verdict=note

	if [[ -n $at_boot ]]; then
		verdict=WARN
		((by_name == 0)) || could_not_check
	fi
	report $verdict "$1" "${2:-list the images that this machine boots in $BOOT_IMAGE_LIST}"
}

# check_boot_images KERNEL. The caller sets $at_boot.
check_boot_images()
{
	local images state image detail verdict=note consequence=''

	[[ -z $at_boot ]] || verdict=FAIL consequence=", so it cannot unlock: $at_boot"
	images=$(boot_images "$1")
	if [[ $images == unasked ]] && ! usual_initramfs "$1" >/dev/null; then
		report $verdict "$1 has no initramfs that can be found$consequence" \
			"finish installing that kernel; if it has one, list that in $BOOT_IMAGE_LIST"
		return
	fi
	while IFS=$'\t' read -r state image detail; do
		case $state in
		has)		report ok "$image has rc6" ;;
		rescue)		report note "$image, which is only for emergencies, lacks $detail" ;;
		unverified)	cannot_tell "cannot tell whether the kernel accepts the rc6 in $image" \
					"run: rc6-check signature" ;;
		unknown)	cannot_tell "cannot list $image, or tell whether it boots $1" ;;
		unasked)	cannot_tell "cannot tell what boots $1" ;;
		*)		report $verdict "$(flaw_of "$state" "$image" "$detail")$consequence" \
					"$(remedy_for "$1" "$state" "$image" </dev/null)" ;;
		esac
	done <<<"$images"
}

# check_needs_load KERNEL NEEDS. The caller sets $at_boot. The topic "module" covers rc6 itself.
check_needs_load()
{
	local need why

	for need in $2; do
		if [[ $need != rc6 ]] && why=$(obstacle_to_need "$1" "$need"); then
			report FAIL "$why, so $1 cannot unlock: $at_boot" "$(how_to_unblock "$1" "$need" "$why")"
		fi
	done
}

check_initramfs()
{
	local volumes needs at_boot unknown kernel

	volumes=$(rc6_volumes)
	needs=$(boot_needs "$volumes")
	at_boot=$(volumes_of boot "$volumes")
	unknown=$(volumes_of unknown "$volumes")
	[[ -z $unknown ]] || report note "cannot tell whether these volumes use RC6: $unknown"

	[[ -n $(installed_kernels) ]] ||
		cannot_tell "no kernel is installed in /lib/modules" "install the kernel that this machine boots"
	for kernel in $(installed_kernels); do
		check_needs_load "$kernel" "$needs"
		if [[ -n $(unmet_needs "$kernel" '' "$needs") ]]; then
			check_boot_images "$kernel"
		elif [[ $(boot_images "$kernel") != *locked$'\t'* ]]; then
			report ok "$kernel has rc6 built in"
		else
			report FAIL "$(flaw_of locked "$kernel")" "$(how_to_mend locked)"
		fi
	done
}
