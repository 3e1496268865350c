#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: xfrm_module.sh [PATTERN]...
# Loading rc6_xfrm, and what happens without it or without rc6. rc6_xfrm cannot
# be unloaded, so this runs once a boot, before the other IPsec tests.

. "$(dirname "$0")/lib/charon.sh"

KPROBES=/sys/kernel/debug/kprobes
# Depending on its version and the kernel's, charon logs the error's number or its text.
UNKNOWN_CIPHER='Function not implemented|Requested CRYPT algorithm not found'
KEY=0x000102030405060708090a0b0c0d0e0f10111213
OURS=("enc ${XFRM_NAME[cbc]} $KEY" "enc ${XFRM_NAME[ctr]} $KEY" "aead ${XFRM_NAME[gcm]} $KEY 128")
OTHERS=("enc aes ${KEY:0:34}" "enc cbc(serpent) ${KEY:0:34}" "enc rfc3686(ctr(aes)) $KEY"
	"aead rfc4106(gcm(aes)) $KEY 96" "aead rfc4106(gcm(aes)) $KEY 128"
	"enc rc6 $KEY" "enc ecb(rc6) $KEY" "enc cbc(rc6)x $KEY" "enc cbc(rc $KEY"
	"enc ${XFRM_NAME[gcm]} $KEY" "aead ${XFRM_NAME[cbc]} $KEY 128"
	"aead ${XFRM_NAME[gcm]} $KEY 96" "aead gcm(rc6) $KEY 128" "auth ${XFRM_NAME[cbc]} $KEY")

# try_sas ALGORITHM...: add an SA with each, and print its algorithm or xfrm's refusal.
try_sas()
{
	local words

	for words; do
		# shellcheck disable=SC2086
		unshare --net sh -c 'ip xfrm state add "$@" && ip xfrm state | grep -E "enc|aead"' \
			sh src 192.0.2.1 dst 192.0.2.2 proto esp spi 256 $words 2>&1 || true
	done
}

assert_ours_accepted()
{
	test -d /sys/module/rc6_xfrm
	assert_equal "our SAs" "$(printf '\t%s\n' "${OURS[@]}")" "$(try_sas "${OURS[@]}")"
}

assert_ours_unknown()
{
	local refusal='algorithm not found'

	# Before Linux 6.1, xfrm gave only the error's number.
	printf '%s\n' 6.1 "$(uname -r)" | sort -CV || refusal+='|Function not implemented'
	assert_equal "refusals" 3 "$(try_sas "${OURS[@]}" | grep -cE "$refusal")"
}

prepare_traps()
{
	require_plugin
	CHILD='start_action = trap' ipsec_prepare rc6_256-sha256
}

require_plugin()
{
	[[ -f /etc/strongswan.d/charon/rc6.conf ]] || skip "needs the strongSwan plugin"
}

# assert_fails_closed SIDE CAUSE: traffic makes the left negotiate, SIDE logs CAUSE for failing
# to install the SA, and no plaintext crosses.
assert_fails_closed()
{
	assert_fails ' 0 received' capture ping -c 2 -i 0.2 -W 0.2 -I 10.1.0.1 10.2.0.1
	assert_no_plaintext
	assert_logged "$1" 'unable to install inbound and outbound IPsec SA (SAD) in kernel'
	grep -E "received netlink error: ($2)" "$IPSEC_DIR/$1/log"
	[[ $1 == left ]] || assert_logged left 'N(NO_PROP)'

	assert_fails ' 0 received' capture ping -c 2 -i 0.2 -W 0.2 -I 10.1.0.1 10.2.0.1
	assert_no_plaintext
	assert_fails ' 0 received' capture nsenter --net="/run/netns/${NETNS[right]}" \
		ping -c 2 -i 0.2 -W 0.2 -I 10.2.0.1 10.1.0.1
	assert_no_plaintext
}

# The responder installs its SAs first, so the initiator's kernel is never asked.
without_rc6_xfrm()
{
	prepare_traps
	assert_fails_closed right "$UNKNOWN_CIPHER"
	assert_no_sas
}

others_unchanged()
{
	local before

	before=$(try_sas "${OTHERS[@]}")
	assert_equal "other SAs accepted" 5 "$(grep -c "${KEY:0:34}" <<<"$before")"
	modprobe rc6_xfrm
	assert_equal "other look-ups" "$before" "$(try_sas "${OTHERS[@]}")"
}

stays_loaded()
{
	assert_fails 'could not remove module rc6_xfrm: Device or resource busy' rmmod rc6_xfrm
	grep '^rc6_xfrm .*\[permanent\]' /proc/modules
	[[ ! -d /sys/module/xfrm_algo/holders ]] || ls /sys/module/xfrm_algo/holders/rc6_xfrm
	assert_ours_accepted
}

