#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest: the steps of docs/ipsec.md work as written, and so does the AF_ALG example.

. "$(dirname "$0")/../lib/site.sh"

SITE_A=swanctl/conf.d/site-a.conf SITE_B=swanctl/conf.d/site-b.conf
declare -A FAR ALL_LEAKS=([left]='sent forwarded received let-in' [right]='sent forwarded received let-in')
PATH=$TOP/tests/lib/no-systemd:$PATH

# type_in SIDE TEXT...: run those blocks in one shell, beside that side's charon if it has one.
type_in()
{
	local text place=beside_charon

	for text in "${@:2}"; do
		block "$text"
	done >"$SCRATCH/commands"
	[[ -n ${CHARON_PID[$1]:-} ]] || place=on
	$place "$1" env -C "$SCRATCH" bash -ex "$SCRATCH/commands"
}

# add_hosts SIDE FAR: one on that side's LAN, and a stranger who claims an address of the far network.
add_hosts()
{
	FAR[$1]=$2
	add_host "$1" lan "${HOST[$1]}"
	add_host "$1" stranger "$2"
}

# leaks SIDE: print the ways in which a ping crosses that machine in the clear, given INNER.
# "sent" and "forwarded" are seen on the wire, and the other two by the ping's receiver.
leaks()
{
	local far=10.${FAR[$1]}.0.1 own=10.${HOST[$1]}.0.1 lan=10.${HOST[$1]}.0.130 counter=IcmpInEchos
	local way from to address before ways=()

	[[ ${INNER:-4} == 4 ]] ||
		far=fd00:${FAR[$1]}::1 own=fd00:${HOST[$1]}::1 lan=fd00:${HOST[$1]}::9:2 counter=Icmp6InEchos
	for way in "sent $1" "forwarded $1-lan"; do
		read -r way from <<<"$way"
		capture nsenter --net="/run/netns/${NETNS[$from]}" sh -c "ping -c 1 -W 0.1 $far; true" >&2
		[[ $(sent "$1" clear | wc -l) == 0 ]] || ways+=("$way")
	done
	for way in "received $1 $own" "let-in $1-lan $lan"; do
		read -r way to address <<<"$way"
		[[ -n ${NETNS[$1-stranger]:-} ]] || break
		before=$(snmp "$to" "$counter")
		on "$1-stranger" ping -c 1 -W 0.1 "$address" >&2 || true
		[[ $(snmp "$to" "$counter") == "$before" ]] || ways+=("$way")
	done
	echo "${ways[*]}"
}

# assert_closed SIDE WHEN: nothing leaks. As a control, everything does while the unit is stopped.
assert_closed()
{
	local unit=rc6-no-plaintext@10.${FAR[$1]}.0.0-$((FAR[$1] == 3 ? 24 : 16))

	assert_no "leaks at the $1 $2" leaks "$1"
	on "$1" systemctl stop "$unit"
	assert_prints "leaks at the $1 $2, without the unit" "${ALL_LEAKS[$1]}" leaks "$1"
	on "$1" systemctl start "$unit"
}

# start_charon SIDE [SETTING]: with the installed vendor ID. If a peer refuses because it has
# not loaded its connections yet, the trap fires again after 5 seconds and not the usual 165.
start_charon()
{
	charon_start "$1" "${@:2}" 'plugins { kernel-netlink { xfrm_acq_expires = 5 } }' \
		'}' 'include /etc/strongswan.d/rc6-vendor-id.conf' 'charon {'
}

stop_charon()
{
	stop_process "${CHARON_PID[$1]}"
	unset "CHARON_PID[$1]"
}

kill_charon()
{
	kill -KILL "${CHARON_PID[$1]}"
	wait "${CHARON_PID[$1]}" || true
}

