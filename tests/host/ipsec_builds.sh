#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The kernel patch against each kernel's source, and the plugin's build.

TOP=$(realpath "$(dirname "$0")/../..")
# shellcheck source=tests/lib/ktap.sh
. "$TOP/tests/lib/ktap.sh"

patch_applies()
{
	local file=net/xfrm/xfrm_algo.c tarball

	tarball=$("$TOP/scripts/get-source.sh" "$1")
	cd "$(mktemp -d -p "$SCRATCH")" || return
	tar -xJf "$tarball" --strip-components=1 --occurrence=1 "linux-source-$1/$file"
	patch -F0 -p1 <"$TOP/patches/linux-xfrm-rc6.patch"
	assert_equal "the table of each entry" \
		'aead_list[] "rfc4106(gcm(rc6))", ealg_list[] "cbc(rc6)", ealg_list[] "rfc3686(ctr(rc6))", ' \
		"$(awk '/_list\[\] =/ { table = $4 } /rc6/ { printf "%s %s ", table, $3 }' "$file")"
}

make_plugin()
{
	make -C "$TOP/strongswan" O="$SCRATCH/build" DESTDIR="$SCRATCH/root" "$@"
}

follows_the_source()
{
	local suite version

	for suite in bookworm trixie; do
		make_plugin STRONGSWAN_SRC="$("$TOP/scripts/get-strongswan.sh" "$suite")"
		[[ $(<"$SCRATCH/build/version") != "${version:-}" ]] || fail "still for $version"
		version=$(<"$SCRATCH/build/version")
		grep -qaF "$version" "$SCRATCH/build/libstrongswan-rc6.so"
	done
}

installs_and_uninstalls()
{
	local conf=$SCRATCH/root/etc/strongswan.d/charon/rc6.conf

	make_plugin install
	test -s "$SCRATCH/root/usr/lib/ipsec/plugins/libstrongswan-rc6.so"
	echo '# edited' >>"$conf"
	make_plugin install
	grep edited "$conf"
	make_plugin uninstall
	assert_no "files left" find "$SCRATCH/root" -type f
}

# This is what a user has after upgrading the distribution but not the plugin.
stale_plugin_is_refused()
{
	local layer=$SCRATCH/layer

	mkdir "$layer"
	"$TOP/scripts/add-to-guest.sh" strongswan "$layer" bookworm
	# shellcheck disable=SC2016
	"$TOP/scripts/guest.sh" -k uml -u trixie -l "$layer" bash -ec '
		. tests/lib/charon.sh
		ktap_start
		ipsec_network
		charon_start left
		assert_logged left "was built for strongSwan 5.9.8; rebuild it"
		swan left --stats'
}

ktap_start
for version in 6.1 6.12 7.3; do
	run_test "the xfrm patch applies to $version" patch_applies $version
done
run_test "the plugin is rebuilt for another strongSwan" follows_the_source
run_test "a STRONGSWAN_SRC that is none is refused" \
	assert_fails "No strongSwan source in '$SCRATCH'" make_plugin STRONGSWAN_SRC="$SCRATCH"
run_test "the plugin installs, keeps its settings and uninstalls" installs_and_uninstalls
run_test "6.0 refuses a plugin built for 5.9.8" stale_plugin_is_refused
ktap_finish
