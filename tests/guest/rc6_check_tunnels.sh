#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rc6-check fails for a tunnel whose plaintext is not blocked, and for ESP without integrity.

. "$(dirname "$0")/../lib/charon.sh"
. "$(dirname "$0")/../lib/install.sh"

CHECK=(on left rc6-check strongswan)
BLOCKED='^ok .* blocks plaintext to and from'
EXPOSED='can travel in the clear'

# configure EXAMPLE [EDIT]: it becomes the guest's own connection. No charon runs.
configure()
{
	sed -E "${2:-}" "$EXAMPLES/$1.conf" >/etc/swanctl/conf.d/tunnel.conf
}

prepare()
{
	ipsec_network
	defer rm -f /etc/swanctl/conf.d/tunnel.conf
	put /etc/strongswan.d/vendor-id.conf 'charon {\nsend_vendor_id = yes\n}'
}

# block NETWORK...: the kernel then has these policies and no others.
block()
{
	local network

	on left ip xfrm policy flush
	for network; do
		on left systemctl start "rc6-no-plaintext@$network"
	done
}

# assert_verdict PATTERN: rc6-check says that, and its exit status is 1 only for a FAIL.
assert_verdict()
{
	local output status=0

	output=$("${CHECK[@]}") || status=$?
	grep -E -- "$1" <<<"$output" || fail "rc6-check did not say '$1': $output"
	assert_equal "the status after: $output" "$([[ $1 == ^FAIL* ]] && echo 1 || echo 0)" "$status"
}

remedy_blocks()
{
	prepare
	configure site-a
	assert_verdict "^FAIL .* site-b/net is down, packets to and from 10.2.0.0/16 $EXPOSED"
	assert_prints "packets in the clear, at first" 3 clear_packets
	paste_remedy strongswan on left
	assert_verdict "$BLOCKED 10.2.0.0/16, which site-b/net reaches"
	assert_prints "packets in the clear" 0 clear_packets
}

# Each row is an example, an edit of it, the networks that are blocked, and the verdict.
verdicts()
{
	local example edit networks verdict

	prepare
	while IFS='|' read -r -u 3 example edit networks verdict; do
		configure "$example" "$edit"
		# shellcheck disable=SC2086
		block $networks
		assert_verdict "$verdict"
	done 3<<-END
	site-a||10.2.0.0-15|$BLOCKED
	site-a||10.2.0.0-17|^FAIL .* $EXPOSED
	site-a||10.0.0.0-15 ::-0|^FAIL .* $EXPOSED
	site-a|s/\$/\\r/|0.0.0.0-0|$BLOCKED
	site-a|s,10.2.0.0/16,10.2.0.7,|10.2.0.7|$BLOCKED
	site-a|s,10.2.0.0/16,10.2.0.7-10.2.1.0,|10.2.0.0-23|$BLOCKED
	site-a|s,10.2.0.0/16,10.2.0.7-10.2.1.0,|10.2.0.0-24|^FAIL .* $EXPOSED
	site-a|s,10.2.0.0/16,&\\, FD00:0003:0::/64,|10.2.0.0-16 fd00:2::-31|$BLOCKED FD00
	site-a|s,10.2.0.0/16,&\\, fd00::2:0/112,|10.2.0.0-16 fd00:2::-32|^FAIL .* fd00::2:0/112 $EXPOSED
	site-a|/remote_ts/d||^FAIL .* 192.0.2.2 $EXPOSED
	site-a|s,10.2.0.0/16,0.0.0.0/0,||^FAIL .* $EXPOSED
	site-a|s,10.2.0.0/16,0.0.0.0/0\\nif_id_out = 7,||^WARN .* $EXPOSED
	site-a|s,10.2.0.0/16,&[tcp/80],||^WARN .* 10.2.0.0/16 $EXPOSED
	gateway||10.3.0.0-24|$BLOCKED 10.3.0.0/24
	gateway||10.2.0.0-16|^FAIL .* 10.3.0.0/24 $EXPOSED
	gateway|s/pools = .*/pools = dhcp/||^WARN .* cannot tell which addresses
	road-warrior|||^WARN .* $EXPOSED
	site-a|\$ d|10.2.0.0-16|^FAIL .* cannot read /etc/swanctl/swanctl.conf
	site-a|s/rc6_256gcm16/rc6_256ctr/|10.2.0.0-16|^FAIL .* proposes rc6_256ctr-x25519, which has no integrity
	site-a|s/rc6_256gcm16.*/rc6_256-sha256, rc6_128/|10.2.0.0-16|^FAIL .* proposes rc6_128, which has no
	site-a|s/rc6_256gcm16/rc6_256ctr-sha256/|10.2.0.0-16|$BLOCKED
	END
}

