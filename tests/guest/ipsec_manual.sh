#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest: the steps of docs/ipsec.md work as written, and so does the AF_ALG example.

. "$(dirname "$0")/../lib/charon.sh"

TOP=$HERE/../..
SITE_A=swanctl/conf.d/site-a.conf SITE_B=swanctl/conf.d/site-b.conf

# block TEXT [PAGE]: the page's first block of commands that has TEXT.
block()
{
	awk -v text="$1" '/^ *```$/ && index(lines, text) { printf "%s", lines; found = 1; exit }
			  /^ *```/ { lines = ""; next } { lines = lines $0 "\n" }
			  END { exit !found }' "$TOP/docs/${2:-ipsec}.md"
}

# type_in SIDE TEXT...: run those blocks in one shell.
type_in()
{
	local text

	for text in "${@:2}"; do
		block "$text"
	done >"$SCRATCH/commands"
	beside_charon "$1" bash -ex "$SCRATCH/commands"
}

# follow_steps LEFT_EXAMPLE RIGHT_EXAMPLE TEXT: TEXT picks the block of step 2.
follow_steps()
{
	local side names=$3

	ipsec_network
	block vendor-id.conf | bash -ex
	for side in left right; do
		cp "$EXAMPLES/$1.conf" "$IPSEC_DIR/$side/swanctl/conf.d"
		cp /etc/swanctl/swanctl.conf "$IPSEC_DIR/$side/swanctl"
		charon_start "$side" '}' 'include /etc/strongswan.d/vendor-id.conf' 'charon {'
		shift
	done

	# A host on the right's network, which only forwarding can reach.
	unshare --net sleep 600 &
	defer stop_process $!
	wait_until test ! /proc/$!/ns/net -ef /proc/self/ns/net
	on right ip -batch - <<-END
	link add lan up type veth peer name lan netns $!
	address add 10.2.1.1/24 dev lan
	END
	nsenter --target $! --net ip -batch - <<-END
	link set lan up
	address add 10.2.1.2/24 dev lan
	route add default via 10.2.1.1
	END

	type_in left "$names" 'secrets {'
	cp "$IPSEC_DIR"/left/swanctl/conf.d/secret* "$IPSEC_DIR/right/swanctl/conf.d"
	swan right --load-all
	type_in left "$names" --initiate
	assert_listed left CAMELLIA_CBC-256
	assert_listed left "$(grep -o -m 1 'ESP:RC6[^`]*' "$TOP/docs/ipsec.md")"
	assert_sas gcm 256
	check_traffic 1400

	assert_fails ' 0 received' on left ping -c 1 -W 0.5 -I "$SOURCE" 10.2.1.2
	mkdir -p /etc/sysctl.d
	type_in right ip_forward
	capture ping -c 1 -W 20 -I "$SOURCE" 10.2.1.2
	assert_no_plaintext
}

