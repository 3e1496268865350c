#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest: "make bench-ipsec PEER=" from the left namespace to the right.

. "$(dirname "$0")/../lib/charon.sh"

bench()
{
	beside_charon left env RC6_HAVE_TOOLS=1 make -s -C "$HERE/../.." bench-ipsec QUICK=1 \
		CSV="$IPSEC_DIR/csv" PLOT="$IPSEC_DIR/svg" "$@"
}

# Beside the examples' child "net", this adds "six" for IPv6. The left also gets "aes", for the
# same networks as "net". A responder chooses a child by its networks alone, so the right's "net"
# must accept both ciphers.
start_sites()
{
	local side here there
	local -A connection=([left]=site-b [right]=site-a) child=([left]=aes [right]=net)
	local -A proposals=([left]=aes256gcm16 [right]='rc6_256gcm16-x25519, aes256gcm16')

	start_examples site-a site-b
	for side in left right; do
		here=${HOST[$side]} there=${HOST[${PEER[$side]}]}
		cat >"$IPSEC_DIR/$side/swanctl/conf.d/with-more.conf" <<-END
		connections { ${connection[$side]} { children {
		  ${child[$side]} {
		        local_ts = 10.$here.0.0/16
		        remote_ts = 10.$there.0.0/16
		        esp_proposals = ${proposals[$side]} }
		  six { local_ts = fd00:$here::/64
		        remote_ts = fd00:$there::/64
		        esp_proposals = rc6_256ctr-sha256-esn }
		} } }
		END
	done
	charons_load
}

# Print the SAs, by their SPIs, and the policies. Counters and times are left out.
tunnels()
{
	local side

	for side in left right; do
		swan "$side" --list-sas | sed -nE 's/^([^ ].*IKEv2).*/\1/p'
		on "$side" ip xfrm state | grep -o 'spi 0x[0-9a-f]*' || true
		on "$side" ip xfrm policy | sort
	done
}

# leaves_tunnels COMMAND...
leaves_tunnels()
{
	local before

	before=$(tunnels)
	"$@"
	assert_prints "the tunnels afterwards" "$before" tunnels
}

# row CONTESTANT TRAFFIC CONDITION: the CSV has that row, and it meets the awk condition.
row()
{
	awk -F , "\$1 == \"$1\" && \$2 == \"$2\" && $3 { found = 1 } END { exit !found }" \
		"$IPSEC_DIR/csv" || fail "no row '$*' in $(<"$IPSEC_DIR/csv")"
}

# The link's speed is limited here, so figures near that limit show that this link was the one
# measured.
compares_children()
{
	local size

	start_sites
	start_iperf_server
	ipsec_initiate
	on left tc qdisc add dev wan root tbf rate 4mbit burst 4kb limit 30kb
	leaves_tunnels assert_says 'site-b/aes: AES_GCM_16-256 by ' bench PEER=10.2.0.1 CHILDREN='net aes'
	assert_equal heading "contestant,traffic,sas,median_pps,min_pps,max_pps,median_mbps,driver,$(
		)best_pps,loss_percent,cpu_percent,transform" "$(head -n 1 "$IPSEC_DIR/csv")"
	for size in 44 64 128 342 560 1024 1400 tcp; do
		row site-b/net "$size" '$12 == "RC6_GCM_16-288" && $8 ~ /rc6-'"$(expected_backend)/"
		row site-b/aes "$size" '$12 == "AES_GCM_16-256" && $8 ~ /aes/ && $7 > 0 && $7 < 4.5'
	done
	row site-b/net 1400 '($7 - $4 * 1400 * 8e-6) ^ 2 < 0.01 && $10 > 0 && $10 < 100 && $11 > 0'
	grep -q 'site-b/aes, AES_GCM_16-256' "$IPSEC_DIR/svg"
}

ipv6_with_a_small_mtu()
{
	start_sites
	start_iperf_server
	on left ip link set wan mtu 1400
	leaves_tunnels assert_says "site-b/six: RC6_CTR-288/HMAC_SHA2_256_128 by .*authencesn.*ctr-rc6-$(
		expected_backend)" bench PEER=fd00:2::1
	# ESP adds 54 bytes here, and pads to a multiple of four.
	assert_equal sizes "64 128 342 560 1024 1346 tcp" "$(sed 1d "$IPSEC_DIR/csv" | cut -d , -f 2 | xargs)"
}

# refused PATTERN VARIABLE...
refused()
{
	leaves_tunnels assert_fails "$1" bench "${@:2}"
	[[ ! -e $IPSEC_DIR/csv && ! -e $IPSEC_DIR/svg ]] || fail "it wrote figures"
}

traffic_outside_the_child()
{
	local protocol

	start_sites
	start_iperf_server
	ipsec_initiate
	# These are UDP and TCP.
	for protocol in 17 6; do
		on left ip xfrm policy add dst 10.2.0.1 proto "$protocol" dir out priority 1
		on right ip xfrm policy add dst 10.2.0.1 proto "$protocol" dir in priority 1
		refused 'the ESP SAs of site-b/net counted .* perhaps in the clear' PEER=10.2.0.1
		on left ip xfrm policy delete dst 10.2.0.1 proto "$protocol" dir out
		on right ip xfrm policy delete dst 10.2.0.1 proto "$protocol" dir in
	done
	# Of two children for the same networks, the newer takes the traffic.
	swan left --initiate --child aes
	refused 'SAs of site-b/net counted 0; another child' PEER=10.2.0.1 CHILDREN=net
}

bad_peers()
{
	start_sites
	refused 'no child whose remote_ts covers 192.0.2.2' PEER=192.0.2.2
	refused 'no child named six whose' PEER=10.2.0.1 CHILDREN=six
	refused "choose from CHILDREN='site-b/aes site-b/net'" PEER=10.2.0.1
	refused "'gateway' does not appear to be an IPv4 or IPv6 address" PEER=gateway
	refused "Connection refused" PEER=10.2.0.1 CHILDREN=net
	refused "timed out" PEER=10.2.0.99 CHILDREN=net
	on right ip xfrm policy add dst 10.2.0.1 proto 17 dir in priority 1 action block
	refused "let TCP and UDP port 5201 through" PEER=10.2.0.1 CHILDREN=net
	on right ip address delete 192.0.2.2/24 dev wan
	refused "not established after 10000ms" PEER=10.2.0.1 CHILDREN=net
}

interrupted()
{
	local job status=0

	bench PEER=10.2.0.1 CHILDREN=net >"$IPSEC_DIR/output" &
	job=$!
	wait_until grep -q 'Round 1' "$IPSEC_DIR/output"
	wait_until pgrep -f 'iperf3 .*--time'
	pkill -TERM -f '^make .*bench-ipsec'
	wait "$job" || status=$?
	assert_equal status 143 "$status"
}

interrupt_leaves_nothing()
{
	start_sites
	start_iperf_server
	leaves_tunnels interrupted
}

esp_start "$@"
require_guest
xfrm_learn_rc6
run_test "two children to one address, over a slow link" compares_children
run_test "a child that is down, IPv6 and a small MTU" ipv6_with_a_small_mtu
run_test "traffic that the child does not count is refused" traffic_outside_the_child
run_test "wrong and unreachable peers" bad_peers
run_test "SIGTERM leaves the tunnels as they were" interrupt_leaves_nothing
ktap_finish
