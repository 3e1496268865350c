# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The topic "dm-crypt" of rc6-check.

# check_mode VOLUME CIPHER
check_mode()
{
	local remedy='back it up, and move it to rc6-xts-plain64 as dm-crypt.md says'

	if [[ $2 =~ $DRIVER_PATTERN ]]; then
		report WARN "$1 is open with $2, which names a driver that another CPU may lack" "$remedy"
	elif [[ $2 =~ xts.*-(plain64|random)$|(cbc|xts).*-essiv:|gcm.*-random$ ]]; then
		report ok "$1 is open with $2"
	else
		report WARN "$1 is open with $2, which is a weak mode" "$remedy"
	fi
	[[ $2 != *@(authenc|-random)* ]] || can_load "$running" dm_integrity FAIL ", and $1 needs it"
	[[ $2 != *essiv* ]] || can_load "$running" essiv FAIL ", and $1 needs it"
	[[ $2 != *authenc* ]] || can_load "$running" authenc FAIL ", and $1 needs it"
}

check_dm_crypt()
{
	local verdict=FAIL cipher name

	# A machine may have RC6 for its tunnels alone.
	[[ $by_name != 0 || -n $(volumes_of 'boot|later|open' "$(rc6_volumes)") ]] || verdict=note
	! can_load "$running" dm_crypt $verdict ", so no volume would open" || report ok "$running has dm-crypt"
	! has_hidden_mappings || report note "dmsetup cannot list the open volumes, so their modes are not checked"
	while read -r cipher name; do
		! names_rc6 "$cipher" || check_mode "$name" "$cipher" </dev/null
	done < <(open_mappings | sort -u)
}
