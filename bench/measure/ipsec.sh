#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: ipsec.sh ROUNDS TURNS DIR
# As root: measure ESP between two namespaces of this kernel.
#
#	        left                           right
#	client -> lan -> encrypt -> wan --- wan -> decrypt -> sink
#
# One CPU does all of it, so a figure covers both ends. Contestant N has its own
# child SA, between 10.1.N.0/24 and 10.2.N.0/24; all are up at the same time.

. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/rig/ipsec.sh"

# Each line has a contestant's name, its proposal and, if the kernel is not to choose, its driver.
# In a driver's name, CTR, SHA and GHASH are replaced by the kernel's best drivers for those.
CONTESTANTS='
null                null
rc6-gcm             rc6_256gcm16
rc6-gcm-template    rc6_256gcm16      seqiv(rfc4106(gcm_base(CTR,GHASH)))
rc6-gcm-generic     rc6_256gcm16      seqiv(rfc4106-gcm-rc6-generic)
rc6-ctr             rc6_256ctr-sha256
rc6-ctr-generic     rc6_256ctr-sha256 seqiv(authenc(SHA,rfc3686(ctr-rc6-generic)))
rc6-cbc             rc6_256-sha256
rc6-cbc-generic     rc6_256-sha256    echainiv(authenc(SHA,cbc-rc6-generic))
aes-gcm             aes256gcm16
aes-gcm-tables      aes256gcm16       seqiv(rfc4106(gcm_base(ctr(aes-generic),ghash-generic)))
aes-cbc             aes256-sha256
chacha20-poly1305   chacha20poly1305
serpent-cbc         serpent256-sha256
twofish-cbc         twofish256-sha256'
SIZES=(40 64 128 342 560 1024 1400)
LAN_MAC=02:00:00:00:01:01
ESP_ALGORITHMS='^(seqiv|echainiv|authenc)[(]'

names=() drivers=()

set_up_network()
{
	ipsec_network
	on left ip -batch - <<-END
	link add lan address $LAN_MAC up type veth peer name client
	link set client up
	link set wan mtu 2000
	route add 10.1.0.0/16 dev lan
	END
	on right ip -batch - <<-END
	link add sink up type dummy
	link set wan mtu 2000
	route add 10.2.0.0/16 via 10.3.0.1 dev sink onlink
	END
	on left sysctl -qw net.ipv4.ip_forward=1
	on right sysctl -qw net.ipv4.ip_forward=1 net.ipv6.conf.sink.disable_ipv6=1
}

start_charons()
{
	local side n proposal

	for side in left right; do
		swanctl_conf $side null
		n=0
		while read -r _ proposal _; do
			n=$((n + 1))
			cat <<-END
			connections { peer { children { child$n {
			  local_ts = 10.${HOST[$side]}.$n.0/24
			  remote_ts = 10.${HOST[${PEER[$side]}]}.$n.0/24
			  esp_proposals = $proposal
			  rekey_time = 0
			} } } }
			END
			on $side ip address add "10.${HOST[$side]}.$n.1/32" dev lo
		done < <(sed 1d <<<"$CONTESTANTS") >"$IPSEC_DIR/$side/swanctl/conf.d/children.conf"
		charon_start $side 'send_vendor_id = yes' 'install_routes = no'
	done
	charons_load >/dev/null
}

# bring_up N [DRIVER]: start contestant N's tunnel, and print the driver that its SAs got.
bring_up()
{
	local wanted=${2:-} before ghash priority status=0

	if [[ -n $wanted ]]; then
		# From Linux 7.3 GHASH is a library, which the template knows by this name.
		ghash=$(best_driver ghash)
		wanted=${wanted/GHASH/${ghash:-ghash-lib}}
		wanted=${wanted/CTR/$(best_driver 'ctr(rc6)')}
		wanted=${wanted/SHA/$(best_driver 'hmac(sha256)')}
		"$TOP/bench/measure/set-priority.pl" "$wanted" || return
		priority=$(crypto_drivers | awk -v driver="$wanted" '$2 == driver { print $3 }')
		"$TOP/bench/measure/set-priority.pl" "$wanted" 100000
	fi
	before=$(crypto_drivers)
	swan left --initiate --child "child$1" --timeout 60 >/dev/null || status=$?
	driver_gained "$before" "$ESP_ALGORITHMS"
	[[ -z $wanted ]] || "$TOP/bench/measure/set-priority.pl" "$wanted" "$priority"
	return $status
}

bring_up_contestants()
{
	local n=0 name wanted driver

	while read -r name _ wanted; do
		n=$((n + 1))
		if ! driver=$(bring_up $n "$wanted" </dev/null); then
			progress "Leaving out $name: this kernel or strongSwan does not have it"
		elif [[ -z $driver ]]; then
			fail "cannot tell which driver serves $name"
		elif [[ " ${drivers[*]} " != *" $driver "* ]]; then
			names[n]=$name drivers[n]=$driver
		fi
	done < <(sed 1d <<<"$CONTESTANTS")
}

# Print a line for time_traffic.py for each contestant and each kind of traffic.
list_cells()
{
	local traffic n host

	for traffic in "${SIZES[@]}" mix tcp; do
		# TCP runs between the gateways themselves.
		[[ $traffic == tcp ]] && host=1 || host=2
		for n in "${!names[@]}"; do
			echo "${names[n]},\"${drivers[n]}\",$traffic,1 $traffic 10.1.$n.$host 10.2.$n.$host"
		done
	done
}

start_measuring aesni_intel ghash_clmulni_intel ghash_generic sha256_ssse3 \
	{chacha,poly1305}_{x86_64,neon} serpent_avx2 twofish_avx_x86_64
xfrm_learn_rc6

progress "Bringing up tunnels"
set_up_network
start_charons
bring_up_contestants
for ((round = 1; round <= rounds; round++)); do
	progress "Round $round of $rounds"
	list_cells | on left "$TOP/bench/measure/time_traffic.py" "$turns" "/run/netns/${NETNS[right]}" |
		sed "s/^/$round,/" >>"$samples"
done
