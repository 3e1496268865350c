#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: bochs.sh DIR CPU MIB OUT
# For guest.sh: boot DIR/cd.iso in Bochs, print its first serial port, and unpack
# what comes through the second into OUT.

. "$(dirname "$0")/lib.sh"

cpu=$2 memory=$3 out=$4
cd "$1"

# Debian 13's Bochs looks for its video BIOS under a name that the package lacks.
cat >bochsrc <<END
cpu: model=$cpu, ips=200000000, ignore_bad_msrs=1, reset_on_triple_fault=0
memory: guest=$memory, host=$memory
vgaromimage: file=/usr/share/vgabios/vgabios.bin
clock: sync=none, time0=utc
ata0-master: type=cdrom, path=cd.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console
com2: enabled=1, mode=file, dev=out.tar
display_library: term
sound: driver=dummy
panic: action=fatal
log: bochs.log
END
# Debian's Bochs starts in its debugger, and its only display without X needs a terminal.
printf '%s\n' continue quit >debugger
: >console
TERM=vt100 script -qc 'exec bochs -q -f bochsrc -rc debugger' /dev/null >screen &
trap 'kill $! 2>/dev/null' EXIT
tail -n +1 -s 0.2 --pid $! -f console
trap - EXIT

[[ -s console ]] || tail -n 20 bochs.log screen >&2
[[ ! -s out.tar ]] || tar -xf out.tar -C "$out" --no-same-owner
