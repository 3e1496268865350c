#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rc6-rescue with passphrases and volume keys, as people keep, type and mistype them.

. "$(dirname "$0")/../lib/rescue.sh"

HEADLESS=(--cipher rc6-xts-plain64 --offset 2048 --sector-size 4096 --volume-key-file - luks2)

write_volumes()
{
	local name zeros

	write luks2 "$HEADER_SIZE" "${SMALL_LUKS2[@]}" --sector-size 4096
	write luks1 $((4096 * 512)) --type luks1
	cp luks2 argon2
	echo -n second | cryptsetup luksAddKey -d pass --pbkdf argon2id --pbkdf-memory 65536 \
		--pbkdf-parallel 1 --pbkdf-force-iterations 4 argon2 -
	cp luks2 erased
	cryptsetup erase -q erased
	write short "$HEADER_SIZE" "${SMALL_LUKS2[@]}" --key-size 256
	# These keys end in zeros of their own.
	for zeros in 1 32; do
		{ random_bytes $((64 - zeros)) && head -c "$zeros" /dev/zero; } >"$zeros.key"
		write "zeros$zeros" "$HEADER_SIZE" "${SMALL_LUKS2[@]}" -c rc6-cbc-essiv:sha256 \
			--key-size 512 --volume-key-file "$zeros.key"
	done
	for name in short zeros1 zeros32; do
		cryptsetup erase -q "$name"
	done
}

passphrase_forms()
{
	printf '%s\nnext line\n' "$SECRET" | rescues luks2
	rescues --key-file - luks2 <pass
	printf '%s\r\n' "$SECRET" >edited
	rescues --key-file edited luks2
	echo second | rescues argon2
}

