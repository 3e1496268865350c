# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Checks on the SAs between the namespaces of ipsec.sh, whoever set them up.

. "$(dirname "${BASH_SOURCE[0]}")/ktap.sh"
. "$(dirname "${BASH_SOURCE[0]}")/drivers.sh"
. "$(dirname "${BASH_SOURCE[0]}")/ipsec.sh"

declare -gA XFRM_NAME=([cbc]='cbc(rc6)' [ctr]='rfc3686(ctr(rc6))' [gcm]='rfc4106(gcm(rc6))')
declare -gA SALT_BYTES=([cbc]=0 [ctr]=4 [gcm]=4)
# The lengths of the IP packets that check_traffic sends.
LENGTHS=(40 65 128 342 563 1024 1400)

# esp_start [PATTERN]...: ktap_start for a script of these tests.
esp_start()
{
	ktap_start "$@"
	require_root
	require_commands ip ping nsenter unshare wire esp_decrypt seeded_bytes
}

require_strongswan()
{
	require_commands swanctl "$SYSTEM_CHARON"
	[[ -f /etc/strongswan.d/charon/rc6.conf ]] || skip_all "needs the strongSwan plugin"
}

# with NAME=VALUE... COMMAND...: set the variables and run the command. They last only for
# that test, because run_test uses a subshell.
with()
{
	while [[ $1 == *=* ]]; do
		declare -g "$1"
		shift
	done
	"$@"
}

# xfrm_key BYTES: a key as "ip xfrm" takes it.
xfrm_key()
{
	printf 0x
	random_hex "$1"
}

# address SIDE: where its protected traffic comes from, given MODE and INNER.
address()
{
	case ${MODE:-tunnel}${INNER:-4} in
	tunnel4)	echo "10.${HOST[$1]}.0.1" ;;
	tunnel6)	echo "fd00:${HOST[$1]}::1" ;;
	transport4)	echo "192.0.2.${HOST[$1]}" ;;
	transport6)	echo "2001:db8::${HOST[$1]}" ;;
	esac
}

# rc6_sas SIDE: print a line for each RC6 SA: "SPI esp|esn cbc|ctr|gcm KEY [HMAC_KEY]".
rc6_sas()
{
	on "$1" ip xfrm state | awk '
	function finish() { if (mode) print spi, protocol, mode, key, hmac; mode = hmac = "" }
	$1 == "src"		{ finish(); protocol = "esp" }
	$1 == "proto"		{ spi = substr($4, 3) }
	/esn context/		{ protocol = "esn" }
	$1 == "auth-trunc"	{ hmac = substr($3, 3) }
	$2 ~ /\(rc6\)/		{ mode = substr($2, index($2, "(rc6") - 3, 3); key = substr($3, 3) }
	END			{ finish() }'
}

# assert_sas CIPHER KEY_BITS: both ends have two such SAs, on the best driver.
assert_sas()
{
	local side bytes=$(($2 / 8 + SALT_BYTES[$1])) name=$1 driver

	for side in left right; do
		assert_equal "$side's SAs and key lengths" "$1 $bytes,$1 $bytes," \
			"$(rc6_sas $side | awk '{ printf "%s %d,", $3, length($4) / 2 }')"
	done
	if [[ $1 == gcm ]]; then
		name=${XFRM_NAME[gcm]} driver=rfc4106-gcm-rc6-$(expected_gcm_backend)
	else
		driver=$name-rc6-$(expected_backend) name="$name(rc6)"
	fi
	assert_equal "driver of $name" "$driver" "$(drivers_in_use "$name")"
}

# capture COMMAND...: run it on the left; each side's packets go to SIDE/sent.
capture()
{
	# If this capture fails, an earlier one's files must not pass for its result.
	rm -f "$IPSEC_DIR"/{left,right}/sent
	on right wire capture wan "$IPSEC_DIR/right/sent" \
		nsenter --net="/run/netns/${NETNS[left]}" \
		wire capture wan "$IPSEC_DIR/left/sent" "$@"
}

