#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The machine of secure_boot.sh runs this at each boot, on its console.

export PATH=/usr/sbin:/usr/bin
# The initramfs has told modprobe to be quiet.
unset MODPROBE_OPTIONS
# shellcheck source=tests/lib/install.sh
. /srv/rc6/tests/lib/install.sh

mount -t tmpfs none /tmp
mount -t securityfs none /sys/kernel/security
modprobe efivarfs
mount -t efivarfs none /sys/firmware/efi/efivars
[[ -e /dev/fd ]] || ln -s /proc/self/fd /dev/fd

mokutil --sb-state
rc6-check signature | sed 's/^/before loading: /'
rc6-check --try module signature driver || paste_remedy signature
modprobe rc6_xfrm && echo 'rc6_xfrm loads'
