#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rc6-check finds an RC6 connection that has no drop policy, and its remedy makes one.

. "$(dirname "$0")/../lib/charon.sh"
. "$(dirname "$0")/../lib/install.sh"

CHECK=(beside_charon left rc6-check strongswan)

# remedy_guards LEFT RIGHT CHILD SOURCE: the examples, less any guard.
remedy_guards()
{
	local SOURCE=$4 conf

	start_examples "$1" "$2"
	on right ip route add default via 192.0.2.1
	conf=$IPSEC_DIR/left/swanctl/conf.d/$1.conf
	sed -i '/^    [a-z-]*-guard {/,/^    }/d' "$conf"
	charons_load
	assert_says "^WARN .* if [a-z-]*/$3 fails to load, no drop policy for .* to 10.2.0.0/16 " "${CHECK[@]}"
	paste_remedy strongswan beside_charon left
	assert_says "^ok .*/$3 is guarded by the drop policy" "${CHECK[@]}"
	swan left --initiate --child "$3" --timeout "$PATIENCE"
	check_traffic 1400

	stop_process "${CHARON_PID[left]}"
	charon_start left 'plugins { rc6 { load = no } }'
	assert_fails 'config discarded' swan left --load-all
	SOURCE=10.1.0.1 assert_prints "packets in the clear" 0 clear_packets
}

# Each row is an example, an edit of it, and the verdict.
verdicts()
{
	local example edit verdict

	start_examples site-a site-b
	while IFS='|' read -r -u 3 example edit verdict; do
		sed -E "$edit" "$EXAMPLES/$example.conf" >"$IPSEC_DIR/left/swanctl/conf.d/site-a.conf"
		swan left --load-conns >/dev/null || true
		assert_says "$verdict" grep -E 'drop policy|off the wire' < <("${CHECK[@]}")
	done 3<<-'END'
	site-a||^ok .*site-b/net is guarded by the drop policy site-b-guard/site-b-guard
	gateway||^ok .*road-warriors/office is guarded
	site-a|s/$/\r/|^ok
	gateway|s/ addrs = 10.3/ addrs = 10.4/|^WARN .* 10.2.0.0/16 to 10.4.0.0/24
	gateway|s/pools = .*/pools = dhcp/|^note .*cannot tell
	site-a|0,/remote_ts.*/ s//&, fd00:2::\/64/|^WARN .* to 10.2.0.0/16,fd00:2::/64
	site-a|/-guard/,$ s/remote_ts.*/remote_ts = 0.0.0.0\/0/|^ok
	site-a|/-guard/,$ s/start_action.*//|^WARN .*no drop policy
	site-a|s/mode = drop/&\nesp_proposals = rc6_256gcm16/|^WARN .*no drop policy
	site-a|s/mode = drop/&\nmark_out = 7/|^WARN .*no drop policy
	site-a|s,10.2.0.0/16,10.2.0.7,|^ok
	site-a|s/mode = drop/&\nno_such_option = 1/|^WARN .*has not installed
	site-a|s/version = 2/&\nif_id_out = 7/|^note .*cannot tell
	site-a|$ d|^FAIL .*cannot read /etc/swanctl/swanctl.conf
	END
}

# stale_guard EDIT: charon has the guard as edited, and the file has the whole one again.
stale_guard()
{
	start_examples site-a site-b
	sed -i -E "/-guard/,$ $1" "$IPSEC_DIR/left/swanctl/conf.d/site-a.conf"
	swan left --load-conns
	cp "$EXAMPLES/site-a.conf" "$IPSEC_DIR/left/swanctl/conf.d"
	assert_says '^note .*cannot tell whether .*site-b-guard' grep . < <("${CHECK[@]}")
}

esp_start "$@"
require_guest
xfrm_learn_rc6
run_test "a site's guard is added by the remedy" remedy_guards site-a site-b net 10.1.0.1
run_test "so is a road warrior's" remedy_guards road-warrior gateway office 10.3.0.1
run_test "only a guard that holds is called ok" verdicts
run_test "a stale guard for one port is not" stale_guard 's,remote_ts.*,&[6/80],'
run_test "nor is one for a mark" stale_guard 's/mode = drop/&\nmark_out = 7/'
ktap_finish
