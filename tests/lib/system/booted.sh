#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# systemd runs this once a system of system-boot.sh has booted. It writes a report for the host.

mkdir -p /out
mount -t 9p -o trans=virtio out /out
exec >/out/report 2>&1

. "$(dirname "$0")/../drivers.sh"

echo "kernel: $(uname -r)"
echo "root: $(dmsetup table "$(findmnt -no SOURCE /)" | cut -d' ' -f4)"
echo "driver: $(drivers_in_use 'xts(rc6)')"
echo "version: $(cat /sys/module/rc6/version)"
[[ ! -f /out/more ]] || bash -ex /out/more
echo "more: $?"
rc6-check
echo "rc6-check: $?"
sync