part_of_a_key_file()
{
	cat luks1.key pass luks2.key luks1.key >several
	rescues --key-file several --keyfile-offset 64 --keyfile-size ${#SECRET} luks2
	rescues -d - --keyfile-offset 64 -l ${#SECRET} luks2 < <(cat several)
	rescues --volume-key-file several --keyfile-offset $((64 + ${#SECRET})) -l 64 luks2
	refuses 1 'Cannot seek' -d several --keyfile-offset 1000 luks2
	refuses 1 'Cannot read requested amount' -d several --keyfile-size 1000 luks2
}

passphrase_on_terminal()
{
	local option

	for option in '' '--key-file /dev/stdin'; do
		at_terminal "rc6-rescue $option luks2 out" Passphrase: $'typo\n' again: "$SECRET"$'\n'
		cmp data out
		assert_no "lines that show what was typed" awk "/typo|$SECRET/" screen
	done
}

hex_lines()
{
	sed -e '/^MK dump:/,$ !d; s/^MK dump://' luks2.dump
}

# A command that follows, as the shell would, must find the echo on and nothing left to read.
key_on_terminal()
{
	local key file status ending
	# shellcheck disable=SC2016
	local after='echo "exited $?"; stty -a; read -rt 0.1 left; echo "left over: <$left>"'

	key=$(hex_lines)
	while read -r file status ending; do
		printf -v ending %b "$ending"
		at_terminal "trap : INT; rc6-rescue --volume-key-file $file luks2 out; $after" \
			Ctrl-D "$key$ending"
		grep -q "exited $status" screen
		((status)) || cmp data out
		grep -q ' echo ' screen
		grep -q 'left over: <>' screen
		assert_no "lines that show the key" awk "/${key:3:20}/" screen
	done <<-'END'
	-		0	\n\004
	/dev/tty	0	\n\004too late\n
	-		1	\003
	END
}

pasted_keys()
{
	local edit form

	for edit in '' 's/.*/\U&/' 's/$/\r/' 's/\s//g' 's/\t/    /g' 's/ /\xc2\xa0/g' \
		    's/ \(\w\)/:\1/g' '1s/^/\xef\xbb\xbf/' G '1i # The key of disk 1' \
		    '1s/^/mk DUMP: /' '4a root@host:~#' '2s/.*/\x1b[1;31m&\x1b[0m/' \
		    's/\w\w/0x&,/g' 's/\b0\(\w\)/\1/g; s/\w\+/0x&/g' 's/\s*\(\w\w\) */\\x\1/g' \
		    's/ \(\w\)/-\1/g' 's/.*/"&",/' '1s/^/\xe2\x80\x9c/; 4s/$/\xe2\x80\x9d/' \
		    's/^/> /' 's/^/part B: /' '2a (turn the page, 2 of 2)' '1s/^/dead beef /'; do
		echo "with sed '$edit'"
		hex_lines | sed "$edit" | rescues --volume-key-file - luks2
	done
	for form in %s 0x%s 'key=%s' '{"disk": "sda2", "key": "%s", "added": 2024}' \
		    'On 2024-02-03 I saved %s as a backup.' '\e[200~%s\e[201~'; do
		echo "as $form"
		# shellcheck disable=SC2059
		printf "$form" "$(hex_lines | tr -d '[:space:]')" | rescues --volume-key-file - luks2
	done
	hex_lines | cat -n | rescues --volume-key-file - luks2
	od -A x -t x1z -v luks2.key | rescues --volume-key-file - luks2
	busybox xxd luks2.key | rescues --volume-key-file - luks2
	cat luks1.dump luks2.dump <(cryptsetup luksDump luks2) | rescues --volume-key-file - luks2
	tr '\n' '\r' <luks2.dump | rescues --volume-key-file - luks2
	tr '\n' ' ' <luks2.dump | rescues --volume-key-file - luks2
	iconv -t UTF-16 luks2.dump | rescues --master-key-file - luks2
}

wrong_secrets()
{
	echo wrong | refuses 2 'wrong passphrase' luks2
	echo "$SECRET " | refuses 2 'ends in a blank' luks2
	echo | refuses 2 'is empty' luks2
	refuses 2 'wrong key: .* does not hold' --volume-key-file luks1.key luks2
	refuses 2 'wrong key: .* does not hold' --volume-key-file luks2.dump luks1
	refuses 2 'wrong key: .* does not hold' --volume-key-file luks1.key erased
}

mistyped_keys()
{
	hex_lines | sed 4d | refuses 2 '96 hex digits; expected 64 or 128' --volume-key-file - luks2
	hex_lines | sed '4s/\w/&0/' | refuses 2 '129 hex digits' --volume-key-file - luks2
	hex_lines | sed '3s/\w/O/' | refuses 2 "line 3, 'o' is no hex" --volume-key-file - luks2
	seq 1000 | refuses 2 '2893 hex digits' --volume-key-file - luks2
	cat luks1.key data | od -A n -t x1 | refuses 2 'too many to try' --volume-key-file - luks2
	head -c 63 luks2.key | refuses 2 '63 bytes' --volume-key-file - luks2
	: >empty
	refuses 2 '0 bytes' --volume-key-file empty luks2
}

names_what_an_editor_added()
{
	printf '\xef\xbb\xbf%s\r\n' "$SECRET" | refuses 2 'a byte-order mark' -d - luks2
	iconv -t UTF-16 pass | refuses 2 'UTF-16' -d - luks2
	echo | cat luks2.key - >edited
	refuses 2 'newline after 64 bytes; add --keyfile-size 64' --volume-key-file edited luks2
	rescues --volume-key-file edited --keyfile-size 64 luks2
	printf '\r\n' | cat luks2.key - >edited
	refuses 2 'newline after 64 bytes' --volume-key-file edited erased
	refuses 2 'newline after 64 bytes' "${HEADLESS[@]}" <edited
}

two_lines()
{
	hex_lines | tr -d '[:space:]' | fold -w 64
}

# Each of these typos leaves a shorter key of a usual size.
typos_without_a_header()
{
	local line typo

	for line in 1 2; do
		for typo in O l '?' '' '\xd0\x9e'; do
			two_lines | sed "${line}s/./$typo/9" | refuses 2 "line $line" "${HEADLESS[@]}"
		done
	done
	hex_lines | sed '1s/\w\w/Ob/' | refuses 2 "line 1, 'o'" "${HEADLESS[@]}"
	hex_lines | sed '4s/\w\w/Ob/' | refuses 2 "line 4, 'o'" "${HEADLESS[@]}"
	sed '$s/\w\w/Ob/' luks2.dump |
		refuses 2 "line $(wc -l <luks2.dump), 'o'" "${HEADLESS[@]}"
	sed /^$/d luks2.dump | head -n -1 | refuses 2 'expected 64 or 128' "${HEADLESS[@]}"
	# The offset in the second line would make up for the last three bytes.
	od -A x -t x1z short.key | sed '2s/\w\(\w \w\w \w\w  >\)/O\1/' |
		refuses 2 "line 2, 'o'" --key-size 256 "${HEADLESS[@]}"
	# The offsets would make 48 bytes of these 32.
	od -A x -t x1 -w8 short.key | sed -n 's/^\w* /00&/p' | refuses 2 'line 1' "${HEADLESS[@]}"
}

notes_without_a_header()
{
	local command

	while read -r command; do
		echo "from $command"
		eval "$command" | exits 0 100% rc6-rescue "${HEADLESS[@]}" out
		cmp data out
	done <<-'END'
	two_lines
	iconv -t UTF-16 luks2.dump
	cryptsetup luksDump luks2; cat luks2.dump
	date -d @1700000000 '+%F %T'; echo Key:; hex_lines; echo SHA-256 sum; sha256sum <luks2.key
	hex_lines | cat -n
	hex_lines | sed 's/\b0\(\w\)/\1/g; s/\w\+/0x&/g'
	busybox xxd luks2.key
	od -A x -t x1z -v luks2.key | head -n 4
	END
}

# PBKDF2 pads a key with zeros, and an erased header does not know the key's size.
padded_keys()
{
	local count

	for count in 2 32; do
		head -c "$count" /dev/zero | cat short.key - >padded
		refuses 1 'zeros may have been added' --volume-key-file padded short
		od -A n -t x1 -v padded | refuses 1 'zeros may' --volume-key-file - short
	done
	rescues --volume-key-file padded --keyfile-size 32 short
	od -A n -t x1 -v padded | rescues --volume-key-file - --key-size 256 short
	rescues --volume-key-file 1.key zeros1
	head -c 63 1.key | refuses 1 'or lost from it' --volume-key-file - zeros1
	refuses 1 'with --key-size' --volume-key-file 32.key zeros32
	rescues --volume-key-file 32.key --key-size 512 zeros32
}

no_usable_keyslot()
{
	refuses 1 'LUKS1 keyslots need the rc6 module' -d pass luks1
	refuses 1 'has no keyslots' -d pass erased
	rescues --volume-key-file luks2.dump erased
	rescues --volume-key-file luks2.key erased
}

keyslot_out_of_reach()
{
	local little=(prlimit --as=$((48 << 20)) rc6-rescue argon2 out)

	echo second | exits 1 'cannot try keyslot 1: it needs 64 MiB of memory' "${little[@]}"
	assert_no "claims that it is wrong" awk '/[Ww]rong/' errors
	exits 0 100% "${little[@]}" -d pass
	cmp data out
}

rescue_tests_start 0 write_volumes "$@"
run_test "takes a passphrase from a pipe or a file" passphrase_forms
run_test "takes a part of a key file" part_of_a_key_file
run_test "asks on a terminal, unseen, and asks again" passphrase_on_terminal
run_test "takes a key that is pasted at a terminal, unseen" key_on_terminal
run_test "takes hex as people keep it" pasted_keys
run_test "refuses a wrong passphrase or key" wrong_secrets
run_test "says what is amiss in a mistyped key" mistyped_keys
run_test "names a byte-order mark, or a newline after a binary key" names_what_an_editor_added
run_test "drops no part of a key that no header can confirm" typos_without_a_header
run_test "finds a key among notes without a header" notes_without_a_header
run_test "refuses a key whose size the digest cannot confirm" padded_keys
run_test "needs the volume key if keyslots are RC6 or erased" no_usable_keyslot
run_test "calls no passphrase wrong that it could not try" keyslot_out_of_reach
ktap_finish
