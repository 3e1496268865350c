#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rc6-rescue on volumes that dm-crypt wrote. This removes the rc6 module for
# good once they are written, so it is for a throwaway guest only.

# shellcheck source=tests/lib/ktap.sh
. "$(dirname "$0")/../lib/ktap.sh"
. "$(dirname "$0")/../lib/drivers.sh"

PASSPHRASE='correct horse'
QUICK_KEYSLOT=(--batch-mode --key-file pass --pbkdf pbkdf2 --pbkdf-force-iterations 1000)
# Not a whole number of rc6-rescue's buffers.
DATA_SIZE=$((2 * 1024 * 1024 + 3 * 4096))
HEADER_SIZE=$((1024 * 1024))
SMALL_LUKS2=(--type luks2 --luks2-keyslots-size $((HEADER_SIZE - 32768)))

# format NAME OPTION...
format()
{
	local name=$1

	shift
	touch "$name"
	random_bytes 128 >seeded.key
	cryptsetup luksFormat "${QUICK_KEYSLOT[@]}" --volume-key-file seeded.key \
		-c rc6-xts-plain64 "$@" "$name"
}

# write NAME OFFSET OPTION...: a volume with "data" in it, and its key both ways.
write()
{
	local name=$1 offset=$2 header=$1 header_option=()

	shift 2
	if [[ $name == detached* ]]; then
		header=$name.header
		header_option=(--header "$header")
		truncate -s "$HEADER_SIZE" "$header"
	fi
	truncate -s $((offset + DATA_SIZE)) "$name"
	format "$name" "${header_option[@]}" "$@"
	cryptsetup open --key-file pass "${header_option[@]}" "$name" rescue-test
	assert_equal driver "xts-rc6-$(expected_backend)" "$(drivers_in_use 'xts(rc6)')"
	dd if=data of=/dev/mapper/rescue-test bs=64k conv=fsync
	cryptsetup close rescue-test
	cryptsetup luksDump -q -d pass --dump-volume-key "$header" >"$name.dump"
	cryptsetup luksDump -q -d pass --dump-volume-key --volume-key-file "$name.key" "$header"
}

write_volumes()
{
	printf %s "$PASSPHRASE" >pass
	random_bytes "$DATA_SIZE" >data
	write luks2 "$HEADER_SIZE" "${SMALL_LUKS2[@]}" --sector-size 512
	write large-sectors "$HEADER_SIZE" "${SMALL_LUKS2[@]}" --sector-size 4096
	write short-key "$HEADER_SIZE" "${SMALL_LUKS2[@]}" --sector-size 2048 --key-size 256
	write long-key "$HEADER_SIZE" "${SMALL_LUKS2[@]}" --key-size 1024 \
		--keyslot-cipher aes-xts-plain64 --keyslot-key-size 512
	write offset $((6152 * 512)) --type luks2 --offset 6152 --sector-size 4096
	write detached 0 "${SMALL_LUKS2[@]}" --sector-size 4096
	write detached-offset $((4104 * 512)) "${SMALL_LUKS2[@]}" --offset 4104
	write capi "$HEADER_SIZE" "${SMALL_LUKS2[@]}" -c 'capi:xts(rc6)-plain64' --key-size 512
	write luks1 $((4096 * 512)) --type luks1
	write detached-luks1 0 --type luks1 --key-size 384
}

write_other_volumes()
{
	truncate -s 4M aes essiv
	truncate -s 24M integrity reencrypting
	truncate -s 257M big
	format aes "${SMALL_LUKS2[@]}" -c aes-xts-plain64
	format essiv "${SMALL_LUKS2[@]}" -c rc6-cbc-essiv:sha256
	format integrity --integrity hmac-sha256 --integrity-no-wipe
	format big "${SMALL_LUKS2[@]}"

	format reencrypting
	cryptsetup luksHeaderBackup --header-backup-file reencrypting.backup reencrypting
	cryptsetup reencrypt "${QUICK_KEYSLOT[@]}" -c aes-xts-plain64 --init-only reencrypting

	cp luks2 argon2
	echo -n second | cryptsetup luksAddKey -d pass --pbkdf argon2id --pbkdf-memory 1024 \
		--pbkdf-force-iterations 4 argon2 -
	cp luks2 erased
	cryptsetup erase -q erased
}

