# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The topic "keyslots" of rc6-check.

# Turn luksDump's output into "NUMBER CIPHER [TOKEN]" for each keyslot. LUKS1 has one cipher
# for everything. A token is left out if the user knows its secret, as with a recovery key.
keyslot_ciphers()
{
	awk '/^Cipher (name|mode):/	{ luks1 = luks1 (luks1 ? "-" : "") $3 }
	     /^Key Slot .*: ENABLED/	{ print $3 + 0, luks1 }
	     /^[^ \t]/			{ section = $1 }
	     /^ +[0-9]+: /		{ number = $1 + 0; type = $2 }
	     section == "Keyslots:" && $1 == "Cipher:" { cipher[number] = $2 }
	     section == "Tokens:" && $1 == "Keyslot:" &&
		type !~ /^(systemd-recovery|luks2-keyring)$/ { token[$2] = type }
	     END { for (slot = 0; slot < 32; slot++)
			if (slot in cipher) print slot, cipher[slot], token[slot] }'
}

# check_keyslot VOLUME HEADER NUMBER CIPHER TOKEN
check_keyslot()
{
	local finding="$1: keyslot $3 uses $4" header
	local serpent='--keyslot-cipher serpent-xts-plain64 --keyslot-key-size 512'

	printf -v header %q "$2"
	if names_rc6 "$4"; then
		report WARN "$finding, so nothing opens it without the module" \
			"to save the key for rc6-rescue, go to a safe folder on another disk and run: cryptsetup luksDump --dump-volume-key --volume-key-file volume.key $header"
	elif [[ $4 == *null* ]]; then
		report WARN "$finding, which is no encryption" "remove that keyslot, and give the volume a new key"
	elif [[ $5 == systemd-tpm2 ]]; then
		report note "$finding, and the TPM seals its secret with AES, so the volume also depends on AES" \
			"if it must not, give up the TPM; to test a passphrase and then do so, run: cryptsetup open --test-passphrase --disable-external-tokens $header && systemd-cryptenroll --wipe-slot=$3 $header"
	elif [[ $4 == *aes* && -n $5 ]]; then
		report note "$finding, so the volume also depends on AES" \
			"luksConvertKey needs the secret, which the token $5 keeps; to be rid of AES, remove that way in with the program that added it"
	elif [[ $4 == *aes* ]]; then
		report note "$finding, so the volume also depends on AES" \
			"if it must not, run: cryptsetup luksConvertKey --key-slot $3 $serpent $header"
	else
		report ok "$finding"
	fi
}

check_keyslots()
{
	local volumes kind name header dump slots slot cipher token

	volumes=$(rc6_volumes | cut -f 1-3)
	if has_hidden_mappings; then
		report note "dmsetup cannot list the open volumes, so only the listed ones are checked"
	elif [[ -z $volumes ]]; then
		report ok "no RC6 volume is open or listed"
	fi
	[[ -n $volumes ]] || return
	while IFS=$'\t' read -r kind name header; do
		if [[ $kind == unknown ]]; then
			report note "$name: its header cannot be read now"
		elif [[ -z $header ]] || ! dump=$(luks_dump "$header" </dev/null); then
			report note "$name: no LUKS header; it is a plain volume, or has its header elsewhere"
		elif ! slots=$(keyslot_ciphers <<<"$dump" | grep .); then
			report WARN "$name: no keyslot is left, so no passphrase opens it"
		else
			while read -r slot cipher token; do
				check_keyslot "$name" "$header" "$slot" "$cipher" "$token"
			done <<<"$slots"
		fi
	done <<<"$volumes"
}
