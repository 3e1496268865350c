#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make install" from a clone, on a system whose RC6 volume is not its root.

. "$(dirname "$0")/../lib/system.sh"

# on_arch COMMAND...: until it ends, the system calls itself Arch Linux, though it has apt-get.
on_arch()
{
	echo ID=arch >"$SCRATCH/os-release"
	inside --ro-bind "$SCRATCH/os-release" /usr/lib/os-release "$@"
}

# The files are renamed, because "command -v" still finds a program that cannot be run.
off_debian()
{
	local file

	for file in usr/bin/jq usr/include/{json-c,libdevmapper.h}; do
		mv "$ROOT/$file"{,.away}
		defer mv "$ROOT/$file"{.away,}
	done
	without_headers 6.1 assert_fails 'no kernel here has headers' \
		on_arch bash -o pipefail -c 'make -C rc6 install 2>&1 | tee log'
	assert_prints "what is missing" 'jq libdevmapper.h json-c/json.h' \
		awk '/^  the / { printf "%s%s", gap, $3; gap = " " }' "$ROOT/root/log"
	assert_nothing_is_left
}

full_boot()
{
	local size

	cp "$ROOT"/boot/initrd.img-* "$SCRATCH/without-rc6"
	echo 'root /dev/vda none luks,initramfs' >"$ROOT/etc/crypttab"
	size=$(($(du -sb "$ROOT/boot" | cut -f 1) + 2 * 1024 * 1024))
	inside --size "$size" --tmpfs /boot --ro-bind "$ROOT/boot" /mnt \
		--ro-bind /dev/null /usr/bin/openssl sh -ec 'cp /mnt/* /boot
		if make -C rc6 install WITH_STRONGSWAN=no; then exit 1; fi
		diff -r /mnt /boot' 2>&1 | tee "$SCRATCH/log"
	grep 'rc6: ERROR: could not make /boot/initrd.img' "$SCRATCH/log"
	assert_no "claims of success" awk '/Installed/' "$SCRATCH/log"

	assert_fails 'lacks rc6, so it cannot unlock: root' inside rc6-check initramfs
	paste_remedy initramfs inside
	assert_says 'cannot tell what boots' as_if_booted rc6-check
}

# full_boot installed without openssl, so DKMS could not sign the modules.
signs_later()
{
	local locked=(inside --tmpfs /sys --ro-bind "$SCRATCH/lockdown" /sys/kernel/security/lockdown)
	local modules

	modules=/usr/lib/modules/$(release 6.1)
	echo 'none [integrity]' >"$SCRATCH/lockdown"
	assert_fails 'is unsigned' "${locked[@]}" rc6-check signature
	assert_fails 'ERROR: kernel .* would refuse rc6, which is unsigned' \
		"${locked[@]}" update-initramfs -u -k all
	# The host's kernel does not know the new key, so the image is not replaced either.
	assert_fails 'would refuse rc6, which is signed with a key that the kernel does not know' \
		paste_remedy signature "${locked[@]}"
	assert_says DKMS inside modinfo -k "$(release 6.1)" -F signer rc6
	assert_fails '^FAIL .* the rc6 in /boot/initrd.img-.* is unsigned' "${locked[@]}" rc6-check initramfs
	echo '/boot/*-0-rescue-*' >"$SCRATCH/list"
	assert_fails '^note .* only for emergencies, lacks an rc6 that the kernel trusts' "${locked[@]}" \
		--tmpfs /etc/rc6 --ro-bind "$SCRATCH/list" /etc/rc6/boot-images --tmpfs /boot \
		--ro-bind "$ROOT"/boot/initrd.img-* /boot/initramfs-0-rescue-1.img rc6-check initramfs
	rmdir "$ROOT/etc/rc6"
	# One of Debian's modules stands in for an rc6 that is signed with the kernel's own key.
	assert_says '^ok .* is signed by' "${locked[@]}" \
		--ro-bind "$ROOT$modules/kernel/crypto/cast6_generic.ko" "$modules/$DKMS_FOLDER/rc6.ko" rc6-check signature
}