# Retry, because the kernel frees SAs some time after their namespace has gone.
unload_rc6()
{
	[[ ! -d /sys/module/rc6 ]] || wait_until rmmod rc6 2>/dev/null
}

without_rc6()
{
	local block=/run/modprobe.d/rc6-selftest.conf

	((rc6_was_loaded == 0)) || skip "rc6 was loaded already, and may be in use"
	unload_rc6
	mkdir -p "${block%/*}"
	defer rm -f "$block"
	echo 'install rc6 /bin/false' >"$block"
	prepare_traps
	assert_fails_closed right 'No such file or directory|Kernel was unable to initialize'
	assert_no_sas
}

sa_pins_rc6()
{
	ipsec_network
	# shellcheck disable=SC2086
	on left ip xfrm state add src 192.0.2.1 dst 192.0.2.2 proto esp spi 256 ${OURS[2]}
	assert_fails 'in use' rmmod rc6
}

# A NIC's driver picks its cipher by the SA's ealgo, and may take 0 for no encryption.
# User space cannot read that field, so the test traces it.
private_ids()
{
	local tracing=$SCRATCH/tracing

	mkdir "$tracing"
	mount -t tracefs none "$tracing"
	defer umount "$tracing"
	echo 'p:rc6/sa xfrm_state_add id=x->props.ealgo' >>"$tracing/kprobe_events" ||
		skip "needs probes with BTF arguments"
	defer sh -c "echo 0 >$tracing/events/rc6/enable; echo -:rc6/sa >>$tracing/kprobe_events"
	echo 1 >"$tracing/events/rc6/enable"
	assert_ours_accepted
	assert_equal "IDs" '249 250 251' "$(sed -n 's/.* sa: .* id=//p' "$tracing/trace" | xargs)"
}

switch_kprobes_off()
{
	defer sh -c "echo 1 >$KPROBES/enabled"
	echo 0 >"$KPROBES/enabled"
}

require_only_our_kprobes()
{
	[[ -w $KPROBES/enabled ]] || skip "needs debugfs"
	[[ -z $(awk '!/xfrm_(ealg|aead)_get_byname/' "$KPROBES/list") ]] ||
		skip "other kprobes are in use"
}

missed_probes()
{
	require_only_our_kprobes
	switch_kprobes_off
	assert_ours_unknown
}

# Both ends share one kernel. So delay the responder's answer, and switch kprobes off once
# the responder has its SAs.
initiator_without_rc6_xfrm()
{
	require_only_our_kprobes
	prepare_traps
	on right tc qdisc add dev wan root netem delay 3s || skip "needs sch_netem"
	assert_fails ' 0 received' capture ping -c 1 -W 0.1 -I 10.1.0.1 10.2.0.1
	assert_no_plaintext
	assert_logged right 'established with SPIs'
	switch_kprobes_off
	assert_logged left 'unable to install'
	on right tc qdisc delete dev wan root
	assert_fails_closed left "$UNKNOWN_CIPHER"
}

refuses_without_kretprobes()
{
	assert_fails 'Operation not supported' modprobe rc6_xfrm
	dmesg | grep 'rc6_xfrm: this kernel has no usable kretprobes'
}

esp_start "$@"
[[ ! -d /sys/module/rc6_xfrm ]] || skip_all "rc6_xfrm is loaded already"
modinfo rc6_xfrm >/dev/null || skip_all "needs rc6_xfrm"
rc6_was_loaded=$(grep -c '^rc6 ' /proc/modules)

if ! grep -qw register_kretprobes /proc/kallsyms; then
	run_test "no kretprobes: rc6_xfrm refuses to load" refuses_without_kretprobes
	ktap_finish
fi

if [[ $(try_sas "${OURS[0]}") == *"$KEY"* ]]; then
	run_test "patched: other look-ups are unchanged" others_unchanged
	modprobe rc6_xfrm
	run_test "patched: rc6_xfrm does no harm" assert_ours_accepted
	run_test "patched: rc6_xfrm stays loaded" stays_loaded
	ktap_finish
fi

run_test "stock: xfrm refuses RC6 at first" assert_ours_unknown
run_test "charon: without rc6_xfrm, no SA and no plaintext" without_rc6_xfrm
run_test "stock: other look-ups are unchanged" others_unchanged
modprobe rc6_xfrm
run_test "charon: without rc6, no SA and no plaintext" without_rc6
run_test "stock: rc6_xfrm adds the three names" assert_ours_accepted
run_test "offload: the three have private IDs" private_ids
run_test "stock: rc6_xfrm stays loaded" stays_loaded
run_test "stock: an SA keeps rc6 loaded" sa_pins_rc6
run_test "stock: a missed probe refuses the SA" missed_probes
run_test "charon: without rc6_xfrm at the initiator alone" initiator_without_rc6_xfrm
ktap_finish
