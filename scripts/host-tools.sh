#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: host-tools.sh GROUP...
# Make sure that the host has the packages under [host-GROUP] in packages.conf.
# They are tools and libraries only: no kernel and no daemon.

. "$(dirname "$0")/lib.sh"

(($#)) || die "usage: host-tools.sh GROUP..."
listed=$(packages "${@/#/host-}" | sort -u)
mapfile -t wanted <<<"$listed"
[[ -z ${RC6_HAVE_TOOLS:-} ]] || exit 0

# A package that was renamed, as libelf1 was in Debian 13, provides its old name.
installed=''
# shellcheck disable=SC2016
! command -v dpkg-query >/dev/null ||
	installed=$(dpkg-query -Wf '${db:Status-Status} ${Package} ${Provides}\n' |
		    sed -n 's/^installed / /p' | tr ',\n' '  ')
missing=()
for package in "${wanted[@]}"; do
	[[ $installed == *" $package "* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

# Name each package whose equivalent is missing, or cannot be looked for.
list_missing_equivalents()
{
	local signs package sign

	signs=$(packages without-apt)
	for package in "${missing[@]}"; do
		sign=$(sed -n "s/^$package=//p" <<<"$signs")
		case $sign in
		'')	echo "  the equivalent of Debian's $package" ;;
		*.h)	cc -E -include "$sign" - </dev/null &>/dev/null ||
				echo "  the header $sign (Debian's $package)" ;;
		*)	command -v "$sign" >/dev/null || echo "  the program $sign (Debian's $package)" ;;
		esac
	done
}

if ! command -v apt-get >/dev/null; then
	lacking=$(list_missing_equivalents)
	[[ -z $lacking ]] || die "there is no apt here, so nothing was changed. Please install
$lacking
and run this again. If you have them all, set RC6_HAVE_TOOLS=1."
	exit 0
fi

as_root=(env -u APT_CONFIG DEBIAN_FRONTEND=noninteractive)
if ((EUID)); then
	command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
	as_root=(sudo "${as_root[@]}")
fi

install=(apt-get install -y --no-install-recommends --no-remove "${missing[@]}")

say "Installing build tools on this machine: ${missing[*]}"
# Tests run side by side, and "apt-get update" does not wait for another.
exec {lock}<"$0"
flock "$lock"
quietly "${as_root[@]}" apt-get update

# A -dev package needs the very version of its library, so apt may have to upgrade
# that library and all that is built with it. It shows the old version in brackets.
plan=$(env -u APT_CONFIG LC_ALL=C "${install[@]}" --simulate) || die "apt cannot install them: $plan"
upgrades=$(awk '$1 == "Inst" && $3 ~ /^\[/ { print $2 }' <<<"$plan" | xargs)
if [[ -n $upgrades ]]; then
	say "For those, apt must also upgrade: $upgrades"
	if [[ -t 0 && -t 2 ]]; then
		say "Starting in 10 seconds; press Ctrl-C to leave this machine as it is"
		sleep 10
	fi
fi
quietly "${as_root[@]}" "${install[@]}" -o DPkg::Lock::Timeout=600
