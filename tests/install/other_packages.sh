#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: other_packages.sh rpm|pacman
# Test the RPM or Arch packages with the real package manager, DKMS and dracut, on Debian 13. The
# manager's database knows nothing of Debian's packages, so it is told to skip dependencies.

. "$(dirname "$0")/../lib/system.sh"

MANAGER=${1:?usage: other_packages.sh rpm|pacman}
# With rpm, the system calls itself Fedora and has its settings, and DKMS then uses another folder.
[[ $MANAGER != rpm ]] || DKMS_FOLDER=extra

rpm_build()
{
	inside make -C rc6 rpm "$@"
	cp "$ROOT"/root/rc6/build/rpm/*.rpm "$ROOT/srv/packages"
}

rpm_install()
{
	inside --tmpfs /root/rc6 sh -c 'rpm --upgrade --replacepkgs --nodeps /srv/packages/*'
}

rpm_erase()
{
	inside rpm --erase --nodeps rc6-dkms
}

rpm_names()
{
	inside sh -c 'rpm -qp --queryformat "%{name}\n" /srv/packages/*'
}

rpm_lints()
{
	rpm_build STRONGSWAN_SRC= WITH_RESCUE=no
	assert_prints "packages without rescue" rc6-dkms rpm_names
	rpm_build STRONGSWAN_SRC=
	assert_prints "packages for disks" $'rc6-dkms\nrc6-rescue' rpm_names
	rpm_build
	assert_prints "what the plugin asks of strongSwan" 'strongswan >= 5.9.8' \
		inside sh -c 'rpm -qp --requires /srv/packages/strongswan-* | grep ^strongswan'
	assert_says ' 0 errors, 0 warnings' \
		inside sh -c 'rpmlint --strict --config rc6/packaging/rpm/rpmlint.toml /srv/packages/*'
}

# makepkg refuses to run as root.
pacman_build()
{
	inside --uid 1000 --chdir /root/rc6/packaging/arch --setenv PKGDEST /srv/packages \
		makepkg --nodeps --force
	assert_no "changes to the clone" \
		inside git -C rc6 ls-files --others --exclude-standard
}

# pacman ends with status 0 after a hook that failed too late to stop it.
pacman_install()
{
	inside --tmpfs /root/rc6 sh -c 'pacman --upgrade -dd --noconfirm /srv/packages/*' 2>&1 |
		tee "$SCRATCH/log"
	assert_no "failed hooks" awk '/^error:/' "$SCRATCH/log"
}

pacman_erase()
{
	inside pacman --remove -dd --noconfirm rc6-dkms
}

builds()
{
	local tools

	mapfile -t tools < <(bash -c ". '$TOP/scripts/lib.sh'; packages system-$MANAGER")
	inside apt-get update
	# The container has only one user and one group, and some of these files belong to others.
	inside apt-get install -y fakeroot
	inside fakeroot apt-get install -y "${tools[@]}"
	mkdir -p "$ROOT/srv/packages" "$ROOT/var/lib/pacman"
	case $MANAGER in
	rpm)	sed -i 's/^ID=.*/ID=fedora/' "$ROOT/usr/lib/os-release"
		echo 'post_transaction="dracut --regenerate-all --force"' >>"$ROOT/etc/dkms/framework.conf"
		rpm_lints ;;
	pacman)	pacman_build ;;
	esac
}

installs()
{
	local checkout

	checkout=/usr/src/rc6-$(clone_version)
	inside git clone -q rc6 "$checkout"
	assert_fails "${checkout//+/.}(/.* exists in filesystem| is a checkout)" "${MANAGER}_install"
	assert_no "changes to it" inside git -C "$checkout" status --short
	rm -rf "$ROOT$checkout"

	echo 'root /dev/vda none luks,x-initrd.attach' >"$ROOT/etc/crypttab"
	"${MANAGER}_install"
	assert_initramfs_is_current "$SERIES"
	assert_says Usage inside rc6-rescue --help
	assert_says '^ok .* has rc6' as_if_booted rc6-check module
	assert_fails "use $MANAGER to upgrade or remove it" inside make -C rc6 uninstall
}

# This and pacman_orders succeed if the second version is the newer.
rpm_orders()
{
	[[ $(inside rpm --eval "%{lua: print(rpm.vercmp('$1', '$2'))}") == -1 ]]
}

pacman_orders()
{
	[[ $(inside vercmp "$1" "$2") == -1 ]]
}

upgrades()
{
	local installed edited

	installed=$(clone_version)
	echo edit >>"$ROOT/root/rc6/README.md"
	edited=$(clone_version)
	commit_a_change
	"${MANAGER}_orders" 1.1.0 "$installed"
	"${MANAGER}_orders" "$installed" "$edited"
	"${MANAGER}_orders" "$edited" "$(clone_version)"

	rm "$ROOT"/srv/packages/*
	"${MANAGER}_build"
	keeps_module "$SERIES" without_headers "$SERIES" assert_says 'keeps the module' "${MANAGER}_install"
	assert_equal "sources" "$ROOT/usr/src/rc6-$(clone_version)" "$(echo "$ROOT"/usr/src/rc6-*)"

	# The same version again is an upgrade too, in which both have the same files.
	"${MANAGER}_install"
	assert_prints "DKMS" "rc6/$(clone_version), $(release "$SERIES"), x86_64: installed" inside dkms status
	assert_module_is_the_clones "$SERIES"
	assert_no "modules kept" find "$ROOT/usr/lib/modules" -name rc6-kept
	assert_initramfs_is_current "$SERIES"
}

erases()
{
	local image

	keeps_module "$SERIES" assert_fails 'needs RC6 to boot, for: root' "${MANAGER}_erase"
	inside "$MANAGER" --query rc6-dkms

	if [[ $MANAGER == rpm ]]; then
		image=$(initramfs_module "$SERIES")
		inside env RC6_FORCE=1 rpm --erase --nodeps rc6-dkms rc6-rescue strongswan-plugin-rc6
		assert_equal "rc6.ko in the initramfs" "$image" "$(initramfs_module "$SERIES")"
		: >"$ROOT/etc/crypttab"
	else
		: >"$ROOT/etc/crypttab"
		inside pacman --remove -dd --noconfirm rc6-dkms rc6-rescue
		assert_nothing_is_left
	fi
}

# Users delete a module's entry by hand when DKMS complains of it.
erases_without_entry()
{
	rm "$ROOT"/srv/packages/{rc6-rescue,strongswan}-*
	rpm_install
	rm -r "$ROOT/var/lib/dkms/rc6"
	assert_fails 'DKMS has lost its entry for rc6' as_if_booted rc6-check module
	rpm_erase
	assert_nothing_is_left
}

start_system trixie
step "$MANAGER: the packages build" builds
step "$MANAGER: a checkout in the way is refused, and then they install" installs
step "$MANAGER: an upgrade keeps the module without headers, and replaces it with them" upgrades
step "$MANAGER: erasing is refused while root needs RC6, unless it is forced or root has moved" erases
[[ $MANAGER != rpm ]] ||
	step "rpm: a deleted DKMS entry is reported, and erasing still leaves nothing" erases_without_entry
ktap_finish
