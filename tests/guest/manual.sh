#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest: the commands of docs/dm-crypt.md work as written, and what that
# page and the troubleshooting page say of cryptsetup is still so.

# shellcheck source=tests/lib/disks.sh
. "$(dirname "$0")/../lib/disks.sh"

DOCS=$HERE/../../docs

cipher_of()
{
	cryptsetup luksDump "$1" | awk '/^\tcipher:|^Cipher (name|mode):/ { print $NF }' | paste -sd-
}

commands_work()
{
	local name

	for name in X Y Z; do
		IMAGE=$SCRATCH/$name
		truncate -s 32M "$IMAGE"
		attach_image
		ln -s "$LOOP" "/dev/sd${name}1"
	done
	luks_format --type luks1 --cipher aes-xts-plain64

	# A file goes in after the first block, so that there is something to copy.
	awk -v data="$DATA" '/^```$/ && inside { inside = 0; if (!n++) print "cp", data, "/mnt/data" }
			     inside; /^```sh$/ { inside = 1 }' "$DOCS/dm-crypt.md" >"$SCRATCH/commands"
	cd "$SCRATCH" || exit
	bash -ex commands < <(yes rc6)

	assert_equal sdX1 rc6-xts-plain64 "$(cipher_of /dev/sdX1)"
	assert_equal sdY1 aes-xts-plain64 "$(cipher_of /dev/sdY1)"
	assert_equal sdZ1 rc6-xts-plain64 "$(cipher_of /dev/sdZ1)"
	IMAGE=/dev/sdY1
	open_volume
	mount -o ro "$MAPPED" /mnt/new
	defer umount /mnt/new
	cmp "$DATA" /mnt/new/data
}

pitfalls_are_as_described()
{
	new_image
	luks_format --cipher rc6
	assert_equal "a bare rc6" rc6-cbc-plain "$(cipher_of "$IMAGE")"
	luks_format --cipher rc6-xts-plain64
	cryptsetup luksDump "$IMAGE" | grep -E 'Cipher: +aes-xts-plain64'
	with_passphrase luksChangeKey "${FAST_PBKDF[@]}" "$IMAGE" "$PASSPHRASE"
	assert_fails '' luks_format --cipher rc6-xts-plain64 --keyslot-cipher rc6-xts-plain64 \
		--keyslot-key-size 512
}

# says MESSAGE COMMAND...: it fails with a message that the troubleshooting page has.
says()
{
	grep -qF -- "$1" "$DOCS/troubleshooting.md" || fail "undocumented: $1"
	assert_fails "$@"
}

messages_are_as_described()
{
	new_image
	says 'Key size in XTS mode must be 256 or 512 bits' \
		luks_format --cipher rc6-xts-plain64 --key-size 128
	luks_format --cipher rc6-xts-plain64

	unload_rc6
	mkdir -p /run/modprobe.d
	echo 'install rc6 /bin/false' >/run/modprobe.d/rc6.conf
	defer rm /run/modprobe.d/rc6.conf
	says 'failed: No such file or directory' open_volume
	says 'crypt: Error allocating crypto tfm' bash -c '! dmesg'
	says 'is not available' cryptsetup benchmark --cipher rc6-xts-plain64 --key-size 512
	says 'Check that kernel supports rc6-xts-plain64 cipher' luks_format --cipher rc6-xts-plain64
}

disk_tests_start 8192 "$@"
run_test "the commands work as written" commands_work
run_test "the pitfalls are as described" pitfalls_are_as_described
run_test "the messages are as described" messages_are_as_described
ktap_finish
