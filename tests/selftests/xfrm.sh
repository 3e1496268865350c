#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: xfrm.sh [PATTERN]...
# RC6 SAs set up with "ip xfrm". On a stock kernel this loads rc6_xfrm, which
# stays until reboot.

. "$(dirname "$0")/lib/esp.sh"

REFUSAL='Invalid argument|unable to initialize'

# algorithms cbc|ctr|gcm|aes KEY_BYTES: the words for "ip xfrm state add".
algorithms()
{
	case $1 in
	aes)	echo "aead rfc4106(gcm(aes)) $(xfrm_key "$2") 128" ;;
	gcm)	echo "aead ${XFRM_NAME[$1]} $(xfrm_key "$2") 128" ;;
	*)	echo "enc ${XFRM_NAME[$1]} $(xfrm_key "$2")" \
		     "auth-trunc hmac(sha256) $(xfrm_key 32) 128" ;;
	esac
}

# add_sas CIPHER KEY_BYTES: add SAs and policies both ways, given MODE, OUTER, INNER, STATE
# (more words for each SA) and IF_ID.
add_sas()
{
	local from to outer=192.0.2. id state policy

	[[ ${OUTER:-4} == 4 ]] || outer=2001:db8::
	for from in left right; do
		to=${PEER[$from]}
		id="src $outer${HOST[$from]} dst $outer${HOST[$to]} proto esp"
		id+=" spi 0x10${HOST[$from]}${INNER:-4} mode ${MODE:-tunnel} reqid ${INNER:-4}"
		state="xfrm state add $id $(algorithms "$@")"
		state+=" ${STATE:-replay-window 32} ${IF_ID:+if_id $IF_ID}"
		[[ ${OUTER:-4} == "${INNER:-4}" ]] || state+=" flag af-unspec"
		policy="xfrm policy add src $(address "$from") dst $(address "$to")"
		policy+=" ${IF_ID:+if_id $IF_ID}"
		printf '%s\n' "$state" "$policy dir out tmpl $id" | on "$from" ip -batch -
		printf '%s\n' "$state" "$policy dir in tmpl $id" | on "$to" ip -batch -
	done
}

# sas CIPHER KEY_BITS CHECK...
sas()
{
	ipsec_network
	add_sas "$1" $(($2 / 8 + SALT_BYTES[$1]))
	assert_sas "$1" "$2"
	"${@:3}"
}

esn_wraps()
{
	STATE='flag esn replay-window 64 replay-seq 0xfffffffc replay-oseq 0xfffffffc' \
		sas "$1" 256 check_traffic
	assert_equal "SAs past 2^32" 1 "$(on left ip xfrm state | grep -c 'oseq-hi 0x1,')"
	# On several CPUs packets overtake one another, which must not be taken for a wrap.
	sed -i '1 { h; d }; 2 G' "$IPSEC_DIR/left/sent"
	assert_equal "packets decrypted out of order" ${#LENGTHS[@]} "$(decrypted left | wc -l)"
}

beside_aes()
{
	INNER=6 add_sas aes 20
	check_beside_aes
}

# With esp4_offload, ESP encrypts after segmentation and takes part in GRO.
tcp_with_esp_offload()
{
	modprobe esp4_offload || skip "needs esp4_offload"
	# On several CPUs, whole bursts of segments can overtake one another.
	STATE='flag esn replay-window 1024' sas "$1" 256 check_tcp
}

add_lone_sa()
{
	# shellcheck disable=SC2046
	unshare --net ip xfrm state add src 192.0.2.1 dst 192.0.2.2 proto esp spi 256 \
		$(algorithms "$@")
}

key_limits()
{
	local salt=${SALT_BYTES[$1]} bytes

	assert_fails "$REFUSAL" add_lone_sa "$1" $((15 + salt))
	add_lone_sa "$1" $((16 + salt))
	assert_fails "$REFUSAL" add_lone_sa "$1" $((256 + salt))
	if [[ $1 != gcm ]]; then
		add_lone_sa "$1" $((255 + salt))
		return
	fi
	for bytes in 21 24 35 37 44 259; do
		assert_fails "$REFUSAL" add_lone_sa gcm "$bytes"
	done
	# Without 0x, ip takes each of the 72 digits for a byte.
	assert_fails "$REFUSAL" unshare --net ip xfrm state add src 192.0.2.1 dst 192.0.2.2 \
		proto esp spi 256 aead "${XFRM_NAME[gcm]}" "$(random_hex 36)" 128
}

# GCM refuses a key of 32 bytes, and CTR takes it for RC6-224 and a salt. This also shows that
# the decryption of captured packets can fail.
forgotten_salt()
{
	local spi protocol key hmac

	if [[ $1 == gcm ]]; then
		add_lone_sa gcm 36
		assert_fails "$REFUSAL" add_lone_sa gcm 32
		return
	fi
	ipsec_network
	add_sas "$1" 32
	assert_sas "$1" 224
	check_traffic 1400
	read -r spi protocol _ key hmac < <(rc6_sas left | tail -n 1)
	# shellcheck disable=SC2086
	assert_fails 'wrong (ICV|padding)' esp_decrypt "$protocol" "$1" \
		"${key}00000000" $hmac < <(sent left esp | grep "^$spi")
}

# This shows that assert_no_plaintext can fail.
plaintext_is_seen()
{
	ipsec_network
	assert_fails "'sent left clear' failed" assert_no_plaintext
	assert_fails 'plaintext on the wire: expected' capture_pings 100
	INNER=6 assert_fails 'plaintext on the wire: expected' capture_pings 100
}

esp_start "$@"
xfrm_learn_rc6 || skip_all "needs rc6_xfrm or a patched kernel"

run_test "without SAs, the capture shows plaintext" plaintext_is_seen
for cipher in cbc ctr gcm; do
	for bits in 128 192 256; do
		run_test "$cipher: $bits-bit key" sas $cipher $bits check_traffic
	done
	run_test "$cipher: key length limits" key_limits $cipher
	[[ $cipher == cbc ]] || run_test "$cipher: a forgotten salt" forgotten_salt $cipher

	run_test "$cipher: IPv6 tunnel" with OUTER=6 INNER=6 sas $cipher 256 check_traffic
	run_test "$cipher: IPv6 in IPv4" with INNER=6 sas $cipher 256 check_traffic
	run_test "$cipher: IPv4 transport" with MODE=transport sas $cipher 256 check_traffic
	run_test "$cipher: IPv6 transport" \
		with MODE=transport OUTER=6 INNER=6 sas $cipher 256 check_traffic
	run_test "$cipher: ESN past 2^32" esn_wraps $cipher
	run_test "$cipher: jumbo packets" sas $cipher 256 check_jumbo
	run_test "$cipher: fragments" with MODE=transport sas $cipher 256 check_fragments
	run_test "$cipher: xfrm interface" with IF_ID=7 sas $cipher 256 check_xfrm_interface
	run_test "$cipher: beside AES" sas $cipher 256 beside_aes
	run_test "$cipher: changed, truncated and replayed packets" \
		sas $cipher 256 check_bad_packets
	run_test "$cipher: TCP with segmentation offload" sas $cipher 256 check_tcp
done
for cipher in cbc ctr gcm; do
	run_test "$cipher: TCP with ESP offload" tcp_with_esp_offload $cipher
done
ktap_finish
