# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# What "rc6-check --try" adds to the topics module, dm-crypt and xfrm.
#
# A trial prints what it saw, or else its tools' errors. These two exit statuses are special.

# This machine lacks something that only the trial needs.
CANNOT_TRY=99
# The cipher went wrong, which is a failure even if nothing here uses it yet.
WRONG_ANSWER=98
TRIAL_KEY=$(printf %02x {0..63})

# libtomcrypt gave these. The first is the SHA-256 of the sector below in RC6-XTS. The second is
# an ESP packet in RC6-GCM, for UDP port 6000, whose text is the digit 6 repeated 54 times.
KNOWN_SECTOR=97f28d6e17a334b453af0c98693367eb8dfa1a3a0542bfe0503de99ac952720d
KNOWN_PACKET=0000010000000001000000000000000102316251f90cb7c6c31c5d4d65bb49a4
KNOWN_PACKET+=5a6706043ed8019f2249430c7c2fd2f0603a367c9cc47e99c9a782676c9952f8
KNOWN_PACKET+=bb08b5e31e1898df49d2b79be71ae38c5a27bbff68725af58ef3c8ee864b72ab

trial_sector()
{
	printf %04096d 6
}

needs_commands()
{
	local command

	for command; do
		have "$command" || { echo "$command is not installed"; exit $CANNOT_TRY; }
	done
}

try_loading()
{
	modprobe rc6 || return
	[[ -n $(best_driver rc6) ]] || { echo "modprobe succeeded, but the kernel has no rc6"; return 1; }
	echo "rc6 is loaded, and passed its own tests"
}

try_sector()
{
	needs_commands dmsetup losetup
	mapping=rc6-check-$BASHPID loop=''
	# Waiting for udev could take for ever, so dmsetup makes and removes the node itself.
	without_udev=(--noudevsync --noudevrules --verifyudev)
	file=$(mktemp) || exit $CANNOT_TRY
	trap '! dmsetup info "$mapping" >/dev/null 2>&1 || dmsetup remove "${without_udev[@]}" --retry "$mapping"
	      [[ -z $loop ]] || losetup --detach "$loop"
	      rm "$file"' EXIT
	modprobe --quiet loop
	head -c 4096 /dev/zero >"$file" && loop=$(losetup --find --show "$file") || exit $CANNOT_TRY

	dmsetup create "${without_udev[@]}" "$mapping" \
		--table "0 8 crypt rc6-xts-plain64 $TRIAL_KEY 0 $loop 0 1 sector_size:4096" || return
	driver=$(best_driver 'xts(rc6)')
	trial_sector | dd of="/dev/mapper/$mapping" bs=4096 iflag=fullblock oflag=direct \
		conv=nocreat,fsync status=none || return
	[[ $(sha256sum <"$file") == "$KNOWN_SECTOR "* ]] ||
		{ echo "$driver encrypted it wrongly"; return $WRONG_ANSWER; }
	[[ $(dd if="/dev/mapper/$mapping" bs=4096 iflag=direct status=none) == "$(trial_sector)" ]] ||
		{ echo "$driver decrypted it wrongly"; return $WRONG_ANSWER; }
	echo "a sector went through dm-crypt and $driver, both ways, as it should"
}

try_packet()
{
	local ends='src 127.0.0.1 dst 127.0.0.1'

	needs_commands ip perl unshare
	unshare --net true || exit $CANNOT_TRY
	modprobe --quiet --all rc6 xfrm_user
	# A patched kernel does not need rc6_xfrm, which could not be unloaded again.
	[[ $(ask_xfrm) == yes ]] || modprobe rc6_xfrm || return
	# The SA is deleted with the namespace, when the last command ends.
	unshare --net sh -ec "ip link set lo up
		echo 0 >/proc/sys/net/ipv4/conf/lo/disable_xfrm
		ip xfrm state add $ends proto esp spi 256 aead 'rfc4106(gcm(rc6))' 0x${TRIAL_KEY:0:72} 128
		ip xfrm policy add $ends proto 17 dir out tmpl proto esp
		$SHARE/exchange-esp.pl $KNOWN_PACKET || exit $WRONG_ANSWER" || return
	echo "packets went through ESP and $(best_driver 'rfc4106(gcm(rc6))'), both ways, as they should"
}

# first_remedy TOPIC...: print the first remedy that their checks give for a failure.
first_remedy()
{
	local other

	for other; do
		by_name=1 "check_$other"
	done | sed -n '/^FAIL/ { n; s/^ *-> //p; }' | grep -m 1 . ||
		echo "look for that message in troubleshooting.md"
}

# attempt TRIAL WHAT VERDICT TOPIC...: run the trial and report on it. If it fails, the
# checks of the TOPICs supply a remedy.
attempt()
{
	local verdict=$3 log output signals=(HUP INT QUIT TERM ALRM USR1 USR2)

	log=$(dmesg 2>/dev/null)
	# A trial is short. It ignores signals, so that it always reaches its clean-up.
	trap 'exit 2' "${signals[@]}"
	output=$(trap '' PIPE "${signals[@]}"; "$1" 2>&1 </dev/null)
	case $? in
	0)		report ok "$output" ;;
	"$CANNOT_TRY")	report note "could not try to $2: ${output##*$'\n'}"
			[[ $verdict != FAIL ]] || could_not_check ;;
	"$WRONG_ANSWER")
			verdict=FAIL ;&
	*)		report "$verdict" "tried to $2, and failed:"
			{
				echo "$output"
				dmesg 2>/dev/null | grep -vxFf <(echo "$log") | grep -v 'No test for' |
					tail -n 5 | sed -E 's/^(\[[^]]*\] )?/kernel: /'
				echo "-> $(first_remedy "${@:4}")"
			} | sed 's/^/                  /' ;;
	esac
	trap - "${signals[@]}"
}

try_topic()
{
	local loading=(fips signature module)

	case $topic in
	module)		attempt try_loading 'load rc6' FAIL "${loading[@]}" ;;
	dm-crypt)	attempt try_sector 'send a sector through dm-crypt' FAIL dm_crypt "${loading[@]}" ;;
	xfrm)		attempt try_packet 'send a packet through ESP' "$(ipsec_verdict)" "${loading[@]}" xfrm ;;
	esac
}
