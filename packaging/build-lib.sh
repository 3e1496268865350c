# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Shared by "make install", "make deb" and "make rpm". It is not installed.

. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib.sh"

# The version is found once, so that every part of a build gets the same.
RC6_VERSION=$("$TOP/scripts/version.sh")
export RC6_VERSION

# wants PART COMMAND...: is that part to be built? WITH_PART says, or else COMMAND's status.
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

# changelog_date DATE-OPTION: print the last time in the version, so that builds are reproducible.
changelog_date()
{
	local time=now

	[[ ! $RC6_VERSION =~ .*([0-9]{8})\.([0-9]{2})([0-9]{2})([0-9]{2}) ]] ||
		printf -v time '%s %s:%s:%s' "${BASH_REMATCH[@]:1}"
	[[ -z ${SOURCE_DATE_EPOCH:-} ]] || time=@$SOURCE_DATE_EPOCH
	LC_ALL=C date -ud "$time" "$1"
}

maintainer()
{
	sed -n 's/^Maintainer: //p' "$TOP/debian/control"
}
