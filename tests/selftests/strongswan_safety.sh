#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: strongswan_safety.sh [PATTERN]...
# What the system's unpatched charon does with settings that could make a tunnel
# weaker than it looks. On a stock kernel this loads rc6_xfrm until reboot.

. "$(dirname "$0")/lib/charon.sh"

STARTER=/usr/lib/ipsec/starter

# A wrong keyword makes charon log a hint. Each proposal in that hint must give a safe tunnel.
hints()
{
	local keyword count=0 hinted

	ipsec_prepare aes128gcm16
	for keyword in rc6-sha256 RC6_256-sha256 rc6_512-sha256 rc6_256gcm8; do
		swanctl_conf left "$keyword"
		assert_fails 'invalid value for: esp_proposals' swan left --load-conns
		assert_logged left "algorithm '${keyword%-*}' not recognized"
		assert_equal "hints" $((++count)) "$(grep -c 'for RC6 write' "$IPSEC_DIR/left/log")"
	done
	hinted=$(grep -m 1 'for RC6 write' "$IPSEC_DIR/left/log" | grep -oE 'rc6[a-z0-9_-]*')
	assert_equal "proposals in the hint" 3 "$(wc -l <<<"$hinted")"
	for keyword in $hinted; do
		reconnect "$keyword"
		assert_says 'ESP:RC6_(GCM|C.*/HMAC)' swan left --list-sas
	done
}

# no_integrity KEYWORD: the SA is refused, the trap stays, and the log's advice works.
no_integrity()
{
	local advice="write $1-sha256 or ${1%ctr}gcm16"

	CHILD='start_action = trap' ipsec_prepare "$1"
	assert_fails NO_PROP ipsec_initiate
	assert_logged right "refusing RC6 with no integrity algorithm; at both ends $advice"
	assert_no_sas
	assert_prints "packets in the clear" 0 clear_packets
	reconnect "$1-sha256"
	check_traffic 1400
}

gcm_with_integrity_at_both_ends()
{
	ipsec_prepare rc6_256gcm16-sha256
	assert_fails NO_PROP ipsec_initiate
	assert_logged right 'refusing an RC6-GCM SA that also has an integrity algorithm'
	assert_logged right "$GCM_WITH_INTEGRITY"
	assert_no_sas
}

gcm_beside_aes_gcm()
{
	ipsec_network
	swanctl_conf left rc6_256gcm16-aes256gcm16
	charon_start left
	assert_fails 'invalid value for: esp_proposals' swan left --load-conns
	assert_logged left "can't be contained in the same ESP proposal"
}

# gcm_passed_over SIDE CIPHER NAME: that end has RC6-GCM and CIPHER in one proposal, and the other
# end has only CIPHER. The SA would have no integrity, so it must be refused.
gcm_passed_over()
{
	local -A gcm=([$1]=rc6_256gcm16-)

	ipsec_prepare "${gcm[left]:-}$2" "${gcm[right]:-}$2"
	assert_fails 'NO_PROP|unable to install' ipsec_initiate
	assert_logged "$1" "refusing child 'net', which would have $3 with no integrity algorithm"
	assert_no "SAs with keys" keyed_sas "$1"
	reconnect "rc6_256gcm16-$2"
	assert_sas gcm 256
}

# The plugin installs RC6-GCM under Camellia-CCM's ID. A real Camellia-CCM SA must still be
# refused as it is without the plugin. With few threads, the same one is likely to add both SAs.
camellia_ccm()
{
	local load round refusal='algorithm CAMELLIA_CCM_16 not supported by kernel!'

	for load in no yes; do
		SETTINGS=$(printf '%s\n' 'send_vendor_id = yes' 'threads = 6' \
				  "plugins { rc6 { load = $load } }") ipsec_prepare camellia256ccm16
		for round in 1 2 3; do
			[[ $load == no ]] || reconnect rc6_256gcm16
			[[ $load == no ]] || assert_sas gcm 256
			assert_fails NO_PROP reconnect camellia256ccm16
			assert_no_sas
			assert_equal "refusals" $((2 * round)) \
				"$(grep -c "$refusal" "$IPSEC_DIR/right/log")"
		done
		assert_not_logged right 'cannot install RC6-GCM'
	done
}

# offload_is_refused VALUE
offload_is_refused()
{
	local cipher count=0

	ipsec_prepare aes128gcm16
	[[ $1 == yes || $(swan left --version) != *' 5.9.8' ]] || skip "5.9.8 has no such value"
	for cipher in cbc ctr gcm; do
		CHILD="hw_offload = $1" assert_fails NO_PROP reconnect "$(proposal "$cipher" 256)"
		assert_no_sas
		assert_equal "refusals" $((count += 2)) \
			"$(grep -c 'refusing to offload RC6' "$IPSEC_DIR/right/log")"
	done
	assert_not_logged right 'HW offload'
}