# sent SIDE KIND: print that side's captured packets of one kind. wire.c lists the kinds.
sent()
{
	awk -v kind="$2" '$1 == kind { print $2 }' "$IPSEC_DIR/$1/sent"
}

assert_no_plaintext()
{
	assert_no "plaintext on the wire" sent left clear
	assert_no "plaintext on the wire" sent right clear
}

# decrypted SIDE: what it sent under RC6, as esp_decrypt prints it.
decrypted()
{
	local spi arguments

	rc6_sas "$1" | while read -r spi arguments; do
		# shellcheck disable=SC2086
		sed -n "s/^${ESP_KIND:-esp} \($spi\)/\1/p" "$IPSEC_DIR/$1/sent" |
			esp_decrypt $arguments
	done
}

# capture_pings SIZE...: one ping with each size of data, all answered.
capture_pings()
{
	local output

	output=$(capture sh -ec 'from=$1 to=$2; shift 2
			for size; do ping -n -c 1 -W 20 -M dont -s "$size" -I "$from" "$to"; done' \
		 sh "${SOURCE:-$(address left)}" "$(address right)" "$@") || fail "ping: $output"
	[[ $output != *@(wrong|BAD|DUP)* ]] || fail "ping: $output"
	assert_no_plaintext
}

# Print the size of each decrypted ping's data, or "garbled". ping fills the data with a time
# stamp, and after that each byte holds its own offset.
ping_sizes()
{
	awk -v stamp=$(($(getconf LONG_BIT) / 4)) '{
		data = substr($2, 2 * (($1 == 4) * 20 + ($1 == 41) * 40 + 8) + 1)
		size = length(data) / 2
		for (i = size < stamp ? 0 : stamp; i < size; i++)
			if (substr(data, 2 * i + 1, 2) != sprintf("%02x", i % 256))
				break
		printf "%s ", i < size ? "garbled" : size
	}'
}

