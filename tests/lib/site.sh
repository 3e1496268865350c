# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the guests' tests of docs/ipsec.md and of rc6-check: the manual's commands, and what a real
# site has around its gateway.

. "$(dirname "${BASH_SOURCE[0]}")/charon.sh"
. "$(dirname "${BASH_SOURCE[0]}")/install.sh"

# block TEXT [PAGE]: the page's first block of commands that has TEXT.
block()
{
	awk -v text="$1" '/^ *```$/ && index(lines, text) { printf "%s", lines; found = 1; exit }
			  /^ *```/ { lines = ""; next } { lines = lines $0 "\n" }
			  END { exit !found }' "$TOP/docs/${2:-ipsec}.md"
}

add_namespace()
{
	NETNS[$1]=${NETNS[left]%left}$1
	ip netns add "${NETNS[$1]}"
	defer ip netns delete "${NETNS[$1]}"
	on "$1" sysctl -qw net.ipv6.conf.default.accept_dad=0
}

# add_host SIDE NAME NETWORK: a machine "SIDE-NAME" on a link of its own, with SIDE as its router.
# Its addresses are 10.NETWORK.0.130 and fd00:NETWORK::9:2.
add_host()
{
	local host=$1-$2 ipv4=10.$3.0 ipv6=fd00:$3::9

	add_namespace "$host"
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

masquerade()
{
	on left nft -f - <<-END
	table ip nat {
		chain postrouting {
			type nat hook postrouting priority srcnat
			oifname wan ip saddr 10.1.0.0/16 masquerade
		}
	}
	END
}

# complaints COMMAND...: run rc6-check through it, and print all that it says if anything is amiss.
complaints()
{
	local said

	said=$("$@" rc6-check strongswan) && [[ $said != *WARN* ]] || echo "status $?: $said"
}
