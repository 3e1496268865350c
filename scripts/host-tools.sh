#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: host-tools.sh GROUP...
# Make sure that the host has the packages under [host-GROUP] in packages.conf.
# They are tools and libraries only: no kernel and no daemon.

. "$(dirname "$0")/lib.sh"
. "$TOP/packaging/runtime/lib.sh"

(($#)) || die "usage: host-tools.sh GROUP..."
listed=$(packages "${@/#/host-}" | sort -u)
mapfile -t wanted <<<"$listed"
[[ -z ${RC6_HAVE_TOOLS:-} ]] || exit 0

# Off Debian we install nothing, and only look for the equivalents of its packages.
check_equivalents()
{
	local signs package sign lacking=''

	signs=$(packages without-apt)
	for package in "${wanted[@]}"; do
		sign=$(awk -F = -v package="$package" '$1 == package { print $2 }' <<<"$signs")
		case $sign in
		'')	advise_container "this needs Debian or one of its derivatives" ;;
		*.h)	cc -E -include "$sign" - </dev/null &>/dev/null ||
				lacking+="  the header $sign (Debian's $package)"$'\n' ;;
		*)	command -v "$sign" >/dev/null ||
				lacking+="  the program $sign (Debian's $package)"$'\n' ;;
		esac
	done
	[[ -z $lacking ]] || die "nothing was changed. Please install
${lacking}and run this again."
}

# An apt-get on the PATH proves nothing, because Fedora, Arch and openSUSE package one too.
if ! os_is 'debian|ubuntu'; then
	check_equivalents
	exit
fi

# A package that was renamed, as libelf1 was in Debian 13, provides its old name.
installed=$(dpkg-query -Wf '${db:Status-Status} ${Package} ${Provides}\n' |
	    sed -n 's/^installed / /p' | tr ',\n' '  ')
missing=()
for package in "${wanted[@]}"; do
	[[ $installed == *" $package "* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env -u APT_CONFIG DEBIAN_FRONTEND=noninteractive)
if ((EUID)); then
	command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
	as_root=(sudo "${as_root[@]}")
fi

install=(apt-get install -y --no-install-recommends --no-remove "${missing[@]}")

say "Installing build tools on this machine: ${missing[*]}"
# Tests run side by side, and "apt-get update" does not wait for another.
exec {lock}</etc/apt
flock "$lock"
quietly "${as_root[@]}" apt-get update

# The guests come from Debian 12 and 13, whose packages an older keyring cannot check.
if [[ " $* " == *' guest '* ]]; then
	keyring=$(LC_ALL=C apt-cache policy debian-archive-keyring | sed -n 's/^ *Candidate: //p')
	if [[ $keyring != [0-9]* ]] || dpkg --compare-versions "$keyring" lt 2023.3; then
		advise_container "apt has no debian-archive-keyring of 2023 or later here"
	fi
fi

# A -dev package needs the very version of its library, so apt may have to upgrade
# that library and all that is built with it. It shows the old version in brackets.
plan=$(env -u APT_CONFIG LC_ALL=C "${install[@]}" --simulate) ||
	{ echo "$plan" >&2; advise_container "apt cannot install them"; }
upgrades=$(awk '$1 == "Inst" && $3 ~ /^\[/ { print $2 }' <<<"$plan" | xargs)
if [[ -n $upgrades ]]; then
	say "For those, apt must also upgrade: $upgrades"
	if [[ -t 0 && -t 2 ]]; then
		say "Starting in 10 seconds; press Ctrl-C to leave this machine as it is"
		sleep 10
	fi
fi
quietly "${as_root[@]}" "${install[@]}" -o DPkg::Lock::Timeout=600
