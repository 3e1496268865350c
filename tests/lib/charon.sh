# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Tests of SAs that charon negotiates, for the stock and the patched daemon.

. "$(dirname "${BASH_SOURCE[0]}")/esp.sh"

declare -gA SWANCTL_NAME=([cbc]=RC6_CBC [ctr]=RC6_CTR [gcm]=RC6_GCM_16)
GCM_WITH_INTEGRITY="child 'net' cannot use RC6-GCM with an integrity algorithm"

# proposal CIPHER KEY_BITS
proposal()
{
	case $1 in
	cbc)	echo "rc6_$2-sha256" ;;
	ctr)	echo "rc6_$2ctr-sha256" ;;
	gcm)	echo "rc6_$2gcm16" ;;
	esac
}

# assert_logged SIDE TEXT
assert_logged()
{
	(wait_until grep -qF -- "$2" "$IPSEC_DIR/$1/log") || fail "$(<"$IPSEC_DIR/$1/log")"
}

# assert_not_logged SIDE TEXT
assert_not_logged()
{
	assert_no "in the $1's log" awk -v text="$2" 'index($0, text)' "$IPSEC_DIR/$1/log"
}

# assert_listed SIDE TEXT
assert_listed()
{
	local listing

	listing=$(swan "$1" --list-sas)
	[[ $listing == *"$2"* ]] || fail "swanctl does not list '$2': $listing"
}

keyed_sas()
{
	on "$1" ip xfrm state | awk '/^\t(enc|aead) /'
}

assert_no_sas()
{
	assert_no "SAs with keys on the left" keyed_sas left
	assert_no "SAs with keys on the right" keyed_sas right
}

# copy_examples LEFT RIGHT: make the network, and give each end that example and a secret.
copy_examples()
{
	local -A example=([left]=$1 [right]=$2)
	local side

	ipsec_network
	for side in left right; do
		cp "/usr/share/rc6-ipsec/${example[$side]}.conf" "$IPSEC_DIR/$side/swanctl/conf.d"
		echo 'include conf.d/*.conf' >"$IPSEC_DIR/$side/swanctl/swanctl.conf"
		write_secret "$side"
	done
}

start_examples()
{
	copy_examples "$1" "$2"
	charon_start left 'send_vendor_id = yes'
	charon_start right 'send_vendor_id = yes'
}

# clear_packets [TO]: send three pings from the left's network, and print how many left unencrypted.
clear_packets()
{
	capture sh -c "for i in 1 2 3; do
			ping -c 1 -W 0.1 -I ${SOURCE:-10.1.0.1} ${1:-10.2.0.1}
		       done; true" >&2
	sent left clear | wc -l
}

# reconnect ESP_PROPOSALS: drop any IKE SA, and negotiate these instead.
reconnect()
{
	swan left --terminate --ike peer || true
	swanctl_conf left "$1"
	swanctl_conf right "$1"
	charons_load
	ipsec_initiate
}

# negotiated CIPHER CHECK...: bring up a tunnel with a 256-bit key, and run the check.
# OPTIONS is added to the proposal.
negotiated()
{
	ipsec_tunnel "$(proposal "$1" 256)${OPTIONS:-}"
	assert_sas "$1" 256
	"${@:2}"
}

# keyword CIPHER KEY_BITS
keyword()
{
	local name=${SWANCTL_NAME[$1]} wire_bits=$(($2 + 8 * SALT_BYTES[$1]))

	ipsec_tunnel "$(proposal "$@")"
	assert_sas "$@"
	check_traffic
	assert_listed left "ESP:$name-$wire_bits"
	assert_logged right "selected proposal: ESP:${name}_$wire_bits/"
}

# falls_to_ctr SIDE: that end offers only CTR, so the other does without GCM.
falls_to_ctr()
{
	local -A offer=([left]='rc6_256gcm16, rc6_256ctr-sha256')

	offer[right]=${offer[left]}
	offer[$1]=rc6_256ctr-sha256
	ipsec_tunnel "${offer[left]}" "${offer[right]}"
	assert_sas ctr 256
	check_traffic 1400
}