# follow_steps site|road: the steps after the first. charon starts after the block, as it does at boot.
follow_steps()
{
	local -A example=([left]=site-a [right]=site-b) names=([left]=name=site-a [right]='at site B')
	local side copy pool=1

	if [[ $1 == road ]]; then
		example=([left]=road-warrior [right]=gateway)
		names=([left]=name=laptop [right]='at the gateway')
		SOURCE=10.3.0.1 pool=3
		# A laptop forwards nothing.
		ALL_LEAKS[left]='sent received'
	fi
	ipsec_network
	on right ip route add default via 192.0.2.1
	add_hosts left 2
	add_hosts right "$pool"
	for side in left right; do
		type_in "$side" "${names[$side]}" 'example:?'
		copy=/etc/swanctl/conf.d/${example[$side]}.conf
		sed "${EDIT:-}" "$copy" >"$IPSEC_DIR/$side/swanctl/conf.d/tunnel.conf"
		rm "$copy"
		cp /etc/swanctl/swanctl.conf "$IPSEC_DIR/$side/swanctl"
		type_in "$side" "${names[$side]}" 'far:?'
		[[ $1$side == roadleft ]] || type_in "$side" ip_forward
		assert_closed "$side" "before charon starts"
		start_charon "$side" "${SETTINGS:-}"
	done

	type_in left "${names[left]}" 'secrets {'
	cp "$IPSEC_DIR"/left/swanctl/conf.d/secret* "$IPSEC_DIR/right/swanctl/conf.d"
	swan right --load-all
	type_in left "${names[left]}" --initiate
	assert_listed left CAMELLIA_CBC-256
	assert_listed left "$(grep -o -m 1 'ESP:RC6[^`]*' "$TOP/docs/ipsec.md")"
	assert_sas gcm 256
	check_traffic 1400
	capture ping -c 1 -W 20 -I "${SOURCE:-10.1.0.1}" 10.2.0.130
	assert_no_plaintext
}

# assert_outages_closed SIDE: its tunnel is up at first.
assert_outages_closed()
{
	stop_charon "$1"
	assert_closed "$1" "after charon has stopped"

	start_charon "$1"
	swan "$1" --load-all
	echo '}' >"$IPSEC_DIR/$1/swanctl/conf.d/typo.conf"
	swan "$1" --load-all >"$SCRATCH/said" || true
	grep 'syntax error' "$SCRATCH/said"
	assert_closed "$1" "with a syntax error"
}

# A packet may have to bring the tunnel up first. None may cross in the clear meanwhile.
is_reachable()
{
	local status=0

	capture ping -c 1 -W 0.2 10.2.0.130 || status=$?
	assert_no_plaintext
	return "$status"
}

# restart_peer stop_charon|kill_charon: the left stays closed, and its tunnel comes back.
restart_peer()
{
	"$1" right
	assert_no "leaks while the peer is away" leaks left
	# After a real crash, the machine would have restarted without them.
	on right ip xfrm state flush
	start_charon right
	swan right --load-all
	wait_until is_reachable
}

site_outages()
{
	follow_steps site
	restart_peer stop_charon
	assert_outages_closed left
}

# A road warrior's trap is for any source address, as the unit's policies are. So this test
# also shows that charon does not take those for its own, and delete them.
road_warrior_outages()
{
	follow_steps road
	restart_peer stop_charon
	assert_logged left 'restarting CHILD_SA office'
	assert_outages_closed left
	assert_outages_closed right
}

# peer_crashes site|road: with shorter timers, or charon would take three minutes to notice.
peer_crashes()
{
	EDIT='s/dpd_delay = .*/dpd_delay = 1s/' SETTINGS=$'retransmit_tries = 2\nretransmit_timeout = 0.5' \
		follow_steps "$1"
	restart_peer kill_charon
	assert_logged left 'giving up after 2 retransmits'
}

takes_tunnel_down()
{
	follow_steps road
	type_in left --terminate
	assert_prints "leaks once the tunnel is down" "${ALL_LEAKS[left]}" leaks left
	assert_no "SAs with keys" keyed_sas left
	type_in left --install
	# The laptop has moved to another address meanwhile.
	on left sysctl -qw net.ipv4.conf.wan.promote_secondaries=1
	on left ip address add 192.0.2.3/24 dev wan
	on left ip address delete 192.0.2.1/24 dev wan
	wait_until is_reachable
	stop_charon left
	assert_closed left "after the tunnel was brought back"
}

