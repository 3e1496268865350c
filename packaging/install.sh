#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: install.sh install|uninstall
# With DESTDIR, only files are copied or removed and this machine is left alone.

. "$(dirname "$0")/build-lib.sh"
. "$TOP/packaging/runtime/lib.sh"

export PREFIX=${PREFIX:-/usr/local} DESTDIR=${DESTDIR:+$(realpath -m "$DESTDIR")}

part()
{
	make -s -C "$TOP/$1" "${@:2}"
}

has_strongswan()
{
	[[ -n ${STRONGSWAN_SRC:-} || -d $(part strongswan folder) ]]
}

has_any_headers()
{
	local kernel

	for kernel in $(installed_kernels); do
		! has_headers "$kernel" || return 0
	done
	return 1
}

# Name all that is missing at once. If the kernel's headers are missing, stop before apt installs
# any tool.
require_dependencies()
{
	local flavour

	if has_any_headers; then
		need_tools install
		return
	fi
	os_is 'debian|ubuntu' || need_tools install || true
	# What follows the numbers in a release, such as arm64-16k, names its meta-package.
	flavour=$(uname -r | sed -E 's/^[^-]*(-[0-9]+)?-//')
	die "no kernel here has headers to build against (Debian: apt install linux-headers-$flavour)
Fedora and RHEL call them kernel-devel, and Arch linux-headers."
}

# Print the package manager that has installed rc6-dkms, if any.
package_manager()
{
	if [[ $(dpkg-query -Wf '${db:Status-Status}' rc6-dkms 2>&1) == installed ]]; then
		echo apt
	elif rpm --query rc6-dkms &>/dev/null; then
		echo rpm
	elif pacman --query rc6-dkms &>/dev/null; then
		echo pacman
	fi
}

install_all()
{
	local programs=() program source=$DESTDIR/usr/src/rc6-$RC6_VERSION

	if [[ -e $source || -L $source ]] && ! is_our_source "$source"; then
		die "$source is where the modules' source must go, but 'make install' did not make it.
Nothing was changed. Move it to a name that DKMS does not use, such as /usr/src/rc6, and run this again."
	fi
	! wants RESCUE true || programs+=(tools/rescue)
	! wants STRONGSWAN has_strongswan || programs+=(strongswan)
	[[ -n $DESTDIR ]] || require_dependencies

	# Build before installing anything, so that a failure changes nothing. Build
	# outside the checkout, so that root does not come to own files in it.
	make_scratch
	for program in "${programs[@]}"; do
		say "Building $program"
		part "$program" O="$scratch/$program"
	done

	say "Installing${DESTDIR:+ into $DESTDIR}"
	for program in "${programs[@]}"; do
		part "$program" O="$scratch/$program" install
	done
	remove_source "$source"
	part packaging install
	! have mkinitcpio || part packaging install-mkinitcpio
	[[ -z $DESTDIR ]] || return 0

	"$PREFIX/share/rc6/dkms-setup" add "$RC6_VERSION"
	! wants STRONGSWAN has_strongswan || say "For IPsec, run 'modprobe rc6_xfrm' and restart strongSwan"
	say "Installed; 'rc6-check --try' says what works"
}

uninstall_all()
{
	local program source

	[[ -n $DESTDIR ]] || "$TOP/packaging/runtime/dkms-setup" remove
	for source in "$DESTDIR"/usr/src/rc6-*; do
		remove_source "$source"
	done
	for program in packaging tools/rescue strongswan; do
		part "$program" uninstall
	done
}

[[ $PREFIX =~ ^/[[:alnum:]/._+-]*$ ]] || die "PREFIX must be a plain absolute path, not '$PREFIX'"
if [[ -z $DESTDIR ]]; then
	((EUID == 0)) || die "this needs root: sudo make ${1:-}"
	manager=$(package_manager)
	[[ -z $manager ]] || die "the package rc6-dkms is installed here; use $manager to upgrade or remove it"
fi

case ${1:-} in
install)	install_all ;;
uninstall)	uninstall_all ;;
*)		die "usage: install.sh install|uninstall" ;;
esac