# cryptsetup is killed once it has marked the header as unusable.
interrupt_luks1_reencryption()
{
	local pid

	truncate -s 200M reencrypting1
	format reencrypting1 --type luks1
	cryptsetup reencrypt "${QUICK_KEYSLOT[@]}" -c aes-xts-plain64 reencrypting1 &
	pid=$!
	while cmp -s -n 6 luks1 reencrypting1; do
		kill -0 "$pid"
		sleep 0.01
	done
	kill -KILL "$pid"
	wait "$pid" || true
}

remove_module()
{
	dmsetup remove_all
	modprobe -r rc6
	find "/lib/modules/$(uname -r)/" -name rc6.ko -delete
	assert_fails 'reload ioctl .* No such file' cryptsetup open --key-file pass luks2 rescue-test
	assert_no "RC6 drivers" rc6_drivers
}

# rescues ARGUMENT...: the output must equal what was written.
rescues()
{
	rm -f out
	rc6-rescue "$@" out
	cmp data out
	rm out
}

# refuses STATUS PATTERN ARGUMENT...: and it must leave no output.
refuses()
{
	local expected=$1 pattern=$2 status=0

	shift 2
	rm -f out
	rc6-rescue "$@" out 2>errors || status=$?
	cat errors
	assert_equal "exit status" "$expected" "$status"
	grep -qE -- "$pattern" errors
	[[ ! -e out ]]
}

with_every_secret()
{
	local name=$1 header_option=()

	[[ $name != detached* ]] || header_option=(--header "$name.header")
	[[ $name == *luks1 ]] || rescues "${header_option[@]}" --key-file pass "$name"
	rescues "${header_option[@]}" --volume-key-file "$name.key" "$name"
	rescues "${header_option[@]}" --volume-key-file "$name.dump" "$name"
}

passphrase_forms()
{
	printf '%s\nnext line\n' "$PASSPHRASE" | rescues luks2
	rescues --key-file - luks2 <pass
	printf '%s\r\n' "$PASSPHRASE" >edited
	rescues --key-file edited luks2
	echo second | rescues argon2
}

passphrase_on_terminal()
{
	local line

	mkdir -p /dev/pts
	mount -t devpts devpts /dev/pts
	defer umount /dev/pts
	: >screen
	# shellcheck disable=SC2094
	for line in "Passphrase:typo" "again:$PASSPHRASE"; do
		timeout 60 sh -c "until grep -q ${line%:*}: screen; do sleep 0.1; done"
		echo "${line#*:}"
	done | script -qec 'rc6-rescue luks2 out' /dev/null >screen
	cmp data out
	assert_no "lines that show what was typed" awk "/typo|$PASSPHRASE/" screen
}

hex_lines()
{
	sed -n '/^MK dump:/,$ { s/^MK dump://; p }' luks2.dump
}

pasted_keys()
{
	local edit

	for edit in '' 's/.*/\U&/' 's/$/\r/' 's/\s//g' 's/\t/    /g' 's/ /\xc2\xa0/g' \
		    's/ \(\w\)/:\1/g' '1s/^/\xef\xbb\xbf/' G '1i # The key of disk 1' \
		    '1s/^/mk DUMP: /' '4a root@host:~#' '2s/.*/\x1b[1;31m&\x1b[0m/'; do
		echo "with sed '$edit'"
		hex_lines | sed "$edit" | rescues --volume-key-file - luks2
	done
	hex_lines | tr -d '[:space:]' | rescues --volume-key-file - luks2
	tr '\n' '\r' <luks2.dump | rescues --volume-key-file - luks2
	tr '\n' ' ' <luks2.dump | rescues --volume-key-file - luks2
	iconv -t UTF-16 luks2.dump | rescues --master-key-file - luks2
}