# A secret that also named the gateway would be good for every road warrior's name.
secret_is_for_one_name()
{
	follow_steps road
	swan left --terminate --ike gateway
	sed -i 's/laptop/other/' "$IPSEC_DIR"/left/swanctl/conf.d/*.conf
	swan left --load-all
	assert_fails AUTHENTICATION_FAILED swan left --initiate --child office --timeout "$PATIENCE"
}

# The left turns into a second branch, whose secret and connection join the first one's at the right.
second_branch()
{
	local files

	follow_steps site
	files=$IPSEC_DIR/left/swanctl/conf.d
	assert_fails 'cannot overwrite' type_in left name=site-a 'secrets {'
	swan left --terminate --ike site-b
	rm "$files"/secret*
	name=site-c.example.org type_in left 'secrets {'
	cp "$files"/secret* "$IPSEC_DIR/right/swanctl/conf.d"
	sed s/site-a/site-c/ /usr/share/rc6-ipsec/site-b.conf >"$IPSEC_DIR/right/swanctl/conf.d/site-c.conf"
	swan right --load-all
	ipsec_initiate
	swan left --terminate --ike site-b
	sed -i s/site-a/site-c/ "$files/tunnel.conf"
	connect_sites
	assert_listed right site-c.example.org
}

by_hand()
{
	ipsec_network
	block 'ip xfrm state add' | on left bash -ex
	assert_says '^00001000 esp gcm [0-9a-f]{72} $' rc6_sas left
}

# add_block FILE PATTERN TEXT: insert the manual's block that has TEXT after each line that
# matches. A later setting overrides an earlier one.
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

# widen NETWORK: the left's tunnel leads there, and not only to the right's 10.2.0.0/16.
widen()
{
	sed -i "s,10.2.0.0/16,$1," "$IPSEC_DIR"/{left,right}/swanctl/conf.d/*.conf
}

# The functions from here to "network" each prepare one row of its table.
branch()
{
	widen "$1"
	add_block left/"$SITE_A" 'children {' 'mode = pass'
	type_in left rc6-own-network@10
	far=${1/\//-} type_in left 'far:?'
}

both_families()
{
	add_block left/"$SITE_A" remote_ts fd00:1::/64
	sed -i 's/local_ts/remote_ts/; t; s/remote_ts/local_ts/' "$SCRATCH/settings"
	sed -i "/remote_ts/r $SCRATCH/settings" "$IPSEC_DIR/right/$SITE_B"
	far=$(grep -o -m 1 'far=fd[^`]*' "$TOP/docs/ipsec.md" | sed -n '1 s/far=//p') type_in left 'far:?'
	far=10.2.0.0-16 type_in left 'far:?'
}

inside_own_network()
{
	type_in left 'policies add'
	on left systemctl start rc6-own-network@10.{0.0.0-8,2.0.0-16}
}

# A router between the sides passes only 1492 bytes from the left, and says so by ICMP.
laptop()
{
	add_namespace router
	on right ip link set wan netns "${NETNS[router]}" name lan
	on router sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1
	on router ip -batch - <<-END
	link set lan up
	link add wan up mtu 1500 type veth peer name wan netns ${NETNS[right]}
	address add 192.0.2.254/24 dev lan
	address add 2001:db8::fe/64 dev lan nodad
	address add 192.0.2.253/32 dev wan
	address add 2001:db8::fd/128 dev wan nodad
	route add 192.0.2.2 dev wan mtu lock 1492
	route add 2001:db8::2 dev wan mtu lock 1492
	END
	on right ip -batch - <<-END
	link set wan up
	address add 192.0.2.2/24 dev wan
	address add 2001:db8::2/64 dev wan nodad
	route add default via 192.0.2.253
	route add default via 2001:db8::fd
	route add 192.0.2.1 via 192.0.2.253
	route add 2001:db8::1 via 2001:db8::fd
	END
	on left ip -batch - <<-END
	route delete 10.2.0.0/16
	route delete fd00:2::/64
	route replace default via 192.0.2.254
	route add default via 2001:db8::fe
	route add 192.0.2.2 via 192.0.2.254
	route add 2001:db8::2 via 2001:db8::fe
	END
	widen 0.0.0.0/0
	type_in left @::-0
}

laptop_with_ipv6()
{
	laptop
	sed -i 's/0\.0\.0\.0/::/; s/192.0.2.2/2001:db8::2/; s,10.3.0.0/24,fd00:3::/120,' \
		"$IPSEC_DIR"/{left,right}/swanctl/conf.d/*.conf
}

masquerades()
{
	masquerade
	type_in left no-nat.nft
	far=10.2.0.0-16 type_in left 'far:?'
}

xfrm_interface()
{
	add_block left/"$SITE_A" esp_proposals if_id_in
	type_in left 'type xfrm'
}

vti()
{
	SETTINGS='install_routes = no'
	sed -i '/esp_proposals/a mark_in = 7\nmark_out = 7' "$IPSEC_DIR/left/$SITE_A"
	block 'type xfrm' | sed 's/xfrm dev.*/vti local 192.0.2.1 remote 192.0.2.2 key 7/' | on left sh -ex
}

