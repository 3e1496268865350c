# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Two network namespaces, each with a charon of its own if wanted:
#
#	          left                          right
#	lo  10.1.0.1  fd00:1::1         lo  10.2.0.1  fd00:2::1
#	wan 192.0.2.1 2001:db8::1 ----- wan 192.0.2.2 2001:db8::2
#
# Each has a route to the other's 10.x.0.0/16 and fd00:x::/64, so only IPsec
# keeps that traffic from crossing in the clear. The short way to use this:
#
#	ipsec_tunnel rc6_256-sha256
#	on left ping -I 10.1.0.1 10.2.0.1
#	swan left --list-sas
#
# Needs scratch.sh's defer, which undoes everything, and $SCRATCH.

declare -gA HOST=([left]=1 [right]=2) PEER=([left]=right [right]=left)
# Seconds. A busy machine that emulates the kernel can need a minute for one SA.
PATIENCE=180
declare -gA NETNS CHARON_PID
# A test sets a side's entry to a command, to run that in place of the system's charon.
declare -gA CHARON
SYSTEM_CHARON=${SYSTEM_CHARON:-/usr/lib/ipsec/charon}
PATCHED_CHARON=${PATCHED_CHARON:-/opt/strongswan-rc6/libexec/ipsec/charon}
PATCHED_PLUGINS='random nonce aes sha1 sha2 hmac kdf curve25519 rc6'
PATCHED_PLUGINS+=' kernel-netlink socket-default vici'

# on SIDE COMMAND...
on()
{
	nsenter --net="/run/netns/${NETNS[$1]}" "${@:2}"
}

# wait_until COMMAND...: retry it until it succeeds.
wait_until()
{
	local deadline=$((SECONDS + PATIENCE))

	until "$@"; do
		((SECONDS < deadline)) || fail "gave up waiting for: $*"
		sleep 0.05
	done
}

# Load rc6_xfrm, which stays until reboot, unless xfrm knows RC6 already.
xfrm_learn_rc6()
{
	local key=0x000102030405060708090a0b0c0d0e0f

	unshare --net ip xfrm state add src 192.0.2.1 dst 192.0.2.2 proto esp spi 256 \
		enc 'cbc(rc6)' $key 2>/dev/null || modprobe rc6_xfrm
}