# A veth cannot offload, so the test looks in the log for kernel-netlink's attempts.
offload_auto()
{
	local side CHILD=$'hw_offload = auto\n'$1

	ipsec_tunnel rc6_256gcm16
	assert_sas gcm 256
	check_traffic 1400
	for side in left right; do
		assert_logged "$side" 'hw_offload = auto is treated as no'
		assert_not_logged "$side" 'HW offload'
	done

	reconnect aes128gcm16
	assert_logged left 'HW offload is not supported by'
}

# start_ipsec_conf ESP [SETTING]
start_ipsec_conf()
{
	local side here there

	[[ -x $STARTER ]] || skip "needs $STARTER"
	ipsec_network
	for side in left right; do
		here=${HOST[$side]} there=${HOST[${PEER[$side]}]}
		cat >"$IPSEC_DIR/$side/swanctl/ipsec.conf" <<-END
		conn net
		  keyexchange=ikev2
		  authby=psk
		  left=192.0.2.$here
		  leftsubnet=10.$here.0.0/16
		  right=192.0.2.$there
		  rightsubnet=10.$there.0.0/16
		  esp=$1
		  auto=add
		END
		echo 'include conf.d/*.conf' >"$IPSEC_DIR/$side/swanctl/swanctl.conf"
		write_secret "$side"
		CHARON[$side]="$STARTER --nofork --conf /etc/swanctl/ipsec.conf"
		charon_start "$side" "${2:-}"
		assert_logged "$side" "added configuration 'net'"
		swan "$side" --load-creds --noprompt
	done
	beside_charon left ipsec up net
}

# ipsec_conf CIPHER
ipsec_conf()
{
	start_ipsec_conf "$(proposal "$1" 256)!" 'send_vendor_id = yes'
	assert_sas "$1" 256
	check_traffic 1400
}

ipsec_conf_without_vendor_id()
{
	start_ipsec_conf rc6_256ctr-sha256
	assert_listed left ESP:AES_

	start_ipsec_conf 'rc6_256ctr-sha256!'
	assert_logged left NO_PROPOSAL_CHOSEN
	assert_no_sas
}

ikev1()
{
	CONNECTION='version = 1' ipsec_prepare rc6_256ctr-sha256
	ipsec_initiate || true
	! grep -q 'IKE version 1 not supported' "$IPSEC_DIR/left/log" ||
		skip "this charon has no IKEv1"
	assert_logged left NO_PROP
	assert_logged right 'received proposals: ESP:IDEA_CBC'
	assert_no_sas
}

esp_start "$@"
require_strongswan
xfrm_learn_rc6 || skip_all "needs rc6_xfrm or a patched kernel"

run_test "a wrong keyword gets a hint of safe proposals" hints
run_test "no integrity: ctr is refused" no_integrity rc6_256ctr
run_test "no integrity: cbc is refused" no_integrity rc6_128
run_test "GCM with an HMAC at both ends is refused" gcm_with_integrity_at_both_ends
run_test "GCM with an HMAC at the initiator is refused" gcm_with_integrity left
run_test "GCM with an HMAC at the responder is refused" gcm_with_integrity right
run_test "GCM in one proposal with AES-GCM is refused" gcm_beside_aes_gcm
for side in left right; do
	run_test "GCM passed over: the $side refuses AES-CTR" \
		gcm_passed_over $side aes256ctr AES_CTR
done
run_test "GCM passed over: AES-CBC is refused" gcm_passed_over right aes256 AES_CBC
run_test "GCM passed over: RC6-CTR is refused" gcm_passed_over right rc6_256ctr RC6_CTR
run_test "Camellia-CCM is refused, as without the plugin" camellia_ccm
for value in yes crypto packet; do
	run_test "hw_offload = $value is refused" offload_is_refused $value
done
run_test "hw_offload = auto is no" offload_auto ''
run_test "hw_offload = auto is no for a trap too" offload_auto 'start_action = trap'
for cipher in cbc ctr gcm; do
	run_test "ipsec.conf: $cipher" ipsec_conf $cipher
done
run_test "ipsec.conf: without the vendor ID, only ! keeps AES out" ipsec_conf_without_vendor_id
run_test "IKEv1 is refused, and logs RC6 as IDEA" ikev1
ktap_finish