# A secret that also named the gateway would be good for every road warrior's name.
secret_is_for_one_name()
{
	SOURCE=10.3.0.1 follow_steps road-warrior gateway name=laptop
	swan left --terminate --ike gateway
	sed -i 's/laptop/other/' "$IPSEC_DIR"/left/swanctl/conf.d/*.conf
	swan left --load-all
	assert_fails AUTHENTICATION_FAILED swan left --initiate --child office --timeout "$PATIENCE"
}

blocks_without_charon()
{
	start_examples site-a site-b
	assert_prints "packets in the clear, at first" 3 clear_packets
	block 'action block' | on left bash -ex
	assert_prints "packets in the clear" 0 clear_packets
	charons_load
	ipsec_initiate
	check_traffic 1400
	stop_process "${CHARON_PID[left]}"
	assert_prints "packets in the clear, once charon has stopped" 0 clear_packets
}

by_hand()
{
	ipsec_network
	block 'ip xfrm state add' | on left bash -ex
	assert_says '^00001000 esp gcm [0-9a-f]{72} $' rc6_sas left
}

# add_block FILE PATTERN TEXT: put that block after each line that matches, which it overrides.
add_block()
{
	block "$3" >"$SCRATCH/settings"
	sed -i "/$2/r $SCRATCH/settings" "$IPSEC_DIR/$1"
}

connect_sites()
{
	charons_load
	ipsec_initiate
	assert_sas gcm 256
	check_traffic 1400
}

lose_the_plugin()
{
	stop_process "${CHARON_PID[left]}"
	charon_start left 'plugins { rc6 { load = no } }'
	assert_fails 'config discarded' swan left --load-all
}

both_families()
{
	start_examples site-a site-b
	add_block left/"$SITE_A" remote_ts fd00:1::/64
	sed -i 's/local_ts/remote_ts/; t; s/remote_ts/local_ts/' "$SCRATCH/settings"
	sed -i "/remote_ts/r $SCRATCH/settings" "$IPSEC_DIR/right/$SITE_B"
	connect_sites
	INNER=6 check_traffic 1400
	lose_the_plugin
	SOURCE=fd00:1::1 assert_prints "IPv6 packets in the clear" 0 clear_packets fd00:2::1
}

# The right sees the left as 192.0.2.9.
behind_a_nat()
{
	start_examples site-a site-b
	on left tc -batch - <<-END
	qdisc add dev wan clsact
	filter add dev wan egress protocol ip u32 match u32 0 0 action nat egress 192.0.2.1 192.0.2.9
	filter add dev wan ingress protocol ip u32 match u32 0 0 action nat ingress 192.0.2.9 192.0.2.1
	END
	on right ip neighbour add 192.0.2.9 lladdr 02:00:00:00:00:01 dev wan
	add_block right/"$SITE_B" 'remote_addrs = 192' %any
	ESP_KIND=udp-esp connect_sites
	assert_logged left 'local host is behind NAT'
}

xfrm_interface()
{
	start_examples site-a site-b
	add_block left/"$SITE_A" esp_proposals if_id_in
	sed -i '/^    site-b-guard {/,/^    }/d' "$IPSEC_DIR/left/$SITE_A"
	type_in left 'type xfrm'
	connect_sites
	assert_says '"rx":."bytes":[0-9]+,"packets":1,' on left ip -s -json link show ipsec0
	lose_the_plugin
	assert_prints "packets in the clear" 0 clear_packets
}

rekeying()
{
	start_examples site-a site-b
	add_block left/"$SITE_A" esp_proposals rekey_packets
	connect_sites
	assert_says 'soft (1[89]|20)[0-9]{8}\(packets\)' on left ip -s xfrm state
	type_in left --rekey
	wait_until has_rekeyed 1
	check_traffic 1400
}

# stays_in_order CPU: pings from there, 16 at a time, are all answered in their order.
stays_in_order()
{
	on left timeout 120 taskset -c "$1" ping -n -A -l 16 -c 500 -W 20 -s 1372 -I 10.1.0.1 10.2.0.1 |
		awk -F '[= ]' '/icmp_seq/ && $6 != ++replies || /wrong|BAD/ { print; bad = 1 }
			       END { exit bad || replies != 500 }' ||
		fail "packets from CPU $1 were lost, changed or reordered"
}

# This driver stays until reboot, so the test comes last.
pcrypt()
{
	(($(nproc) > 1)) || skip "needs two CPUs"
	start_examples site-a site-b
	connect_sites
	type_in left tcrypt
	wait_until has_rekeyed 1
	assert_says "^pcrypt.*rc6-$(expected_backend)" drivers_in_use "${XFRM_NAME[gcm]}"
	check_traffic
	stays_in_order 0
	assert_prints "packets that ESP dropped" 0 xfrm_errors right
}

# has_own_sa CPU: the first packets from a CPU go through the common SA.
has_own_sa()
{
	on left taskset -c "$1" ping -c 1 -W 20 -I 10.1.0.1 10.2.0.1
	[[ $(swan left --list-sas --pretty) == *"cpu = $1"$'\n'* ]]
}

per_cpu_sas()
{
	local cpu first

	(($(nproc) > 1)) || skip "needs two CPUs"
	start_examples site-a site-b
	[[ $(swan left --version) != *@(5.9.8|6.0.1) ]] || skip "needs strongSwan 6.0.2"
	add_block left/"$SITE_A" esp_proposals per_cpu_sas
	add_block right/"$SITE_B" esp_proposals per_cpu_sas
	connect_sites
	for cpu in 0 1; do
		wait_until has_own_sa "$cpu"
	done
	stays_in_order 0 &
	first=$!
	stays_in_order 1
	wait "$first"
	assert_equal "SAs that carried one CPU's pings" 2 \
		"$(swan left --list-sas --pretty | grep -c 'packets-out = 5[0-9][0-9]$')"
	assert_prints "packets that ESP dropped" 0 xfrm_errors right
	check_traffic 1400
}

af_alg()
{
	# shellcheck disable=SC2016
	assert_prints "the ciphertext" "$(sed -n 's/^`\([0-9a-f]\{32\}\)`.*/\1/p' "$TOP/docs/architecture.md")" \
		with_af_alg python3 -c "$(block AF_ALG architecture)"
}

esp_start "$@"
require_guest
require_strongswan
xfrm_learn_rc6

run_test "site to site" with SOURCE=10.1.0.1 follow_steps site-a site-b name=site-b
run_test "road warrior, whose secret is good for no other" secret_is_for_one_name
run_test "a policy that blocks while charon is not there" blocks_without_charon
run_test "ip xfrm" by_hand
run_test "IPv4 and IPv6 in one tunnel" both_families
run_test "behind a NAT" behind_a_nat
run_test "an XFRM interface, which is its own guard" xfrm_interface
run_test "rekeying" rekeying
run_test "AF_ALG" af_alg
run_test "cores: per-CPU SAs" per_cpu_sas
run_test "cores: pcrypt" pcrypt
ktap_finish
