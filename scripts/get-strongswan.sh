#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-strongswan.sh [bookworm|trixie]
# Put the upstream source of a Debian suite's strongSwan in the cache and print
# its folder. The default is the version that this machine has, or would install.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/debian.sh"

way_out='set STRONGSWAN_SRC to its source, or WITH_STRONGSWAN=no to do without the plugin'

host_suite()
{
	local installed

	# shellcheck disable=SC2016
	installed=$(dpkg-query -Wf '${db:Status-Status} ${source:Upstream-Version}' \
		    libstrongswan 2>/dev/null) || true
	case $installed in
	"installed 5.9.8")	echo bookworm ;;
	"installed 6.0.1")	echo trixie ;;
	installed*)		die "cannot fetch strongSwan ${installed#* }; $way_out" ;;
	*)			sed -n 's/^VERSION_CODENAME=//p' /etc/os-release ;;
	esac
}

suite=${1:-$(host_suite)}
[[ $suite == bookworm || $suite == trixie ]] ||
	die "can fetch strongSwan only for Debian 12 and 13; $way_out"
dir=$CACHE/strongswan/$suite/source

lock "$dir"
if ! is_current "$dir" "$suite"; then
	use_suite "$suite"
	say "Downloading the source of $suite's strongSwan"
	rm -rf "$dir"
	mkdir -p "$dir"
	(cd "$dir" && logged "$dir.log" apt-get source --tar-only strongswan)
	tar -xf "$dir"/strongswan_*.orig.tar.bz2 -C "$dir" --strip-components=1 --no-same-owner
	rm "$dir"/strongswan_*
	mark_current "$dir" "$suite"
fi
echo "$dir"
