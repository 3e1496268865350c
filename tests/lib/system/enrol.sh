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

mount -t tmpfs none /tmp
modprobe efivarfs
mount -t efivarfs none /sys/firmware/efi/efivars
[[ -e /dev/fd ]] || ln -s /proc/self/fd /dev/fd

cp -a /etc /tmp
mount --bind /tmp/etc /etc
echo 'root /dev/absent none plain,cipher=rc6-xts-plain64,initramfs' >/etc/crypttab
echo '/boot/initrd.img-*' | install -D /dev/stdin /etc/rc6/boot-images

mokutil --sb-state
/usr/share/rc6/initramfs-modules "$(uname -r)" 2>&1 | sed 's/^/hook: /'
rc6-check signature | sed 's/^/before loading: /'
rc6-check --try module signature driver || paste_remedy signature
modprobe rc6_xfrm || exit
echo 'rc6_xfrm loads'
rc6-check initramfs

# Once DKMS has made a new key, only the firmware has the certificate of the old one.
mount --bind /root/twin/mok.pub /var/lib/dkms/mok.pub
rc6-check signature | sed 's/^/new key: /'
mount --bind /usr/bin/false /usr/bin/mokutil
/usr/share/rc6/initramfs-modules "$(uname -r)" 2>&1 | sed 's/^/no mokutil: /'

# The module of the enrolled key is still loaded while its twin is checked.
mount --bind /root/twin/rc6.ko "$(modinfo -n rc6)"
{ rc6-check signature; rmmod rc6; modprobe rc6; } 2>&1 | sed 's/^/twin: /'
