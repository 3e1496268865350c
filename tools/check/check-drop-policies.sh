# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Part of the topic "strongswan" of rc6-check: does the kernel drop a network's plaintext,
# with the policies that rc6-no-plaintext@.service sets?

# address_bits ADDRESS: print 4 or 6 for its family, and then its binary digits.
address_bits()
{
	local bits=4 width=8 base=10 groups group bit value zeros=:

	if [[ $1 =~ ^[0-9]{1,3}(\.[0-9]{1,3}){3}$ ]]; then
		IFS=. read -ra groups <<<"$1"
	elif [[ $1 =~ ^[0-9a-fA-F]{0,4}(:[0-9a-fA-F]{0,4}){2,7}$ ]]; then
		bits=6 width=16 base=16
		read -ra groups <<<"${1//:/ }"
		for ((group = ${#groups[@]}; group < 8; group++)); do
			zeros+=0:
		done
		group=${1/::/$zeros}
		read -ra groups <<<"${group//:/ }"
	else
		return 1
	fi
	for group in "${groups[@]}"; do
		for ((value = $base#$group, bit = width - 1; bit >= 0; bit--)); do
			bits+=$((value >> bit & 1))
		done
	done
	echo "$bits"
}

# network_bits ADDRESS|ADDRESS/LENGTH|FIRST-LAST: the bits that all its addresses start with.
network_bits()
{
	local first last

	first=$(address_bits "${1%%[/-]*}") || return
	if [[ $1 =~ /([0-9]{1,3})$ ]]; then
		first=${first:0:10#${BASH_REMATCH[1]} + 1}
	else
		last=$(address_bits "${1#*-}") || return
		while [[ $last != "$first"* ]]; do
			first=${first%?}
		done
	fi
	[[ -n $first ]] && echo "$first"
}

# is_within BITS: does one of the networks on the standard input contain that network?
is_within()
{
	local network bits

	while read -r network; do
		bits=$(network_bits "$network") && [[ $1 == "$bits"* ]] && return
	done
	return 1
}

# blocked_networks in|out|fwd: those whose every packet a lasting policy drops. A policy lasts
# if its other side is 0.0.0.1/0 or ::1/0, which charon never writes and so never deletes.
# Any further word, such as a port or a mark, would limit the policy to some packets.
blocked_networks()
{
	local any='(0\.0\.0\.1|::1)/0' ends network

	ends="src ([^ ]+) dst $any" network='\1'
	[[ $1 != out ]] || ends="src $any dst ([^ ]+)" network='\2'
	can_list_xfrm || return
	ip -oneline xfrm policy list | sed -nE "s/[[:space:]\\\\]+/ /g
		s,^$ends dir $1 action block priority [0-9]+ (ptype main )?\$,$network,p"
}

is_blocked()
{
	local direction

	for direction in in out fwd; do
		blocked_networks $direction | is_within "$1" || return
	done
}

networks_blocked_at_boot()
{
	systemctl show --property=Wants sysinit.target | grep -oE 'rc6-no-plaintext@[^ ]+\.service' |
		sed -E 's/.*@//; s/\.service$//; s,-,/,'
}

# check_drop_policies CHILD NETWORK VERDICT: the verdict is for a network that is not blocked.
check_drop_policies()
{
	local bits remedy="see \"Block plaintext\" in ipsec.md, for a network that contains $2"

	[[ $2 == *-* || $2 == */0 ]] ||
		remedy="with the unit that ipsec.md installs, run: systemctl enable --now rc6-no-plaintext@${2/\//-}"
	if ! bits=$(network_bits "$2"); then
		report WARN "cannot tell which addresses $1 reaches, so not whether their plaintext is blocked" \
			"see \"Block plaintext\" in ipsec.md"
	elif ! is_blocked "$bits"; then
		report "$3" "whenever $1 is down, packets to and from $2 can travel in the clear" "$remedy"
	elif [[ -d /run/systemd/system ]] && ! networks_blocked_at_boot | is_within "$bits"; then
		report WARN "the kernel blocks plaintext for $2, but no unit will after a reboot" "$remedy"
	else
		report ok "the kernel blocks plaintext to and from $2, which $1 reaches"
	fi
}