# network EXAMPLE FAMILY PREPARE...: while the tunnel is up, an upload gets through it and rc6-check
# has no complaint. Nothing leaks before, nor once charon has been stopped or killed. The LAN always
# reaches its gateway.
network()
{
	local INNER=$2 client=left-lan ends=(site-a site-b net) end

	[[ $1 == site ]] || client=left ends=(road-warrior gateway office)
	copy_examples "${ends[@]::2}"
	on left ip route add default via 192.0.2.2
	on left sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.all.forwarding=1
	# Routes do not stop what comes in, so a route-based tunnel meets no stranger.
	FAR[left]=2
	add_host left lan 1
	[[ $3 == @(xfrm_interface|vti) ]] || add_host left stranger 2
	assert_says '^sent forwarded' leaks left
	"${@:3}"
	assert_no "leaks before charon starts" leaks left

	start_charon right
	swan right --load-all
	start_iperf_server
	for end in stop_charon kill_charon; do
		start_charon left "${SETTINGS:-}"
		swan left --load-all
		swan left --initiate --child "${ends[2]}" --timeout "$PATIENCE"
		assert_sas gcm 256
		capture nsenter --net="/run/netns/${NETNS[$client]}" \
			timeout 30 iperf3 --client "$(address right)" --bytes 300K --window 32K
		assert_no_plaintext
		[[ $3 != both_families ]] || INNER=4 check_traffic 1400
		assert_no "rc6-check's complaints" complaints beside_charon left
		on "$client" ping -c 1 -W 20 10.1.0.1
		"$end" left
		assert_no "leaks after $end" leaks left
		on "$client" ping -c 1 -W 20 10.1.0.1
	done
	[[ $3 != @(xfrm_interface|vti) ]] || on left ip link delete ipsec0
	assert_no "leaks at the end" leaks left
}

# send_udp HOST ADDRESS PORT FROM-PORT
send_udp()
{
	on "$1" perl -MIO::Socket::IP -e '(IO::Socket::IP->new(Proto => "udp", PeerHost => $ARGV[0],
		PeerPort => $ARGV[1], LocalPort => $ARGV[2]) // die $@)->send("") // die $!' "${@:2}"
}