# Make the two namespaces, and $IPSEC_DIR/SIDE for each side's files.
ipsec_network()
{
	local side here there

	IPSEC_DIR=$(mktemp -d -p "$SCRATCH")
	for side in left right; do
		NETNS[$side]=rc6-${IPSEC_DIR##*.}-$side
		ip netns add "${NETNS[$side]}"
		defer ip netns delete "${NETNS[$side]}"
	done
	# swanctl complains of each folder that is missing.
	mkdir -p "$IPSEC_DIR"/{left,right}/{run,swanctl/{conf.d,x509{,ca,ocsp,aa,ac,crl}}} \
		"$IPSEC_DIR"/{left,right}/swanctl/{pubkey,private,rsa,ecdsa,bliss,pkcs8,pkcs12}
	on left ip link add wan address 02:00:00:00:00:01 type veth \
		peer name wan address 02:00:00:00:00:02 netns "${NETNS[right]}"
	for side in left right; do
		here=${HOST[$side]} there=${HOST[${PEER[$side]}]}
		on $side ip -batch - <<-END
		link set lo up
		link set wan up
		address add 192.0.2.$here/24 dev wan
		address add 2001:db8::$here/64 dev wan nodad
		address add 10.$here.0.1/32 dev lo
		address add fd00:$here::1/128 dev lo nodad
		neighbour add 2001:db8::$there lladdr 02:00:00:00:00:0$there dev wan
		route add 10.$there.0.0/16 via 192.0.2.$there
		route add fd00:$there::/64 via 2001:db8::$there
		END
	done
}

# swanctl_conf SIDE ESP_PROPOSALS: write connection "peer" with its child "net".
# These variables change it; the last two hold further settings:
#	IKE_PROPOSALS  OUTER=4|6  INNER=4|6  MODE=tunnel|transport  CONNECTION  CHILD
swanctl_conf()
{
	local side=$1 here=${HOST[$1]} there=${HOST[${PEER[$1]}]}
	local outer=192.0.2. local_ts=10.$here.0.0/16 remote_ts=10.$there.0.0/16

	[[ ${OUTER:-4} == 4 ]] || outer=2001:db8::
	[[ ${INNER:-4} == 4 ]] || local_ts=fd00:$here::/64 remote_ts=fd00:$there::/64
	[[ ${MODE:-tunnel} == tunnel ]] || local_ts=dynamic remote_ts=dynamic
	cat >"$IPSEC_DIR/$side/swanctl/swanctl.conf" <<-END
	connections {
	  peer {
	    version = 2
	    mobike = no
	    local_addrs = $outer$here
	    remote_addrs = $outer$there
	    proposals = ${IKE_PROPOSALS:-aes128-sha256-x25519}
	    ${CONNECTION:-}
	    local {
	      auth = psk
	    }
	    remote {
	      auth = psk
	    }
	    children {
	      net {
	        mode = ${MODE:-tunnel}
	        local_ts = $local_ts
	        remote_ts = $remote_ts
	        esp_proposals = $2
	        ${CHILD:-}
	      }
	    }
	  }
	}
	include conf.d/*.conf
	END
	write_secret "$side"
}

write_secret()
{
	cat >"$IPSEC_DIR/$1/swanctl/conf.d/secret.conf" <<-END
	secrets {
	  ike {
	    secret = "for tests only, $IPSEC_DIR"
	  }
	}
	END
}

# charon_start SIDE [SETTING]...: with the system's plugins, and each SETTING in
# the charon section. The log is $IPSEC_DIR/SIDE/log.
charon_start()
{
	local side=$1 dir=$IPSEC_DIR/$1 daemon=${CHARON[$1]:-$SYSTEM_CHARON}
	local load='load_modular = yes'

	shift
	[[ $daemon != "$PATCHED_CHARON" ]] || load="load = $PATCHED_PLUGINS"
	cat >"$dir/strongswan.conf" <<-END
	charon {
	  $load
	  half_open_timeout = $PATIENCE
	  plugins {
	    include /etc/strongswan.d/charon/*.conf
	    resolve {
	      load = no
	    }
	  }
	  filelog {
	    stderr {
	      flush_line = yes
	    }
	  }
	  syslog {
	  }
	$(printf '%s\n' "$@")
	}
	swanctl {
	  load = random
	}
	END
	# charon_is_ready reads the log, and must not find an earlier charon's.
	rm -f "$dir/log"
	# Debian's AppArmor profiles confine charon to the usual paths and to pipes. So
	# mount our files at those paths, in a namespace that leaves any real charon alone.
	nsenter --net="/run/netns/${NETNS[$side]}" unshare --mount sh -ec '
		mount -n --bind "$1/strongswan.conf" /etc/strongswan.conf
		mount -n --bind "$1/swanctl" /etc/swanctl
		mount -n --bind "$1/run" /run
		exec $2' sh "$dir" "$daemon" > >(exec cat >"$dir/log") 2>&1 &
	CHARON_PID[$side]=$!
	defer stop_process $!
}

stop_process()
{
	kill "$1" 2>/dev/null && wait "$1"
}

charon_is_ready()
{
	kill -0 "${CHARON_PID[$1]}" || fail "charon did not start: $(<"$IPSEC_DIR/$1/log")"
	grep -qs 'worker threads' "$IPSEC_DIR/$1/log"
}

# beside_charon SIDE COMMAND...: run it with that charon's files and network.
beside_charon()
{
	wait_until charon_is_ready "$1"
	nsenter --target "${CHARON_PID[$1]}" --mount --net "${@:2}" 2>&1 | cat
	return "${PIPESTATUS[0]}"
}

# swan SIDE ARGUMENT...: run swanctl.
swan()
{
	beside_charon "$1" swanctl "${@:2}"
}

# Make each side's charon read its swanctl.conf, again if need be.
charons_load()
{
	swan left --load-all --noprompt
	swan right --load-all --noprompt
}

ipsec_initiate()
{
	swan left --initiate --child net --timeout $PATIENCE
}

# ipsec_prepare ESP_PROPOSALS [RIGHT_PROPOSALS]: start and configure both charons, but do not connect.
# SETTINGS replaces charon's send_vendor_id.
ipsec_prepare()
{
	ipsec_network
	swanctl_conf left "$1"
	swanctl_conf right "${2:-$1}"
	charon_start left "${SETTINGS-send_vendor_id = yes}"
	charon_start right "${SETTINGS-send_vendor_id = yes}"
	charons_load
}

# ipsec_tunnel ESP_PROPOSALS [RIGHT_PROPOSALS]: from nothing to a working tunnel.
ipsec_tunnel()
{
	xfrm_learn_rc6
	ipsec_prepare "$@"
	ipsec_initiate
}