# The first image is made by a hook that adds only the cipher.
integrity()
{
	local with_disk=(inside --ro-bind "$SCRATCH/disk/sealed" /dev/vdb)

	echo 'sealed /dev/vdb none luks,initramfs' >>"$ROOT/etc/crypttab"
	install /dev/stdin "$SCRATCH/only-rc6" <<<$'#!/bin/sh\necho rc6'
	inside --ro-bind "$SCRATCH/only-rc6" /usr/local/share/rc6/initramfs-modules update-initramfs -u -k all
	assert_fails '^FAIL .* lacks .*dm-integrity.*, so it cannot unlock: root, sealed' \
		"${with_disk[@]}" rc6-check initramfs
	paste_remedy initramfs "${with_disk[@]}"
	assert_says 'cannot tell what boots' as_if_booted "${with_disk[@]:1}" rc6-check
}

# The root's second keyslot is Serpent, of which the kernel has several modules.
blocked_need()
{
	local hook=(inside /usr/local/share/rc6/initramfs-modules "$(release 6.1)")

	defer rm "$ROOT/etc/modprobe.d/local.conf"
	echo 'blacklist serpent_avx2' >"$ROOT/etc/modprobe.d/local.conf"
	"${hook[@]}"
	echo 'blacklist xts' >"$ROOT/etc/modprobe.d/local.conf"
	assert_fails 'ERROR: xts is blacklisted' "${hook[@]}"
	assert_fails '^FAIL .* xts is blacklisted.* cannot unlock: root' inside rc6-check initramfs
	paste_remedy initramfs inside
	"${hook[@]}"
}

# Debian's strongSwan is shown in the folders that Fedora builds it for.
fedora_folders()
{
	local ipsec=$ROOT/usr/lib/ipsec
	local fedora=(inside --tmpfs /usr/lib/ipsec --tmpfs /etc/strongswan.d/charon
		--bind "$ipsec" /usr/lib64/strongswan --bind "$ROOT/etc/strongswan.d" /etc/strongswan/strongswan.d)

	defer rm -rf "$ROOT"/{usr/lib64/strongswan,etc/strongswan}
	"${fedora[@]}" --tmpfs /mnt sh -ec 'make -C rc6 install DESTDIR=/mnt WITH_RESCUE=no; cd /mnt
		ls usr/lib64/strongswan/plugins/libstrongswan-rc6.so
		cd etc/strongswan/strongswan.d; ls charon/rc6.conf rc6-vendor-id.conf'
}

installs()
{
	echo 'data /dev/vda none luks' >"$ROOT/etc/crypttab"
	inside make -C rc6 install
	assert_no "files left in the clone" inside git -C rc6 status --short --ignored
	assert_initramfs_is_current 6.1
	assert_says DKMS inside modinfo -k "$(release 6.1)" -F signer rc6_xfrm
	as_if_booted rc6-check
	# This is only a note unless rc6-check finds that the plugin is installed.
	assert_fails '^FAIL +xfrm +rc6_xfrm is not loaded' as_if_booted rc6-check xfrm
}

# The fake kernel's headers are empty, so any build that DKMS tried for it would fail.
old_kernel()
{
	local kernel=5.4.0-216-generic

	mkdir -p "$ROOT/usr/lib/modules/$kernel/build/include"
	defer rm -r "$ROOT/usr/lib/modules/$kernel"
	touch "$ROOT/usr/lib/modules/$kernel/modules.builtin"
	inside /etc/kernel/postinst.d/dkms "$kernel"
	assert_fails 'BUILD_EXCLUSIVE' inside dkms build "rc6/$(clone_version)" -k "$kernel"
	assert_fails 'rc6 needs Linux 5.10 or later' inside rc6-check module
}

other_name()
{
	local image=/boot/initramfs-linux.img

	defer rm -r "$ROOT/etc/rc6"
	install -D /dev/stdin "$ROOT/etc/rc6/boot-images" <<<'/boot/initramfs-*'
	assert_says "WARNING: $image lacks rc6" inside --tmpfs /boot --ro-bind "$SCRATCH/without-rc6" "$image" \
		/usr/local/share/rc6/refresh-initramfs "$(release 6.1)"
	cp "$ROOT"/boot/initrd.img-* "$SCRATCH/with-rc6"
	assert_says "^ok .* $image has rc6" \
		inside --tmpfs /boot --ro-bind "$SCRATCH/with-rc6" "$image" rc6-check initramfs
}

