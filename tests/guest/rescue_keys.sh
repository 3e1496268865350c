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

two_lines()
{
	hex_lines | tr -d '[:space:]' | fold -w 64
}

# Afterwards the terminal must echo again, and hold no unread input that the shell would get.
key_on_terminal()
{
	local key file status ending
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

# The fuzzer mixes many more of these forms.
pasted_keys()
{
	local command

	while read -r command; do
		echo "from $command"
		eval "$command" >pasted
		rescues --master-key-file pasted luks2
		rescues "${HEADLESS[@]}" <pasted
	done <<-'END'
	hex_lines | sed 's/.*/\U&/; s/$/\r/'
	echo Volume key:; two_lines
	od -A n -t x1 -v luks2.key | sed 's/\w\w/0x&,/g'
	cryptsetup luksDump luks2; cat luks2.dump
	tr '\n' ' ' <luks2.dump
	iconv -t UTF-16 luks2.dump
	printf '\xfe\xff'; iconv -t UTF-16BE luks2.dump
	END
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

# Without a header, a reader that skipped the faulty line would find a shorter key of a usual size.
mistyped_keys()
{
	local pattern command

	while IFS='@' read -r pattern command; do
		echo "from $command"
		eval "$command" >mistyped
		refuses 2 "$pattern" --volume-key-file mistyped luks2
		refuses 2 "$pattern" "${HEADLESS[@]}" <mistyped
	done <<-'END'
	line 2 .* neither a hex digit@two_lines | sed '2s/./O/9'
	line 1 .* neither a hex digit@two_lines | sed '1s/$/ continued:/'
	line 4 .* not whole bytes@hex_lines | sed '4s/\w/&0/'
	line 5 .* neither a hex digit@hex_lines; echo 'root@host:~#'
	line 1 .* neither a hex digit@busybox xxd luks2.key
	63 bytes of key in lines 1 to 4@hex_lines | sed '2s/\w\w//'
	48 bytes of key in lines .*; expected 64@sed /^$/d luks2.dump | head -n -1
	more digits than any key@od -A n -t x1 data
	has 63 bytes of key;@head -c 63 luks2.key
	has 0 bytes of key;@echo
	END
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
rescue_test "takes a passphrase from a pipe or a file" passphrase_forms
rescue_test "takes a part of a key file" part_of_a_key_file
rescue_test "asks on a terminal, unseen, and asks again" passphrase_on_terminal
rescue_test "takes a key that is pasted at a terminal, unseen" key_on_terminal
rescue_test "takes hex as people keep it" pasted_keys
rescue_test "refuses a wrong passphrase or key" wrong_secrets
rescue_test "says what is amiss in a mistyped key" mistyped_keys
rescue_test "names a byte-order mark, or a newline after a binary key" names_what_an_editor_added
rescue_test "refuses a key whose size the digest cannot confirm" padded_keys
rescue_test "needs the volume key if keyslots are RC6 or erased" no_usable_keyslot
rescue_test "calls no passphrase wrong that it could not try" keyslot_out_of_reach
ktap_finish
