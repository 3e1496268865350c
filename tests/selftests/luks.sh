#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The kinds of volume that cryptsetup makes, with and without dm-integrity.

. "$(dirname "$0")/lib/disks.sh"

# volume_works TYPE CIPHER KEY-BITS MODE DRIVER
volume_works()
{
	local type=$1 bits=$3 mode=$4 driver=$5 key
	local options=(--type "$type" --cipher "$2" --key-size "$bits")

	new_image
	if [[ $type == plain ]]; then
		random_bytes $((bits / 8)) >"$SCRATCH/key"
		key=$(od -An -v -t x1 "$SCRATCH/key" | tr -d ' \n')
		PASSPHRASE=$SCRATCH/key
		fill_and_reopen "$driver" "${options[@]}" --offset "$DATA_OFFSET"
	else
		luks_format "${options[@]}" --sector-size 512
		key=$(volume_key)
		fill_and_reopen "$driver"
	fi
	assert_image_decrypts "$mode" "$key" 512
}

serpent_keyslots()
{
	local serpent=(--keyslot-cipher serpent-xts-plain64 --keyslot-key-size 512) action
	local new_passphrase=(with_passphrase "${FAST_PBKDF[@]}")

	new_image
	luks_format --cipher rc6-xts-plain64 "${serpent[@]}"
	assert_prints keyslots serpent-xts-plain64 keyslot_ciphers
	fill_and_reopen "xts-rc6-$backend"

	for action in luksChangeKey luksAddKey; do
		"${new_passphrase[@]}" "$action" "${serpent[@]}" "$IMAGE" "$PASSPHRASE"
	done
	assert_prints keyslots 'serpent-xts-plain64 serpent-xts-plain64' keyslot_ciphers
	for action in luksChangeKey luksAddKey; do
		"${new_passphrase[@]}" "$action" "$IMAGE" "$PASSPHRASE"
	done
	assert_prints keyslots 'aes-xts-plain64 serpent-xts-plain64 aes-xts-plain64' keyslot_ciphers
}

# Overwrite the first sector, and invert the last byte of the image that changes.
damage_first_sector()
{
	local position value

	cp "$IMAGE" "$SCRATCH/before"
	open_volume --integrity-no-journal
	dd if=/dev/zero of="$MAPPED" bs=4096 count=1 oflag=direct status=none
	close_volume
	read -r position _ value < <(cmp -l "$SCRATCH/before" "$IMAGE" | tail -n 1)
	printf '%b' "\\0$(printf %o $((8#$value ^ 255)))" |
		dd of="$IMAGE" bs=1 seek=$((position - 1)) conv=notrunc status=none
}

# integrity_works CIPHER KEY-BITS INTEGRITY DRIVER
integrity_works()
{
	local format=(luks_format --type luks2 --cipher "$1" --key-size "$2" --integrity "$3"
		      --sector-size 4096 --integrity-no-wipe)

	new_image
	# This makes room for the tags and the journal.
	truncate -s +2M "$IMAGE"
	# cryptsetup tries an AEAD through AF_ALG before it formats, but not before it opens.
	if [[ $3 == aead ]] && af_alg_is_restricted; then
		assert_fails 'Cipher rc6-.* is not available' "${format[@]}"
		format=(with_af_alg "${format[@]}")
	fi
	"${format[@]}"
	fill_and_reopen "$4"

	damage_first_sector
	open_volume
	assert_fails 'Input/output error|Invalid or incomplete multibyte' \
		dd if="$MAPPED" of=/dev/null bs=4096 count=1 iflag=direct
	dd if="$MAPPED" bs=4096 skip=1 count=1 iflag=direct status=none |
		cmp -n 4096 - "$DATA" 0 4096
}

disk_tests_start $((128 * 1024)) "$@"
backend=$(expected_backend)

for type in luks1 luks2 plain; do
	run_test "$type with rc6-xts-plain64" \
		volume_works $type rc6-xts-plain64 512 xts "xts-rc6-$backend"
	run_test "$type with rc6-cbc-essiv:sha256" \
		volume_works $type rc6-cbc-essiv:sha256 256 essiv "cbc-rc6-$backend"
done
for type in luks2 plain; do
	run_test "$type with capi:xts(rc6)-plain64" \
		volume_works $type 'capi:xts(rc6)-plain64' 256 xts "xts-rc6-$backend"
done
run_test "Serpent keyslots return to AES unless the options are repeated" serpent_keyslots

run_test "XTS with HMAC detects damage" \
	integrity_works rc6-xts-plain64 512 hmac-sha256 "xts-rc6-$backend"
run_test "CBC-ESSIV with HMAC detects damage" \
	integrity_works rc6-cbc-essiv:sha256 256 hmac-sha256 "cbc-rc6-$backend"
run_test "GCM detects damage" integrity_works rc6-gcm-random 256 aead "gcm-rc6-$(expected_gcm_backend)"
# The key ends with three bytes of salt.
run_test "CCM detects damage" integrity_works rc6-ccm-random 280 aead "ctr-rc6-$backend"
ktap_finish