# gcm_with_integrity SIDE: that end is unpatched and proposes GCM with an HMAC, which must fail.
gcm_with_integrity()
{
	local -A hmac=([$1]=-sha256)

	ipsec_prepare "rc6_256gcm16${hmac[left]:-}" "rc6_256gcm16${hmac[right]:-}"
	assert_fails 'NO_PROP|no acceptable proposal' ipsec_initiate
	assert_logged "$1" "$GCM_WITH_INTEGRITY"
	assert_not_logged "${PEER[$1]}" "$GCM_WITH_INTEGRITY"
	assert_no "SAs with keys" keyed_sas "$1"
}

check_esn()
{
	assert_equal "SAs with ESN" 2 "$(rc6_sas left | grep -c ' esn ')"
	check_traffic
}

# has_rekeyed COUNT: both ends have seen that many old children deleted.
has_rekeyed()
{
	awk -v count="$1" '/received DELETE for ESP CHILD_SA/ { seen++ }
		END { exit seen < 2 * count }' "$IPSEC_DIR"/{left,right}/log
}

has_replies()
{
	(($(wc -l <"$IPSEC_DIR/pings") > $1))
}

await_more_replies()
{
	wait_until has_replies $(($(wc -l <"$IPSEC_DIR/pings") + 20))
}

# check_rekeying COUNT: rekey from each end while pings flow, and lose none. COUNT of the two
# rekeyings must have a key exchange of their own.
check_rekeying()
{
	local side ping keys count=0 log=$IPSEC_DIR/pings

	: >"$log"
	nsenter --net="/run/netns/${NETNS[left]}" \
		ping -n -i 0.005 -s 1000 -I 10.1.0.1 10.2.0.1 >>"$log" &
	ping=$!
	defer stop_process $ping
	for side in left right; do
		await_more_replies
		swan $side --rekey --child net
		count=$((count + 1))
		wait_until has_rekeyed $count
	done
	await_more_replies
	kill -INT $ping
	wait $ping

	# The last request may be cut off before its reply.
	awk -F '[= ]' '/icmp_seq/ && $6 != ++replies || /wrong|BAD/ { print; bad = 1 }
		/transmitted/ { sent = $1; print }
		END { exit bad || sent < 60 || sent - replies > 1 }' "$log" ||
		fail "packets were lost, changed or reordered"
	assert_prints "key exchanges" "$1" \
		awk '/CREATE_CHILD_SA request.* KE / { n++ } END { print n + 0 }' \
		"$IPSEC_DIR/left/log"
	keys=$(grep -c 'selected proposal: ESP:RC6_' "$IPSEC_DIR/left/log")
	assert_equal "RC6 negotiations" 3 "$keys"
	check_traffic 1400
}

has_moved()
{
	[[ $(on "$1" ip xfrm state | grep -c '^src.* 192.0.2.3\b') == 2 &&
	   $(on "$1" ip xfrm policy | grep -c 'tmpl.* 192.0.2.3\b') == 3 ]]
}

# The left changes its address, and the tunnel must go on with the same SAs.
check_mobike()
{
	local before

	check_traffic 1400
	before=$(rc6_sas left | sort)
	# Switch IPv6 off, or charon would move the tunnel there and not to the new address.
	on left sysctl -qw net.ipv6.conf.wan.disable_ipv6=1 net.ipv4.conf.wan.promote_secondaries=1
	on left ip address add 192.0.2.3/24 dev wan
	on left ip address delete 192.0.2.1/24 dev wan
	wait_until has_moved left
	wait_until has_moved right
	assert_equal "SPIs and keys" "$before" "$(rc6_sas left | sort)"
	check_traffic
}

# run_feature_tests CIPHER: test the features that charon handles differently for each cipher.
run_feature_tests()
{
	local roaming=$'mobike = yes\nlocal_addrs = %any'

	run_test "$1: IPv6 transport" \
		with MODE=transport OUTER=6 INNER=6 negotiated "$1" check_traffic
	run_test "$1: ESN and UDP encapsulation" \
		with OPTIONS=-esn 'CONNECTION=encap = yes' ESP_KIND=udp-esp \
		negotiated "$1" check_esn
	run_test "$1: MOBIKE" with CONNECTION="$roaming" negotiated "$1" check_mobike
	run_test "$1: rekeying with PFS" with OPTIONS=-x25519 negotiated "$1" check_rekeying 2
}
