#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make demo", inside the guest. Any step that goes wrong ends it.

set -eu -o pipefail
. scripts/rig/scratch.sh
. scripts/rig/ipsec.sh
. tools/check/proc-crypto.sh

show()
{
	echo "   \$ $*"
	"$@" | sed 's/^/     /'
}

# show_driver ALGORITHM: the driver that serves the algorithm now, which must be ours.
show_driver()
{
	local driver

	driver=$(crypto_drivers | awk -v name="$1" '$1 == name && $4 > 0 { print $2 }')
	[[ $driver == *-rc6-* ]] || fail "$1 is served by '$driver'"
	echo "   Served by $driver"
}

demo_volume()
{
	local before after

	echo "1. A LUKS2 volume on Debian's kernel $(uname -r); rc6.ko loads by itself"
	truncate -s 24M disk.img
	head -c 32 /dev/urandom >key
	# A random key needs no stretching, which is slow under emulation.
	show cryptsetup luksFormat -q --type luks2 --cipher rc6-xts-plain64 --key-size 512 \
		--pbkdf pbkdf2 --pbkdf-force-iterations 1000 disk.img key
	show cryptsetup open --key-file key disk.img demo
	before=$(head -c 8M /dev/urandom | tee /dev/mapper/demo | sha256sum)
	echo "   Filled with 8 MiB:  SHA-256 ${before%% *}"
	show cryptsetup close demo
	show cryptsetup open --key-file key disk.img demo
	after=$(sha256sum </dev/mapper/demo)
	echo "   Read back:          SHA-256 ${after%% *}"
	[[ $before == "$after" ]] || fail "the volume did not give back what was written"
	show_driver 'xts(rc6)'
	show cryptsetup close demo
}

demo_tunnel()
{
	local size

	echo "2. An IKEv2 tunnel between two namespaces, with Debian's strongSwan"
	echo "   Negotiating esp_proposals = rc6_256gcm16"
	ipsec_tunnel rc6_256gcm16 >setup.log
	for size in 40 64 128 342 560 1024 1400; do
		# ping's size leaves out the 28 bytes of IP and ICMP headers.
		on left ping -q -c 3 -i 0.05 -w 20 -s $((size - 28)) -I 10.1.0.1 10.2.0.1 |
			sed -n "s/\(.* received\).*/   $(printf %4d $size) bytes: \1/p"
	done
	echo '   $ swanctl --list-sas'
	swan left --list-sas | grep -E 'ESP:|packets' | sed 's/^/   /'
	show_driver 'seqiv(rfc4106(gcm(rc6)))'
}

start_with_scratch
cd "$SCRATCH"
echo
demo_volume
echo
demo_tunnel