# Users delete a module's entry by hand when DKMS complains of it.
damaged_dkms()
{
	rm -r "$ROOT/var/lib/dkms/rc6"
	assert_fails 'DKMS has lost its entry for rc6' as_if_booted rc6-check module
	paste_remedy module as_if_booted
	as_if_booted rc6-check module
}

# The clone is hidden, to show that DKMS needs only the installed source.
headers_come_late()
{
	local away=(as_if_booted --tmpfs /root --tmpfs /srv/rc6)

	assert_says 'rc6: WARNING: kernel 6.12.* has no rc6 module' \
		"${away[@]}" apt-get install -y linux-image-6.12-amd64
	assert_no "rc6.ko in the initramfs" initramfs_module 6.12
	paste_remedy module "${away[@]}" <<<y
	assert_initramfs_is_current 6.12
}

failed_build_keeps_the_module()
{
	echo '#error on purpose' >>"$ROOT/root/rc6/glue/rc6_main.c"
	keeps_module 6.1 assert_fails 'Bad return status for module build' \
		inside make -C rc6 install WITH_STRONGSWAN=no
	inside git -C rc6 checkout glue/rc6_main.c
}

upgrades()
{
	commit_a_change
	inside sh -ec 'git clone -q rc6 /usr/src/rc6-0.9; cd /usr/src/rc6-0.9
		sed -i "/^PACKAGE_VERSION=/ s/=.*/=0.9/" dkms.conf; dkms add rc6/0.9'
	keeps_module 6.12 without_headers 6.12 on_arch env -u HOME make -C rc6 install
	# The older source that we installed has gone, but not the one that the user cloned.
	mv "$ROOT/usr/src/rc6-0.9/.git" "$SCRATCH"
	rm -r "$ROOT/usr/src/rc6-0.9"
	assert_module_is_the_clones 6.1
	keeps_module 6.12 inside dkms build "rc6/$(clone_version)" -k "$(release 6.12)"
	inside /etc/kernel/header_postinst.d/dkms "$(release 6.12)"
	assert_module_is_the_clones 6.12
	assert_no "modules kept" find "$ROOT/usr/lib/modules" -name rc6-kept
	assert_equal "sources" "$ROOT/usr/src/rc6-$(clone_version)" "$(echo "$ROOT"/usr/src/rc6-*)"
	assert_initramfs_is_current 6.1
	assert_initramfs_is_current 6.12
}

uninstalls()
{
	assert_fails 'in /etc/crypttab use RC6: data' inside make -C rc6 uninstall
	assert_initramfs_is_current 6.1
	rm -r "$ROOT/usr/src/rc6-$(clone_version)"
	assert_fails 'DKMS has lost the source of rc6 ' as_if_booted rc6-check module
	inside make -C rc6 uninstall RC6_FORCE=1
	assert_nothing_is_left
}

start_system bookworm
run_test "off Debian, make install names all that is missing and changes nothing" off_debian
step "with /boot full, make install fails and leaves the initramfs" full_boot
run_test "an unsigned module is kept out of the image, and the remedy signs it" signs_later
run_test "an image without dm-integrity fails for a volume that has it, and the remedy works" integrity
run_test "a blacklisted module that the root needs stops the hook, and the remedy works" blocked_need
step "make install builds for a kernel that is not running" installs
run_test "make install knows Fedora's folders for strongSwan" fedora_folders
run_test "DKMS skips Linux 5.4, and rc6-check says why" old_kernel
run_test "an initramfs with another name is found, once it is listed" other_name
step "rc6-check sees what is wrong with DKMS, and its remedy works" damaged_dkms
step "a kernel without headers is warned of, and mended when they come" headers_come_late
step "a failed build leaves the installed module" failed_build_keeps_the_module
step "off Debian, make install replaces an older version for each kernel, once it has headers" upgrades
step "make uninstall stops for a volume; forced, it leaves nothing, even without the source" uninstalls
ktap_finish
