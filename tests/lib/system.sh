# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A throwaway Debian system, $ROOT, whose /dev/vda is an RC6 LUKS volume.
# Packages are installed in a container, at native speed; only boots use QEMU.

. "$(dirname "${BASH_SOURCE[0]}")/install.sh"

DISK_UUID=726f6f74-0000-4000-8000-000000000006
DISK_MIB=1000
DKMS_FOLDER=updates/dkms
declare -A FIRST_SERIES=([bullseye]=5.10 [bookworm]=6.1 [trixie]=6.12)

# inside [BWRAP-OPTION]... COMMAND...: run it as the system's root, who has no power over the host.
inside()
{
	bwrap --unshare-all --share-net --unshare-user --uid 0 --gid 0 --cap-add ALL --die-with-parent \
		--bind "$ROOT" / --dev /dev --proc /proc --tmpfs /run --chdir /root \
		--ro-bind "$SCRATCH/disk/luks" /dev/vda --ro-bind-try /etc/resolv.conf /etc/resolv.conf \
		--ro-bind "$STRONGSWAN_SRC" /srv/strongswan \
		--clearenv --setenv PATH /usr/local/sbin:/usr/sbin:/usr/bin --setenv HOME /root \
		--setenv STRONGSWAN_SRC /srv/strongswan --setenv DEBIAN_FRONTEND noninteractive \
		--setenv SYSTEMD_ESP_PATH /efi --setenv DRACUT_NO_MKNOD 1 \
		--setenv FAKEROOTDONTTRYCHOWN 1 "$@"
}

# as_if_booted [BWRAP-OPTION]... COMMAND...: like inside, but "uname -r" names the system's kernel.
as_if_booted()
{
	install -D /dev/stdin "$ROOT/srv/booted/uname" <<-END
	#!/bin/sh
	if [ "\$*" = -r ]; then echo $(release "$SERIES"); else exec /usr/bin/uname "\$@"; fi
	END
	inside --setenv PATH /srv/booted:/usr/local/sbin:/usr/sbin:/usr/bin "$@"
}

# on_disk ARGUMENT...: run tests/lib/system/disk.sh in a guest that has the module.
on_disk()
{
	"$TOP/scripts/guest.sh" -k uml -o "$SCRATCH/disk" tests/lib/system/disk.sh "$@"
}

# Our source arrives as a user's would: by git clone, in /root/rc6.
make_system()
{
	local tarball

	"$TOP/scripts/host-tools.sh" guest system
	tarball=$("$TOP/scripts/vm/get-system.sh" "$1")
	mkdir "$ROOT" "$SCRATCH"/{disk,out}
	mkfifo "$SCRATCH/keyboard"
	tar -xf "$tarball" -C "$ROOT" --no-same-owner --exclude='./dev/*'
	truncate -s $((DISK_MIB + 16))M "$SCRATCH/disk/luks"
	on_disk format "$DISK_UUID"

	# With only this folder in /sys, the hooks see a kernel that has no lockdown.
	mkdir "$ROOT/sys/module"
	# The container has one user and no init, so packages must not run mandb or start daemons.
	rm -f "$ROOT/var/lib/man-db/auto-update"
	install /dev/stdin "$ROOT/usr/sbin/policy-rc.d" <<<$'#!/bin/sh\nexit 101'
	install -D -m 644 /dev/stdin "$ROOT/etc/initramfs-tools/conf.d/test" <<<$'COMPRESSLEVEL=1\nRESUME=none'
	[[ $1 != trixie ]] ||
		printf '%s\n' hostonly=no 'compress="zstd -1"' do_strip=no >"$ROOT/etc/dracut.conf.d/test.conf"

	"$TOP/scripts/copy-checkout.sh" "$ROOT/srv/rc6"
	inside sh -ec 'cd /srv/rc6; git init -q; git add .
		git -c user.name=test -c user.email=test@localhost commit -qm test
		git clone -q file:///srv/rc6 /root/rc6'
}

# start_system SUITE: this sets $SERIES to that of its kernel.
start_system()
{
	ktap_start
	ROOT=$SCRATCH/root
	SERIES=${FIRST_SERIES[$1]}
	STRONGSWAN_SRC=$("$TOP/scripts/vm/get-charon.sh" source bookworm)
	step "a Debian system clones the project" make_system "$1"
}

# Like run_test, but a failure ends the script, because the later tests build on this one.
step()
{
	run_test "$@"
	((ktap_failures == 0)) || ktap_finish
}

# release SERIES: the name of that installed kernel.
release()
{
	basename "$ROOT/usr/lib/modules/$1".*
}

clone_version()
{
	inside rc6/scripts/version.sh
}

# Commit one more line of the module's source. "modinfo -F changes" counts these commits.
commit_a_change()
{
	local main=$ROOT/root/rc6/glue/rc6_main.c commits

	commits=$(inside git -C rc6 rev-list --count HEAD)
	sed -i '/^MODULE_INFO(changes,/d' "$main"
	echo "MODULE_INFO(changes, \"$commits\");" >>"$main"
	inside git -C rc6 -c user.name=test -c user.email=test@localhost commit -qam change
}

# assert_module_is_the_clones SERIES: it has the clone's version, and its last change.
assert_module_is_the_clones()
{
	local modinfo=(inside modinfo -k "$(release "$1")" rc6 -F)

	assert_prints "the version" "$(clone_version)" "${modinfo[@]}" version
	assert_prints "changes" "$(inside git -C rc6 rev-list --count HEAD^)" "${modinfo[@]}" changes
}

# initramfs_module SERIES: the checksum of rc6.ko in that initramfs, or nothing.
initramfs_module()
{
	inside --tmpfs /mnt --chdir /mnt sh -ec "image=/boot/initrd.img-$(release "$1")
		unmkinitramfs \$image . 2>/dev/null || lsinitrd --unpack \$image
		find /mnt -name 'rc6.ko*' -exec xz -dcf {} + | cksum | grep -v ' 0\$' || true"
}

# installed_module SERIES: the checksum of the rc6.ko that modprobe would load.
installed_module()
{
	inside sh -ec "file=\$(modinfo -k $(release "$1") -n rc6); xz -dcf \$file >/run/ko; cksum </run/ko"
}

assert_initramfs_is_current()
{
	assert_says "/$DKMS_FOLDER/rc6.ko" inside modinfo -k "$(release "$1")" -n rc6
	assert_equal "rc6.ko in the initramfs of $1" "$(installed_module "$1")" "$(initramfs_module "$1")"
}

# keeps_module SERIES COMMAND...: that kernel has the same rc6.ko afterwards.
keeps_module()
{
	local before

	before=$(installed_module "$1")
	"${@:2}"
	assert_prints "the module of $1" "$before" installed_module "$1"
	assert_prints "rc6.ko in the initramfs of $1" "$before" initramfs_module "$1"
}

# without_headers SERIES COMMAND...
without_headers()
{
	local link

	link=$ROOT/usr/lib/modules/$(release "$1")/build
	mv "$link" "$link.away"
	"${@:2}"
	mv "$link.away" "$link"
}

# The names that are let through belong to others: rc6.d is a run level, and ir/rc6 a remote control.
assert_nothing_is_left()
{
	assert_no "dkms status" inside dkms status
	assert_no "files left" \
		find "$ROOT"/{etc,usr,var/lib/dkms} -name '*rc6*' ! -name '*[ac]rc6*' ! -name rc6.d \
		     ! -path '*/include/config/ir/rc6'
	assert_no "rc6.ko in the initramfs" initramfs_module "$SERIES"
}
