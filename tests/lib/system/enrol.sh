#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The machine of secure_boot.sh runs this at each boot, on its console. It runs in a chroot that has
# no securityfs, as a repair from a live system does.

export PATH=/usr/sbin:/usr/bin
# The initramfs has told modprobe to be quiet.
unset MODPROBE_OPTIONS
# shellcheck source=tests/lib/install.sh
. /srv/rc6/tests/lib/install.sh
# shellcheck source=packaging/runtime/lib.sh
. /usr/share/rc6/lib.sh

hook()
{
	/usr/share/rc6/initramfs-modules "$(uname -r)" 2>&1
}

mount -t tmpfs none /tmp
modprobe efivarfs
mount -t efivarfs none /sys/firmware/efi/efivars
[[ -e /dev/fd ]] || ln -s /proc/self/fd /dev/fd

cp -a /etc /tmp
mount --bind /tmp/etc /etc
echo 'root /dev/absent none plain,cipher=rc6-xts-plain64,initramfs' >/etc/crypttab
echo '/boot/initrd.img-*' | install -D /dev/stdin /etc/rc6/boot-images

mokutil --sb-state
hook | sed 's/^/hook: /'
rc6-check signature | sed 's/^/before loading: /'
rc6-check --try module signature driver || paste_remedy signature
modprobe rc6_xfrm || exit
echo 'rc6_xfrm loads'
rc6-check initramfs
mount --bind /usr/bin/false /usr/bin/keyctl
hook | sed 's/^/no keyctl: /'
umount /usr/bin/keyctl

# Debian's kernel also takes a key from the firmware's db. It is in the keyring where Fedora's puts
# an enrolled key. The options are those of Ubuntu's kernel, and of two without anyone's patches.
echo 'mok_certificate="/tmp/$kernelver.pub"' >/etc/dkms/framework.conf.d/own.conf
tee /tmp/{9.9,"$(uname -r)"}.pub </root/db/mok.pub >/dev/null
mount -t tmpfs none /boot
for option in LOCK_DOWN_IN_SECURE_BOOT INTEGRITY_MACHINE_KEYRING MODULE_SIG; do
	echo "CONFIG_$option=y" >/boot/config-9.9
	echo "$option: $(signature_state 9.9 "$(modinfo -n rc6)") $(signature_state 9.9 /root/db/rc6.ko)"
done
mount --bind /root/db/rc6.ko "$(modinfo -n rc6)"
{ rc6-check signature; rmmod rc6 && modprobe rc6 && echo loads; } 2>&1 | sed 's/^/db: /'
umount /boot "$(modinfo -n rc6)"
rm /etc/dkms/framework.conf.d/own.conf

# Once DKMS has made a new key, only the firmware has the certificate of the old one.
mount --bind /root/twin/mok.pub /var/lib/dkms/mok.pub
rc6-check signature | sed 's/^/new key: /'
mount --bind /usr/bin/false /usr/bin/mokutil
hook | sed 's/^/no mokutil: /'

# A module with a trusted key is still loaded while the twin is checked, as if on Ubuntu.
mount -t tmpfs none /var/lib
install -D /root/twin/mok.pub /var/lib/shim-signed/mok/MOK.der
rm /etc/os-release
printf '%s\n' ID=linuxmint 'ID_LIKE="ubuntu debian"' >/etc/os-release
mount --bind /root/twin/rc6.ko "$(modinfo -n rc6)"
{ rc6-check signature; rmmod rc6; modprobe rc6; } 2>&1 | sed 's/^/twin: /'

# Root can give the kernel any key, but not for modules.
keyctl padd asymmetric '' @u </root/twin/mok.pub
{ rc6-check signature; hook; modprobe rc6; } 2>&1 | sed 's/^/listed: /'
