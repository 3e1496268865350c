#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# In a guest: the steps of docs/ipsec.md work as written, and so does the AF_ALG example.

. "$(dirname "$0")/../lib/charon.sh"

TOP=$HERE/../..
SITE_A=swanctl/conf.d/site-a.conf SITE_B=swanctl/conf.d/site-b.conf
declare -A FAR ALL_LEAKS=([left]='sent forwarded received let-in' [right]='sent forwarded received let-in')
PATH=$TOP/tests/lib/no-systemd:$PATH

# block TEXT [PAGE]: the page's first block of commands that has TEXT.
block()
{
	awk -v text="$1" '/^ *```$/ && index(lines, text) { printf "%s", lines; found = 1; exit }
			  /^ *```/ { lines = ""; next } { lines = lines $0 "\n" }
			  END { exit !found }' "$TOP/docs/${2:-ipsec}.md"
}

# type_in SIDE TEXT...: run those blocks in one shell, beside that side's charon if it has one.
type_in()
{
	local text place=beside_charon

	for text in "${@:2}"; do
		block "$text"
	done >"$SCRATCH/commands"
	[[ -n ${CHARON_PID[$1]:-} ]] || place=on
	$place "$1" env -C "$TOP" bash -ex "$SCRATCH/commands"
}

# The tests start charon themselves, so they leave out the restart that follows this.
write_vendor_id()
{
	block vendor-id.conf | grep -v 'systemctl restart' | bash -ex
}

# add_host SIDE NAME NETWORK: a machine "SIDE-NAME" on a link of its own, with SIDE as its router.
# Its addresses are 10.NETWORK.0.130 and fd00:NETWORK::9:2.
add_host()
{
	local host=$1-$2 ipv4=10.$3.0 ipv6=fd00:$3::9

	NETNS[$host]=${NETNS[$1]}-$2
	ip netns add "${NETNS[$host]}"
	defer ip netns delete "${NETNS[$host]}"
	on "$1" sysctl -qw net.ipv6.conf.default.accept_dad=0
	on "$1" ip -batch - <<-END
	link add $2 up type veth peer name eth0 netns ${NETNS[$host]}
	address add $ipv4.129/25 dev $2
	address add $ipv6:1/112 dev $2
	END
	on "$host" ip -batch - <<-END
	link set eth0 up
	address add $ipv4.130/25 dev eth0
	address add $ipv6:2/112 dev eth0 nodad
	route add default via $ipv4.129
	route add default via $ipv6:1
	END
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

	[[ ${INNER:-4} == 4 ]] || unit=rc6-no-plaintext@fd00:${FAR[$1]}::-64
	assert_no "leaks at the $1 $2" leaks "$1"
	on "$1" systemctl stop "$unit"
	assert_prints "leaks at the $1 $2, without the unit" "${ALL_LEAKS[$1]}" leaks "$1"
	on "$1" systemctl start "$unit"
}

# start_charon SIDE [SETTING]: with the file that step 1 wrote. If a peer refuses because it has
# not loaded its connections yet, the trap fires again after 5 seconds and not the usual 165.
start_charon()
{
	charon_start "$1" "${@:2}" 'plugins { kernel-netlink { xfrm_acq_expires = 5 } }' \
		'}' 'include /etc/strongswan.d/vendor-id.conf' 'charon {'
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

# follow_steps site|road: all of the numbered steps. charon starts after step 4, as it does at boot.
follow_steps()
{
	local -A example=([left]=site-a [right]=site-b) names=([left]=name=site-b [right]='at site B')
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
	write_vendor_id
	for side in left right; do
		type_in "$side" "${names[$side]}" 'example:?'
		copy=/etc/swanctl/conf.d/${example[$side]}.conf
		sed "${EDIT:-}" "$copy" >"$IPSEC_DIR/$side/swanctl/conf.d/tunnel.conf"
		rm "$copy"
		cp /etc/swanctl/swanctl.conf "$IPSEC_DIR/$side/swanctl"
		type_in "$side" "${names[$side]}" 'systemctl enable'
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

	start_charon "$1" 'plugins { rc6 { load = no } }'
	assert_fails 'config discarded' swan "$1" --load-all
	assert_closed "$1" "without the plugin"
	stop_charon "$1"

	start_charon "$1"
	swan "$1" --load-all
	echo '}' >"$IPSEC_DIR/$1/swanctl/conf.d/typo.conf"
	swan "$1" --load-all >"$SCRATCH/said" || true
	grep 'syntax error' "$SCRATCH/said"
	assert_closed "$1" "with a syntax error"

	# A charon that is killed leaves its policies behind, so this case has no control.
	rm "$IPSEC_DIR/$1/swanctl/conf.d/typo.conf"
	swan "$1" --load-all
	kill_charon "$1"
	assert_no "leaks at the $1 after charon was killed" leaks "$1"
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

# boot_systemd: as the first process of namespaces of its own, with the left's network.
boot_systemd()
{
	local parent

	nsenter --net="/run/netns/${NETNS[left]}" unshare --pid --cgroup --mount-proc --kill-child sh -ec '
		mount -t tmpfs none /run
		mount -t tmpfs none /tmp
		mount --bind /dev/null /dev/console
		mount -t cgroup2 none /sys/fs/cgroup
		container=test exec /lib/systemd/systemd --unit=first-packet.service \
			systemd.firstboot=off' &
	parent=$!
	# unshare ignores SIGTERM while it waits for its child.
	defer kill -KILL "$parent"
	wait_until pgrep --parent "$parent" --exact systemd
	SYSTEMD=(nsenter --target "$(pgrep --parent "$parent")" --all --wd="$TOP")
	wait_until "${SYSTEMD[@]}" systemctl is-active first-packet.service 2>/dev/null
}

has_ended()
{
	[[ ! -d /proc/$1 ]]
}

shut_down_systemd()
{
	"${SYSTEMD[@]}" systemctl --no-block exit
	wait_until has_ended "${SYSTEMD[2]}"
}

# The unit first-packet is ordered as a network manager is, and sends a packet at once.
real_systemd()
{
	local PATH=${PATH#*:}

	[[ -x /lib/systemd/systemd ]] || skip "needs systemd"
	ipsec_network
	cat >/etc/systemd/system/first-packet.service <<-END
	[Unit]
	DefaultDependencies=no
	Wants=sysinit.target
	After=network-pre.target
	[Service]
	Type=oneshot
	RemainAfterExit=yes
	ExecStart=/usr/local/bin/wire capture wan /first-packet sh -c 'ping -c 1 -W 0.1 10.2.0.1; true'
	END
	boot_systemd
	assert_says '^clear' cat /first-packet

	write_vendor_id
	cp "$EXAMPLES/site-a.conf" /etc/swanctl/conf.d
	defer rm /etc/swanctl/conf.d/site-a.conf
	{ block name=site-b; block 'systemctl enable'; } | "${SYSTEMD[@]}" bash -ex
	"${SYSTEMD[@]}" systemctl enable --now rc6-no-plaintext@fd00:2::-64
	assert_says '^ok .* blocks plaintext' "${SYSTEMD[@]}" rc6-check strongswan
	"${SYSTEMD[@]}" systemctl stop rc6-no-plaintext@10.2.0.0-16
	assert_prints "packets in the clear, with the unit stopped" 3 clear_packets
	"${SYSTEMD[@]}" systemctl start rc6-no-plaintext@10.2.0.0-16
	shut_down_systemd
	assert_prints "packets in the clear, after the shutdown" 0 clear_packets

	on left ip xfrm policy flush
	boot_systemd
	assert_no "packets at boot" cat /first-packet
	SOURCE=fd00:1::1 assert_prints "IPv6 packets in the clear" 0 clear_packets fd00:2::1
	"${SYSTEMD[@]}" systemctl disable rc6-no-plaintext@10.2.0.0-16
	assert_says '^WARN .* no unit will after a reboot' "${SYSTEMD[@]}" rc6-check strongswan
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

# block_plaintext NETWORK: step 4, at the left.
block_plaintext()
{
	far=$1 type_in left 'systemctl enable'
}

both_families()
{
	start_examples site-a site-b
	add_hosts left 2
	on left sysctl -qw net.ipv6.conf.all.forwarding=1
	block_plaintext "$(grep -o -m 1 'far=fd[^`]*' "$TOP/docs/ipsec.md" | sed -n '1 s/far=//p')"
	add_block left/"$SITE_A" remote_ts fd00:1::/64
	sed -i 's/local_ts/remote_ts/; t; s/remote_ts/local_ts/' "$SCRATCH/settings"
	sed -i "/remote_ts/r $SCRATCH/settings" "$IPSEC_DIR/right/$SITE_B"
	connect_sites
	INNER=6 check_traffic 1400
	stop_charon left
	INNER=6 assert_closed left "for IPv6"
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
	block_plaintext 10.2.0.0-16
	type_in left 'type xfrm'
	connect_sites
	assert_says '"rx":."bytes":[0-9]+,"packets":1,' on left ip -s -json link show ipsec0
	add_hosts left 2
	type_in left ip_forward
	capture nsenter --net="/run/netns/${NETNS[left-lan]}" ping -c 1 -W 20 10.2.0.1
	assert_no_plaintext
	stop_charon left
	assert_no "leaks without charon" leaks left
	on left ip link delete ipsec0
	on left ip route add 10.2.0.0/16 via 192.0.2.2
	assert_closed left "without the interface"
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

# The pcrypt driver stays until reboot, so this test comes last.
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

# has_own_sa CPU: send a ping from that CPU, and see whether it has an SA of its own yet.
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
mkdir -p /etc/sysctl.d /etc/systemd/system

run_test "steps: a site is closed in every outage" site_outages
run_test "steps: a road warrior and its gateway are closed in every outage" road_warrior_outages
run_test "steps: a site reconnects after its peer crashed" peer_crashes site
run_test "steps: a road warrior reconnects after its gateway crashed" peer_crashes road
run_test "steps: a road warrior takes its tunnel down" takes_tunnel_down
run_test "steps: a road warrior's secret is good for no other" secret_is_for_one_name
run_test "systemd: the block is there before the first packet" real_systemd
run_test "ip xfrm" by_hand
run_test "IPv4 and IPv6 in one tunnel" both_families
run_test "behind a NAT" behind_a_nat
run_test "an XFRM interface" xfrm_interface
run_test "rekeying" rekeying
run_test "AF_ALG" af_alg
run_test "cores: per-CPU SAs" per_cpu_sas
run_test "cores: pcrypt" pcrypt
ktap_finish
