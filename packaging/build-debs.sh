#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make deb": build the packages from a copy of the checkout, into build/deb.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../scripts/lib.sh"

out=$TOP/build/deb
version=$(make -s -C "$TOP/packaging" version)

# The changelog is generated, because the version is kept in dkms.conf alone.
changelog()
{
	local time=${SOURCE_DATE_EPOCH:-$(git -C "$TOP" log -1 --format=%ct 2>/dev/null || date +%s)}

	cat <<-END
	rc6-linux ($version) unstable; urgency=medium

	  * Version $version. The git history lists the changes.

	 -- $(sed -n 's/^Maintainer: //p' "$TOP/debian/control")  $(date -uRd "@$time")
	END
}

"$TOP/scripts/host-tools.sh" deb rescue
options=(--build=binary --no-sign)
case ${WITH_STRONGSWAN:-yes} in
yes)	make_scratch
	STRONGSWAN_SRC=${STRONGSWAN_SRC:-$("$TOP/scripts/get-strongswan.sh" "$scratch")}
	STRONGSWAN_SRC=$(realpath "$STRONGSWAN_SRC")
	export STRONGSWAN_SRC ;;
no)	options+=(--build-profiles=pkg.rc6-linux.nostrongswan) ;;
*)	die "WITH_STRONGSWAN is yes or no, not '$WITH_STRONGSWAN'" ;;
esac

say "Building the packages of version $version"
rm -rf "$out"
mkdir -p "$out"
rsync -a --exclude=.git --exclude=/build --filter=':- .gitignore' "$TOP/" "$out/source"
changelog >"$out/source/debian/changelog"
(cd "$out/source" && logged "$out/log" dpkg-buildpackage "${options[@]}")
rm -r "$out/source"
ls "$out"/*.deb
