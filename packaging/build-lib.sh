# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Shared by "make install", "make deb" and "make rpm". It is not installed.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib.sh"

# wants PART COMMAND...: that decides, unless the variable WITH_PART does.
wants()
{
	local variable=WITH_$1

	case ${!variable:-} in
	yes)	true ;;
	no)	false ;;
	'')	"${@:2}" ;;
	*)	die "$variable is yes or no, not '${!variable}'" ;;
	esac
}

# need_tools GROUP: get that group of host tools, and rc6-rescue's unless it is left out.
need_tools()
{
	! wants RESCUE true || set -- "$1" rescue
	"$TOP/scripts/host-tools.sh" "$@"
}

# The changelogs are generated from these two, because the version is kept in dkms.conf alone.
release_time()
{
	echo "${SOURCE_DATE_EPOCH:-$(git -C "$TOP" log -1 --format=%ct 2>/dev/null || date +%s)}"
}

maintainer()
{
	sed -n 's/^Maintainer: //p' "$TOP/debian/control"
}
