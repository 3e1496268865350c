#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: strongswan.sh [PATTERN]...
# The plugin in the system's charon, which is taken to be unpatched. On a stock
# kernel this loads rc6_xfrm, which stays until reboot.

# shellcheck source=tests/lib/charon.sh
. "$(dirname "$0")/lib/charon.sh"

EXAMPLES=$HERE/examples

accept_private_algs()
{
	SETTINGS='accept_private_algs = yes' ipsec_prepare rc6_256-sha256
	ipsec_initiate
	assert_sas cbc 256
	check_traffic 1400
	assert_no "vendor IDs" awk '/vendor ID/' "$IPSEC_DIR/right/log"
}

private_algorithms_not_allowed()
{
	SETTINGS='' ipsec_prepare rc6_256-sha256
	assert_fails NO_PROPOSAL_CHOSEN ipsec_initiate
	assert_logged right \
		'an algorithm from private space would match, but peer implementation is unknown, skipped'
	assert_no_sas
	assert_listed right ESTABLISHED
}

peer_without_rc6()
{
	ipsec_network
	swanctl_conf left rc6_256-sha256,aes128gcm16
	swanctl_conf right aes128gcm16
	charon_start left 'send_vendor_id = yes'
	charon_start right 'send_vendor_id = yes' 'plugins {' 'rc6 {' 'load = no' '}' '}' \
		'filelog {' 'stderr {' 'cfg = 2' '}' '}'
	charons_load
	ipsec_initiate
	assert_logged right 'received proposals: ESP:(60601)_256/'
	assert_listed left ESP:AES_GCM_16-128
	capture_pings 100

	# This peer has no names for them, so its log shows the wire format.
	swanctl_conf left rc6_128ctr-rc6_192ctr-rc6_256ctr-sha256
	swan left --terminate --ike peer
	charons_load
	assert_fails NO_PROPOSAL_CHOSEN ipsec_initiate
	assert_logged right 'received proposals: ESP:(60602)_160/(60602)_224/(60602)_288/'
}

refused_keywords()
{
	local keyword

	ipsec_network
	charon_start left
	for keyword in rc6_{128,192,256}gcm16; do
		swanctl_conf left "$keyword"
		assert_fails 'invalid value for: esp_proposals' swan left --load-conns
		assert_logged left "'$keyword' needs a strongSwan built with strongswan-rc6.patch"
	done
	swanctl_conf left rc6_512-sha256
	assert_fails 'invalid value for: esp_proposals' swan left --load-conns
	assert_logged left 'RC6 is rc6_128, rc6_192 or rc6_256'
}

no_ike_cipher()
{
	local algorithms

	IKE_PROPOSALS=rc6_256-sha256-x25519 ipsec_prepare rc6_256-sha256
	algorithms=$(swan left --list-algs)
	[[ $algorithms == *AES_CBC* && $algorithms != *RC6* ]] || fail "offered: $algorithms"
	assert_fails 'ENCRYPTION_ALGORITHM RC6_CBC \(key size 256\) not supported!' ipsec_initiate
	assert_no_sas
}

# start_examples LEFT RIGHT: the files as they stand, and a secret beside them.
start_examples()
{
	local side

	[[ -d $EXAMPLES ]] || skip "needs $EXAMPLES"
	ipsec_network
	for side in left right; do
		cp "$EXAMPLES/$1.conf" "$IPSEC_DIR/$side/swanctl/conf.d"
		echo 'include conf.d/*.conf' >"$IPSEC_DIR/$side/swanctl/swanctl.conf"
		write_secret "$side"
		charon_start "$side" 'send_vendor_id = yes'
		shift
	done
	charons_load
}

is_installed()
{
	[[ $(swan left --list-sas) == *INSTALLED* ]]
}

site_to_site()
{
	start_examples site-a site-b
	# The first packet brings the tunnel up, and must not get past it.
	[[ $(capture ping -c 1 -W 0.1 -I 10.1.0.1 10.2.0.1) == *'1 packets transmitted'* ]]
	assert_no_plaintext
	wait_until is_installed
	assert_listed left CAMELLIA_CBC-256
	assert_sas ctr 256
	check_traffic
}

road_warrior()
{
	start_examples road-warrior gateway
	on right ip route add default via 192.0.2.1
	swan left --initiate --child office --timeout "$PATIENCE"
	assert_listed left CAMELLIA_CBC-256
	assert_sas ctr 256
	SOURCE=10.3.0.1 check_traffic
}

esp_start "$@"
require_strongswan
xfrm_learn_rc6 || skip_all "needs rc6_xfrm or a patched kernel"

for cipher in cbc ctr; do
	for bits in 128 192 256; do
		run_test "keyword $(proposal $cipher $bits)" keyword $cipher $bits
	done
	run_feature_tests $cipher
done
run_test "peers: accept_private_algs" accept_private_algs
run_test "peers: private algorithms not allowed" private_algorithms_not_allowed
run_test "peers: one without RC6 falls to the next proposal" peer_without_rc6
run_test "unpatched: GCM is refused at load, with the reason" refused_keywords
run_test "unpatched: no IKE cipher" no_ike_cipher
run_test "example: site to site" site_to_site
run_test "example: road warrior" road_warrior
ktap_finish
