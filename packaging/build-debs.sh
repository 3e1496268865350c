#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make deb": build the packages from a copy of the checkout, into build/deb.

. "$(dirname "$0")/build-lib.sh"

out=$TOP/build/deb

changelog()
{
	cat <<-END
	rc6-linux ($RC6_VERSION) unstable; urgency=medium

	  * CHANGELOG.md lists the changes, and the steps to take on upgrading.

	 -- $(maintainer)  $(changelog_date --rfc-email)
	END
}

# If this build fails, no earlier packages must be left to install in its place.
rm -rf "$out"
need_tools deb
profiles=()
wants RESCUE true || profiles+=(pkg.rc6-linux.norescue)
if wants STRONGSWAN true; then
	make_scratch
	STRONGSWAN_SRC=${STRONGSWAN_SRC:-$("$TOP/scripts/get-strongswan.sh" "$scratch")}
	STRONGSWAN_SRC=$(realpath "$STRONGSWAN_SRC")
	export STRONGSWAN_SRC
else
	profiles+=(pkg.rc6-linux.nostrongswan)
fi

say "Building the packages of version $RC6_VERSION"
mkdir -p "$out"
"$TOP/scripts/copy-checkout.sh" "$out/source"
changelog >"$out/source/debian/changelog"
export DEB_BUILD_PROFILES="${profiles[*]}"
(cd "$out/source" && logged "$out/log" dpkg-buildpackage --build=binary --no-sign)
rm -r "$out/source"
ls "$out"/*.deb