# Each row replaces one of the unit's three policies with one that does less.
weaker_policies()
{
	local direction ends rest

	prepare
	configure site-a
	while IFS='|' read -r -u 3 direction ends rest; do
		block 10.2.0.0-16
		on left ip xfrm policy deleteall dir "$direction"
		# shellcheck disable=SC2086
		on left ip xfrm policy add $ends dir "$direction" $rest priority 3000000
		assert_verdict "^FAIL .* $EXPOSED"
	done 3<<-END
	in|src 10.2.0.0/16 dst 0.0.0.1/0|action allow
	fwd|src 10.2.0.0/16 dst 0.0.0.1/0 proto 6|action block
	out|src 0.0.0.1/0 dst 10.2.0.0/16|action block mark 7
	out|src 0.0.0.1/0 dst 10.2.0.0/16|action block if_id 7
	END
}

# The kernel lists charon's own drop policies as blocks too, but they go when charon does.
drop_policy_of_charon()
{
	start_examples site-a site-b
	echo 'connections { guard { children { guard { local_ts = 0.0.0.0/0
		remote_ts = 10.2.0.0/16
		mode = drop
		start_action = trap } } } }' >"$IPSEC_DIR/left/swanctl/conf.d/guard.conf"
	swan left --load-conns
	assert_says 'dir out action block' on left ip xfrm policy
	assert_fails "^FAIL .* $EXPOSED" beside_charon left rc6-check strongswan
}

without_the_plugin()
{
	prepare
	configure site-a
	mount -t tmpfs none /usr/lib/ipsec/plugins
	defer umount /usr/lib/ipsec/plugins
	assert_verdict '^FAIL .* has no rc6 plugin, so no connection is checked'
}

ipsec_conf()
{
	local sites='leftsubnet=10.1.0.0/16\n rightsubnet=10.2.0.0/16\n auto=route'

	prepare
	put /etc/ipsec.conf "conn %default\n esp=rc6_256gcm16!\nconn net\n right=192.0.2.2\n $sites"
	assert_verdict "^FAIL .* 10.2.0.0/16 $EXPOSED"
	block 10.2.0.0-16
	assert_verdict "$BLOCKED 10.2.0.0/16, which conn 'net' reaches"
	printf ' esp=rc6_256ctr!\n' >>/etc/ipsec.conf
	assert_verdict '^FAIL .* proposes rc6_256ctr, which has no integrity'
	assert_fails "^FAIL .* 10.1.0.0/16 $EXPOSED" on right rc6-check strongswan
	printf ' =\n' >>/etc/ipsec.conf
	assert_verdict '^FAIL .* cannot read ipsec.conf'
}

# add_sa SPI WORD...
add_sa()
{
	on left ip xfrm state add src 192.0.2.1 dst 192.0.2.2 proto esp spi "$@"
}

# Prints rc6-check's failures, cut down to the SPI and the fault.
faulty_sas()
{
	{ on left rc6-check xfrm || true; } | sed -n 's/^FAIL .* the SA 0x0*\(.*\) to 192.0.2.2 has/\1/p' | sort
}

integrity_of_sas()
{
	ipsec_network
	add_sa 0x101 enc 'cbc(rc6)' "$(xfrm_key 32)" auth-trunc 'hmac(sha256)' "$(xfrm_key 32)" 128
	add_sa 0x102 aead 'rfc4106(gcm(rc6))' "$(xfrm_key 28)" 128
	add_sa 0x103 enc 'cbc(aes)' "$(xfrm_key 32)"
	on left rc6-check xfrm
	add_sa 0x104 enc 'rfc3686(ctr(rc6))' "$(xfrm_key 36)"
	add_sa 0x105 enc 'cbc(rc6)' "$(xfrm_key 32)" auth digest_null ''
	assert_fails '^FAIL' on left rc6-check xfrm
	assert_prints "faulty SAs" "104 rfc3686(ctr(rc6)) with no integrity algorithm
105 cbc(rc6) with no integrity algorithm" faulty_sas
}

esp_start "$@"
require_guest
xfrm_learn_rc6
PATH=$TOP/tests/lib/no-systemd:$PATH
install -D -m 644 -t /etc/systemd/system "$EXAMPLES"/*.service
run_test "a site that is not blocked fails, and the remedy blocks it" remedy_blocks
run_test "networks and proposals" verdicts
run_test "a policy that stops only some packets is no block" weaker_policies
run_test "a drop policy of charon is no block" drop_policy_of_charon
run_test "an RC6 connection without the plugin fails" without_the_plugin
run_test "ipsec.conf" ipsec_conf
run_test "SAs without integrity" integrity_of_sas
ktap_finish