# A laptop's trap for every address is in the way too.
link_needs()
{
	local from to address ports expected before end

	copy_examples road-warrior gateway
	# That plugin would take the client's port.
	start_charon left 'plugins { dhcp { load = no } }'
	add_host left lan 1
	on left sysctl -qw net.ipv4.ip_forward=1
	sed -i 's,_ts = .*,_ts = 0.0.0.0/0\, ::/0,' "$IPSEC_DIR"/left/swanctl/conf.d/*.conf
	on left systemctl start rc6-no-plaintext@10.2.0.0-16 rc6-own-network@10.1.0.0-16
	assert_fails 'not permitted' send_udp left 10.2.0.1 67 68
	type_in left @::-0
	for end in 'swan left --load-conns' 'stop_charon left'; do
		$end
		on left ping -c 1 -W 20 ::1
		send_udp left ff02::1:2%wan 547 546
		while read -r -u 3 from to address ports expected; do
			before=$(($(snmp "$to" UdpNoPorts) + $(snmp "$to" Udp6NoPorts)))
			send_udp "$from" "$address" "${ports#*-}" "${ports%-*}" || true
			assert_equal "datagrams from $from with ports $ports" "$((before + expected))" \
				"$(($(snmp "$to" UdpNoPorts) + $(snmp "$to" Udp6NoPorts)))"
		done 3<<-END
		left     right 192.0.2.2   68-67   1
		right    left  192.0.2.1   67-68   1
		right    left  2001:db8::1 547-546 1
		left     right 10.2.0.1    67-67   0
		left     right fd00:2::1   547-547 0
		left-lan right 10.2.0.1    68-67   0
		END
	done
}

bad_networks()
{
	local network

	ipsec_network
	for network in office default 10.2-16 010.2.0.0-16 10.2.0.0-016 10.2.0.0-; do
		assert_fails 'is not a network such as' on left systemctl start "rc6-no-plaintext@$network"
	done
	assert_fails 'inet prefix|valid prefix' on left systemctl start rc6-own-network@10.2.0.0-33
	assert_no "policies" on left ip xfrm policy
}

certificates()
{
	local side

	start_examples site-a site-b
	rm "$IPSEC_DIR"/{left,right}/swanctl/conf.d/secret.conf
	type_in left 'pki --self'
	for side in left:site-a right:site-b; do
		example=${side#*:} name=${side#*:}.example.org type_in "${side%:*}" 'pki --issue' x509ca
	done
	connect_sites
	assert_logged left "authentication of 'site-b.example.org' with ECDSA"
}

call_charon_nm()
{
	busctl --address="$DBUS_SYSTEM_BUS_ADDRESS" call "$NM.strongswan" "/${NM//.//}/VPN/Plugin" "$@"
}

# The test takes NetworkManager's place on the bus, with the settings that the manual names.
network_manager()
{
	local NM=org.freedesktop.NetworkManager ike esp
	export DBUS_SYSTEM_BUS_ADDRESS=unix:path=$SCRATCH/bus

	copy_examples road-warrior gateway
	start_charon right
	swan right --load-all
	dbus-daemon --session --nofork --address="$DBUS_SYSTEM_BUS_ADDRESS" &
	defer stop_process $!
	wait_until test -S "$SCRATCH/bus"
	type_in left charon-nm.conf
	defer rm /etc/strongswan.d/rc6-nm.conf
	nsenter --net="/run/netns/${NETNS[left]}" /usr/lib/ipsec/charon-nm &
	defer stop_process $!
	wait_until call_charon_nm org.freedesktop.DBus.Peer Ping
	IFS='`' read -r _ ike _ esp _ < <(grep 'for IKE, and' "$TOP/docs/ipsec.md")
	call_charon_nm "$NM.VPN.Plugin" Connect 'a{sa{sv}}' 2 \
		connection 3 id s office type s vpn uuid s 00000000-0000-4000-8000-000000000006 \
		vpn 3 service-type s "$NM.strongswan" secrets 'a{ss}' 1 password "for tests only, $IPSEC_DIR" \
		data 'a{ss}' 8 address 192.0.2.2 remote-identity gateway.example.org method psk user laptop \
		virtual yes proposal yes ike "$ike" esp "$esp"
	wait_until has_both_sas
	assert_sas gcm 256
	assert_no "charon's sockets" find /run -name charon.vici -o -name charon.ctl
}

has_both_sas()
{
	[[ $(rc6_sas left | wc -l) == 2 ]]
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

af_alg()
{
	assert_prints "the ciphertext" "$(sed -n 's/^`\([0-9a-f]\{32\}\)`.*/\1/p' "$TOP/docs/architecture.md")" \
		with_af_alg python3 -c "$(block AF_ALG architecture)"
}

esp_start "$@"
require_guest
require_strongswan
xfrm_learn_rc6
mkdir -p /etc/sysctl.d

run_test "steps: a site is closed in every outage" site_outages
run_test "steps: a road warrior and its gateway are closed in every outage" road_warrior_outages
run_test "steps: a site reconnects after its peer crashed" peer_crashes site
run_test "steps: a road warrior reconnects after its gateway crashed" peer_crashes road
run_test "steps: a road warrior takes its tunnel down" takes_tunnel_down
run_test "steps: a road warrior's secret is good for no other" secret_is_for_one_name
run_test "steps: a second branch leaves the first one's secret alone" second_branch
while IFS='|' read -r -u 3 name row; do
	# shellcheck disable=SC2086
	run_test "network: $name" network $row
done 3<<-END
	a branch inside its far network|	site 4 branch 10.0.0.0/8
	a branch with a full tunnel|		site 4 branch 0.0.0.0/0
	both families in one tunnel|		site 6 both_families
	a far site inside the own network|	site 4 inside_own_network
	a full tunnel with an MTU of 1492|	road 4 laptop
	the same over IPv6|			road 6 laptop_with_ipv6
	a gateway that masquerades|		site 4 masquerades
	an XFRM interface|			site 4 xfrm_interface
	a VTI|					site 4 vti
END
run_test "block: loopback and a DHCP client pass, and other DHCP does not" link_needs
run_test "block: a bad network is refused" bad_networks
run_test "certificates" certificates
run_test "NetworkManager" network_manager
run_test "ip xfrm" by_hand
run_test "behind a NAT" behind_a_nat
run_test "rekeying" rekeying
run_test "AF_ALG" af_alg
ktap_finish
