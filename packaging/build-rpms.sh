#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make rpm": build the packages from a copy of the checkout, into build/rpm.

. "$(dirname "$0")/build-lib.sh"

out=$TOP/build/rpm

# If this build fails, no earlier packages must be left to install in its place.
rm -rf "$out"
need_tools rpm
make_scratch
# need_tools has checked the dependencies. rpm cannot do so on Debian, where its database is empty.
options=(-bb --nodeps --define "_topdir $scratch" --define "rc6_version $RC6_VERSION"
	 --define "packager $(maintainer)")
wants RESCUE true || options+=(--without rescue)
if wants STRONGSWAN test -n "${STRONGSWAN_SRC:-}"; then
	[[ -d ${STRONGSWAN_SRC:-} ]] || die "for the plugin, set STRONGSWAN_SRC to strongSwan's source"
	STRONGSWAN_SRC=$(realpath "$STRONGSWAN_SRC")
	export STRONGSWAN_SRC
	make -s -C "$TOP/strongswan" O="$scratch" "$scratch/version"
	# The default folders are Fedora's.
	options+=(--define "strongswan_version $(<"$scratch/version")"
		  --define "strongswan_plugins ${PLUGINDIR:-%{_libdir\}/strongswan/plugins}"
		  --define "strongswan_settings ${PLUGINCONFDIR:-/etc/strongswan/strongswan.d/charon}")
fi

say "Building the packages of version $RC6_VERSION"
"$TOP/scripts/copy-checkout.sh" "$scratch/rc6-linux-$RC6_VERSION"
mkdir "$scratch/SOURCES"
tar -cf "$scratch/SOURCES/rc6-linux-$RC6_VERSION.tar" -C "$scratch" "rc6-linux-$RC6_VERSION"
{
	cat "$TOP/packaging/rpm/rc6-linux.spec"
	echo "* $(changelog_date '+%a %b %d %Y') $(maintainer) - $RC6_VERSION-1"
	echo "- CHANGELOG.md lists the changes, and the steps to take on upgrading."
} >"$scratch/rc6-linux.spec"

mkdir -p "$out"
logged "$out/log" rpmbuild "${options[@]}" "$scratch/rc6-linux.spec"
cp "$scratch"/RPMS/*/*.rpm "$out"
ls "$out"/*.rpm