# check_traffic [LENGTH]...: pings are answered, and libtomcrypt decrypts them both ways.
check_traffic()
{
	local headers=28 sizes=() length side found

	(($#)) || set -- "${LENGTHS[@]}"
	[[ ${INNER:-4} == 4 ]] || headers=48
	for length; do
		sizes+=($((length > headers ? length - headers : 0)))
	done
	capture_pings "${sizes[@]}"
	for side in left right; do
		found=$(decrypted $side | ping_sizes)
		assert_equal "pings decrypted from $side" "${sizes[*]} " "$found"
	done
}

check_jumbo()
{
	on left ip link set wan mtu 9000
	on right ip link set wan mtu 9000
	check_traffic 4095 4096 4200 8191 8880
}

# The cipher gets each reassembled packet as a long chain of buffers.
check_fragments()
{
	capture_pings 1473 3000 20001 65000
	(($(sent left esp-fragment | wc -l) > 60)) || fail "too few fragments were sent"
}

# xfrm_errors SIDE [COUNTER]: the count of dropped incoming packets.
xfrm_errors()
{
	on "$1" awk -v name="${2:-XfrmIn}" 'index($1, name) { sum += $2; found = 1 }
		END { if (!found) exit 1; print sum }' /proc/net/xfrm_stat
}

# snmp SIDE COUNTER
snmp()
{
	on "$1" nstat -asz "$2" | awk 'NR == 2 { print $2 }'
}

is_listening()
{
	[[ -n $(on right ss -Hltn sport 5201) ]]
}

start_iperf_server()
{
	nsenter --net="/run/netns/${NETNS[right]}" iperf3 --server >/dev/null &
	defer stop_process $!
	wait_until is_listening
}

# Send with sendfile(), so that the data is in pages that ESP must not write to.
check_tcp()
{
	local bytes features

	hash iperf3 ethtool || skip "needs iperf3 and ethtool"
	on left ethtool -K wan tso on gso on
	on right ethtool -K wan gro on
	features=$(on left ethtool -k wan)
	[[ $features == *"tcp-segmentation-offload: on"* ]] || fail "no offload: $features"
	start_iperf_server
	capture timeout 120 iperf3 --client "$(address right)" --bind "$(address left)" \
		--zerocopy --bytes 2M --window 128K
	assert_no_plaintext
	bytes=$(decrypted left | wc -c)
	((bytes / 2 > 1 << 20)) || fail "only $((bytes / 2)) bytes were decrypted"
	assert_prints "packets that ESP dropped" 0 xfrm_errors right
	assert_prints "bad TCP checksums" 0 snmp right TcpInCsumErrors
}

has_errors()
{
	(($(xfrm_errors right "$1") >= $2))
}

# assert_dropped COUNTER: the right drops and counts every packet of the input.
assert_dropped()
{
	local packets expected echoes

	mapfile -t packets
	expected=$(($(xfrm_errors right "$1") + ${#packets[@]}))
	echoes=$(snmp right IcmpInEchos)
	printf '%s\n' "${packets[@]}" | on left wire send 192.0.2.2
	wait_until has_errors "$1" $expected
	assert_equal "$1" $expected "$(xfrm_errors right "$1")"
	assert_equal "pings delivered" "$echoes" "$(snmp right IcmpInEchos)"
}

# flips PACKET FIRST LAST: a copy for each of those bytes, with one bit changed.
flips()
{
	local i

	for ((i = $2; i <= $3; i++)); do
		printf '%s%02x%s\n' "${1:0:2*i}" $((0x${1:2*i:2} ^ 1 << i % 8)) "${1:2*i+2}"
	done
}

truncations()
{
	local digits

	for ((digits = 2; digits < ${#1}; digits += 2)); do
		echo "${1:0:digits}"
	done
}

has_echo()
{
	(($(snmp right IcmpInEchos) == 1))
}

# Changed, truncated and replayed packets are dropped. The tunnel must be IPv4, and still unused.
check_bad_packets()
{
	local packet

	# Capture a genuine packet that the right has not seen, by sending it to a wrong MAC address.
	on left ip neighbour replace 192.0.2.2 lladdr 02:00:00:00:00:ff dev wan
	assert_fails ' 0 received' capture ping -c 1 -W 0.1 -s 200 -I 10.1.0.1 10.2.0.1
	on left ip neighbour replace 192.0.2.2 lladdr 02:00:00:00:00:02 dev wan
	packet=$(sent left esp)
	((${#packet} > 2 * 228)) || fail "captured '$packet'"

	flips "$packet" 0 7 | assert_dropped XfrmIn
	flips "$packet" 8 $((${#packet} / 2 - 1)) | assert_dropped XfrmInStateProtoError
	truncations "$packet" | assert_dropped XfrmIn
	on left wire send 192.0.2.2 <<<"$packet"
	wait_until has_echo
	assert_dropped XfrmInStateSeqError <<<"$packet"
	check_traffic 1400
}

# Traffic passes through an XFRM interface. The tunnel must be IPv4, with if_id 7.
check_xfrm_interface()
{
	local side counters

	for side in left right; do
		on $side ip -batch - <<-END
		link add ipsec0 type xfrm dev wan if_id 7
		link set ipsec0 up
		route replace 10.${HOST[${PEER[$side]}]}.0.0/16 dev ipsec0
		END
	done
	check_traffic
	counters=$(on right ip -s link show ipsec0 | awk '/RX:/ { getline; print $2 }')
	assert_equal "packets through ipsec0" ${#LENGTHS[@]} "$counters"
}

# Two tunnels work side by side. The IPv4 one must have RC6, and the IPv6 one AES.
check_beside_aes()
{
	check_traffic
	INNER=6 capture_pings 100
	assert_equal "ESP packets for IPv6" 1 "$(sent left esp | wc -l)"
	assert_no "packets under RC6" decrypted left
	assert_equal "AES SAs" 2 "$(on left ip xfrm state | grep -c '(aes)')"
	check_traffic
}
