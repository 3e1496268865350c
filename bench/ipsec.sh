#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bench-ipsec". lib.sh lists the variables that it takes, but for these:
#   PEER=address     measure this machine's own tunnel to that iperf3 server; may be a list
#   CHILDREN=names   the children to compare, where several lead to one address

. "$(dirname "$0")/lib.sh"

if [[ -n ${PEER:-}${CHILDREN:-} ]]; then
	[[ -n ${PEER:-} ]] || die "CHILDREN needs PEER, the address of an iperf3 server at the far end"
	[[ ${KERNEL:-running} == running ]] || die "PEER measures the running kernel; leave KERNEL out"
	((EUID == 0)) || die "PEER needs root, to ask strongSwan about the tunnels"
	choose_outputs bench-ipsec
	"$TOP/scripts/host-tools.sh" plot
	export PYTHONPATH=$TOP/bench/report
	exec "$TOP/bench/peer/peer.py" "$PEER" "${CHILDREN:-}" $((QUICK ? 1 : 3)) $((QUICK ? 1 : 2)) "$csv" "$plot"
fi

start_end_to_end bench-ipsec
measure ipsec $((QUICK ? 3 : 7)) $((QUICK ? 10 : 30)) -w strongswan -w python
report ipsec
