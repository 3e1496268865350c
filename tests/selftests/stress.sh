#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# dm-crypt, ESP and a process with live ymm registers, all on one CPU, so that
# each interrupts the others. Each test lasts STRESS_SECONDS (10).

. "$(dirname "$0")/lib/disks.sh"
. "$(dirname "$0")/lib/ipsec.sh"

# secure_network ALGORITHM-ARGUMENT...: ESP in transport mode, both ways.
secure_network()
{
	local side here there

	ipsec_network
	for side in left right; do
		here=192.0.2.${HOST[$side]} there=192.0.2.${HOST[${PEER[$side]}]}
		on "$side" ip -batch - <<-END
		xfrm state add src $here dst $there proto esp spi 256 $*
		xfrm state add src $there dst $here proto esp spi 256 $*
		xfrm policy add src $here dst $there dir out tmpl proto esp
		xfrm policy add src $there dst $here dir in tmpl proto esp
		END
	done
}

# Ping stops with packets in flight, so its count of losses says nothing.
assert_traffic_was_intact()
{
	local side

	cat "$SCRATCH/ping"
	grep -q ' [1-9][0-9]* received' "$SCRATCH/ping"
	if grep -qE 'wrong data|BAD CHECKSUM|corrupted' "$SCRATCH/ping"; then
		fail "a packet was damaged"
	fi
	for side in left right; do
		assert_no "$side's xfrm errors" on "$side" awk '$2' /proc/net/xfrm_stat
		assert_prints "$side's bad checksums" 0 \
			on "$side" awk '$1 == "Icmp:" { n = $4 } END { print n }' /proc/net/snmp
	done
}

# all_at_once DM-CRYPT-OPTIONS ESP-DRIVER ESP-ALGORITHM-ARGUMENT...
all_at_once()
{
	local options=$1 driver=$2 key watcher ping end passes=0

	shift 2
	key=$(random_hex 64)
	new_image
	attach_image
	# shellcheck disable=SC2086
	assert_takes "xts-rc6-$backend" map_volume rc6-xts-plain64 "$key" 0 $options
	assert_takes "$driver" secure_network "$@"

	watch_ymm >"$SCRATCH/rounds" &
	watcher=$!
	defer stop_process "$watcher"
	nsenter --net="/run/netns/${NETNS[left]}" \
		ping -q -i 0.01 -l 4 -s 1400 192.0.2.2 >"$SCRATCH/ping" &
	ping=$!
	defer stop_process "$ping"

	end=$((SECONDS + ${STRESS_SECONDS:-10}))
	while ((SECONDS < end || passes < 2)); do
		random_bytes "$DATA_BYTES" >"$DATA"
		write_data
		assert_reads_data
		passes=$((passes + 1))
	done

	kill -INT "$ping"
	wait "$ping"
	kill "$watcher"
	wait "$watcher"
	(($(<"$SCRATCH/rounds") > 0))
	assert_traffic_was_intact
	assert_image_decrypts xts "$key" 512
	echo "# $passes passes, $(<"$SCRATCH/rounds") rounds, $(grep -o '[0-9]* received' \
		"$SCRATCH/ping")" >&3
}

disk_tests_start $((256 * 1024)) "$@"
require_commands ip nsenter ping taskset
cpu_has avx2 pclmulqdq || skip_all "needs AVX2 and PCLMULQDQ"
backend=$(expected_backend)
xfrm_learn_rc6 || skip_all "needs rc6_xfrm, or a kernel whose xfrm knows RC6"
taskset -pc 0 $$ >/dev/null
exec 3>&1

gcm=("rfc4106-gcm-rc6-$backend" aead 'rfc4106(gcm(rc6))' "0x$(random_hex 36)" 128)
hmac=(auth-trunc 'hmac(sha256)' "0x$(random_hex 32)" 128)
# Without workqueues, dm-crypt decrypts in the softirq that completes a read.
queued=same_cpu_crypt direct='no_read_workqueue no_write_workqueue'

run_test "dm-crypt with workqueues beside GCM" all_at_once $queued "${gcm[@]}"
run_test "dm-crypt without workqueues beside GCM" all_at_once "$direct" "${gcm[@]}"
run_test "dm-crypt with workqueues beside CBC" all_at_once $queued "cbc-rc6-$backend" \
	enc 'cbc(rc6)' "0x$(random_hex 32)" "${hmac[@]}"
run_test "dm-crypt without workqueues beside CTR" all_at_once "$direct" "ctr-rc6-$backend" \
	enc 'rfc3686(ctr(rc6))' "0x$(random_hex 36)" "${hmac[@]}"
ktap_finish
