#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: get-strongswan.sh DIR [bookworm|trixie]
# Put the upstream source of a Debian suite's strongSwan under DIR, unless it is there,
# and print its folder. The default is the version that this machine has, or would install.

. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/debian.sh"

way_out='set STRONGSWAN_SRC to its source, or WITH_STRONGSWAN=no to do without the plugin'

host_suite()
{
	local installed

	installed=$(dpkg-query -Wf '${db:Status-Status} ${source:Upstream-Version}' \
		    libstrongswan 2>/dev/null) || true
	case $installed in
	"installed 5.9.8")	echo bookworm ;;
	"installed 6.0.1")	echo trixie ;;
	installed*)		die "cannot fetch strongSwan ${installed#* }; $way_out" ;;
	*)			sed -n 's/^VERSION_CODENAME=//p' /etc/os-release ;;
	esac
}

suite=${2:-$(host_suite)}
[[ $suite == bookworm || $suite == trixie ]] ||
	die "can fetch strongSwan only for Debian 12 and 13; $way_out"
dir=${1:?which folder?}/$suite/source

if [[ ! -f $dir/configure.ac ]]; then
	say "Downloading the source of $suite's strongSwan"
	mkdir -p "${dir%/*}"
	make_scratch "$dir.XXXXXX"
	(cd "$scratch" && download_source "$suite" --tar-only strongswan)
	tar -xf "$scratch"/strongswan_*.orig.tar.bz2 -C "$scratch" --no-same-owner
	rm -rf "$dir"
	mv -T "$scratch"/strongswan-*/ "$dir"
fi
echo "$dir"
