#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest: the steps of docs/ipsec.md work as written, with both examples.

. "$(dirname "$0")/../lib/charon.sh"

TOP=$HERE/../..
EXAMPLES=$TOP/strongswan/examples

# block TEXT: the page's first block of commands that has TEXT.
block()
{
	awk -v text="$1" '/^ *```$/ && index(lines, text) { printf "%s", lines; found = 1; exit }
			  /^ *```/ { lines = ""; next } { lines = lines $0 "\n" }
			  END { exit !found }' "$TOP/docs/ipsec.md"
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

esp_start "$@"
require_guest
require_strongswan
xfrm_learn_rc6

run_test "site to site" with SOURCE=10.1.0.1 follow_steps site-a site-b name=site-b
run_test "road warrior, whose secret is good for no other" secret_is_for_one_name
run_test "a policy that blocks while charon is not there" blocks_without_charon
run_test "ip xfrm" by_hand
ktap_finish
