#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: [PATCHED_CHARON=PATH] strongswan_patched.sh [PATTERN]...
# The plugin in a charon built with strongswan-rc6.patch, and that daemon
# against the system's unpatched one.

. "$(dirname "$0")/lib/charon.sh"

# against_unpatched SIDE TEST...: with the system's daemon on that side.
against_unpatched()
{
	CHARON[$1]=$SYSTEM_CHARON
	"${@:2}"
}

patched_end_drops_hmac()
{
	ipsec_tunnel rc6_256gcm16-sha256 rc6_256gcm16
	assert_sas gcm 256
	check_traffic 1400
}

# logged_key NAME: a key of the IKE SA, from the hex dump in the left's log.
logged_key()
{
	awk -v name="$1" '
	left > 0 { for (i = 3; i < 19 && left > 0; i++) { printf "%s", $i; left-- } }
	$2 == name && $3 == "secret" { left = $5 }' "$IPSEC_DIR/left/log"
}

# assert_ike_auth SIDE i|r KEY_BITS: decrypt that side's captured IKE_AUTH message, which must
# start with the side's address as its ID.
assert_ike_auth()
{
	local key message

	key=$(logged_key "Sk_e$2")
	assert_equal "bits in Sk_e$2" "$3" $((${#key} * 4))
	message=$(sent "$1" ike | grep -E '^.{36}23' |
		  esp_decrypt ike cbc "$key" "$(logged_key "Sk_a$2")")
	[[ $message == 3[56]\ ????000c01000000c000020${HOST[$1]}* ]] ||
		fail "$1's IKE_AUTH decrypts to $message"
}

ike_sa()
{
	IKE_PROPOSALS=rc6_$1-sha256-x25519 \
	SETTINGS=$'send_vendor_id = yes\nfilelog {\nstderr {\nike = 4\n}\n}' \
		ipsec_prepare rc6_256gcm16
	capture nsenter --target "${CHARON_PID[left]}" --mount \
		swanctl --initiate --child net --timeout "$PATIENCE" | cat
	assert_logged left 'CHILD_SA net{1} established'
	assert_ike_auth left i "$1"
	assert_ike_auth right r "$1"
	assert_listed left "RC6_CBC-$1/HMAC_SHA2_256_128/PRF"

	swan right --rekey --ike peer
	assert_logged left 'IKE_SA deleted'
	swan left --rekey --child net
	wait_until has_rekeyed 1
	check_traffic 1400
}

esp_start "$@"
require_strongswan
require_commands "$PATCHED_CHARON"
xfrm_learn_rc6 || skip_all "needs rc6_xfrm or a patched kernel"
CHARON=([left]=$PATCHED_CHARON [right]=$PATCHED_CHARON)

for bits in 128 192 256; do
	run_test "keyword $(proposal gcm $bits)" keyword gcm $bits
	run_test "IKE SA under rc6_$bits" ike_sa $bits
done
run_feature_tests gcm
for cipher in cbc ctr gcm; do
	run_test "unpatched responder: $(proposal $cipher 256)" \
		against_unpatched right keyword $cipher 256
	run_test "unpatched initiator: $(proposal $cipher 128)" \
		against_unpatched left keyword $cipher 128
done
run_test "unpatched responder: GCM falls to CTR" against_unpatched right falls_to_ctr right
run_test "unpatched responder: gcm, rekeying with PFS and ESN" \
	against_unpatched right with OPTIONS=-x25519-esn negotiated gcm check_rekeying 2
run_test "unpatched responder: gcm, whose HMAC the patched end drops" \
	against_unpatched right patched_end_drops_hmac
run_test "unpatched responder: gcm with an HMAC is refused" \
	against_unpatched right gcm_with_integrity right
run_test "unpatched initiator: gcm with an HMAC is refused" \
	against_unpatched left gcm_with_integrity left
ktap_finish