wrong_secrets()
{
	echo wrong | refuses 2 'wrong passphrase' luks2
	echo "$PASSPHRASE " | refuses 2 'ends in a blank' luks2
	echo | refuses 2 'is empty' luks2
	refuses 2 'wrong key: .* does not hold' --volume-key-file luks1.key luks2
	refuses 2 'wrong key: .* does not hold' --volume-key-file luks2.dump luks1
	refuses 2 'wrong key: .* does not hold' --volume-key-file luks1.key erased
}

mistyped_keys()
{
	hex_lines | sed 4d | refuses 2 '96 hex digits; expected 64 or 128' --volume-key-file - luks2
	hex_lines | sed '4s/$/0/' | refuses 2 '129 hex digits' --volume-key-file - luks2
	hex_lines | sed '3s/\w/O/' | refuses 2 "line 3 .* 'o' is no hex" --volume-key-file - luks2
	seq 1000 | refuses 2 '2893 hex digits' --volume-key-file - luks2
	head -c 63 luks2.key | refuses 2 '63 bytes' --volume-key-file - luks2
	: >empty
	refuses 2 '0 bytes' --volume-key-file empty luks2
}

no_usable_keyslot()
{
	refuses 1 'LUKS1 keyslots need the rc6 module' -d pass luks1
	refuses 1 'has no keyslots' -d pass erased
	rescues --volume-key-file luks2.dump erased
	rescues --volume-key-file luks2.key erased
}

other_ciphers()
{
	refuses 1 'uses aes-xts-plain64' -d pass aes
	refuses 1 'uses rc6-cbc-essiv:sha256' -d pass essiv
	refuses 1 'uses dm-integrity' -d pass integrity
}

mid_reencryption()
{
	refuses 1 mid-reencryption -d pass reencrypting
	refuses 1 mid-reencryption -d pass --header reencrypting.backup reencrypting
	refuses 1 mid-reencryption --volume-key-file luks1.key reencrypting1
}

bad_arguments()
{
	refuses 1 'expected SOURCE and OUTPUT'
	refuses 1 'not both' -d pass --volume-key-file luks2.key luks2
	refuses 1 'cannot open absent: No such file' -d pass absent
	refuses 1 'cannot open absent: No such file' -d pass --header absent luks2
	refuses 1 'cannot read absent: No such file' -d absent luks2
	refuses 1 'neither a file nor a block device' -d pass .
	refuses 1 'no valid LUKS header; .*--header' -d pass detached
	refuses 1 'header with no data' -d pass detached.header
	refuses 1 'header with no data' -d pass reencrypting.backup
	refuses 1 'no sector at the data offset' -d pass --header reencrypting.backup luks2
	grep -q 'another UUID' errors
}

never_overwrites()
{
	local name

	echo precious >existing
	ln -s nowhere dangling
	for name in existing dangling luks2; do
		assert_fails 'will not be overwritten' rc6-rescue -d pass luks2 "$name"
	done
	# This one appears only after the first check, while the key is being read.
	mkfifo slow
	{ echo precious >late && cat pass; } >slow &
	assert_fails 'cannot create late: File exists' rc6-rescue -d slow luks2 late
	assert_equal contents $'precious\nprecious' "$(cat existing late)"
	[[ ! -e nowhere ]]
}

# libcryptsetup repairs such a header whenever it may.
damaged_header()
{
	cp luks2 damaged
	dd if=/dev/zero of=damaged bs=4096 count=1 conv=notrunc
	cp damaged before
	rescues -d pass damaged
	cmp before damaged

	dd if=/dev/zero of=damaged bs="$HEADER_SIZE" count=1 conv=notrunc
	head -c "$HEADER_SIZE" luks2 >backup
	rescues -d pass --header backup damaged
}

read_only_device()
{
	local device

	device=$(losetup --find --show --read-only large-sectors)
	defer losetup -d "$device"
	rescues -d pass "$device"
}

unprivileged()
{
	chmod a+x .
	mkdir -m 777 public
	setpriv --reuid nobody --regid nogroup --clear-groups rc6-rescue -d pass luks2 public/out
	cmp data public/out
	assert_equal mode 600 "$(stat -c %a public/out)"
}

truncated_image()
{
	head -c -100 large-sectors >truncated
	rm -f out
	rc6-rescue -d pass truncated out 2>errors
	grep 'last 3996 bytes' errors
	head -c -4096 data | cmp - out
}

full_disk()
{
	mkdir small
	mount -t tmpfs -o size=1M tmpfs small
	defer umount small
	assert_fails 'no room for' rc6-rescue -d pass luks2 small/out
	[[ ! -e small/out ]]
}

read_error()
{
	local device good=$((2 * HEADER_SIZE / 512))

	device=$(losetup --find --show luks2)
	defer losetup -d "$device"
	printf '0 %d linear %s 0\n%d 2048 error\n' "$good" "$device" "$good" | dmsetup create failing
	defer dmsetup remove failing
	rm -f out
	assert_fails 'out is incomplete: it has 1048576 of 2097152 bytes' \
		rc6-rescue -d pass /dev/mapper/failing out
	head -c 1048576 data | cmp - out
	assert_equal "KiB in use" 1024 "$(du -k out | cut -f 1)"
}

progress()
{
	rescues -d pass luks2 2>errors
	assert_equal progress $'Decrypted 0.0 of 2.0 MiB (0%)\nDecrypted 2.0 of 2.0 MiB (100%)' \
		"$(sed -n '1p; $p' errors)"
	rescues --quiet -d pass luks2 2>errors
	[[ ! -s errors ]]
}

constant_memory()
{
	defer rm -f out
	rm -f out
	prlimit --as=$((32 << 20)) rc6-rescue -d pass big out
	assert_equal size $((256 << 20)) "$(stat -c %s out)"
}

ktap_start "$@"
require_guest
cd "$SCRATCH" || exit

run_test "dm-crypt writes the volumes" write_volumes
run_test "cryptsetup makes the odd volumes" write_other_volumes
run_test "a LUKS1 re-encryption is interrupted" interrupt_luks1_reencryption
run_test "the module is gone" remove_module
for volume in luks2 large-sectors short-key long-key offset detached detached-offset capi \
	      luks1 detached-luks1; do
	run_test "rescues the volume '$volume'" with_every_secret "$volume"
done
run_test "takes a passphrase from a pipe or a file" passphrase_forms
run_test "asks on a terminal, unseen, and asks again" passphrase_on_terminal
run_test "takes hex as people paste it" pasted_keys
run_test "refuses a wrong passphrase or key" wrong_secrets
run_test "says what is amiss in a mistyped key" mistyped_keys
run_test "needs the volume key if keyslots are RC6 or erased" no_usable_keyslot
run_test "refuses other ciphers by name" other_ciphers
run_test "refuses a volume in mid-reencryption" mid_reencryption
run_test "explains bad arguments" bad_arguments
run_test "never overwrites" never_overwrites
run_test "reads past a damaged header and leaves it alone" damaged_header
run_test "reads a read-only block device" read_only_device
run_test "needs no privileges, and keeps its output private" unprivileged
run_test "rescues the whole sectors of a truncated image" truncated_image
run_test "stops at once if the output would not fit" full_disk
run_test "keeps what it had before a read error" read_error
run_test "shows progress unless quiet" progress
run_test "decrypts 256 MiB in 32 MiB of address space" constant_memory
ktap_finish
