#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rc6-check and the real daemon must agree on what each strongswan.conf means. One test
# needs charon-systemd too.

. "$(dirname "$0")/../lib/install.sh"

FEW='random nonce openssl kernel-netlink socket-default vici'
# Debian's layout, with few plugins so that the daemon starts quickly.
MODULAR='charon {\nload_modular = yes\nplugins {\ninclude /etc/few/*.conf\n}\n}'

stop_daemon()
{
	[[ -s $SCRATCH/pid ]] || return 0
	kill "$(<"$SCRATCH/pid")" || true
	while kill -0 "$(<"$SCRATCH/pid")"; do sleep 0.1; done
	rm "$SCRATCH/pid"
}

# start_daemon [PATH]: fails if the daemon exits. It runs detached, so the guest's init reaps it.
start_daemon()
{
	stop_daemon
	rm -f /run/charon.vici
	(NOTIFY_SOCKET=/run/nobody "${1:-/usr/lib/ipsec/charon}" >&2 & echo $! >"$SCRATCH/pid")
	until [[ -S /run/charon.vici ]] && swanctl --stats >/dev/null; do
		kill -0 "$(<"$SCRATCH/pid")" || return
		sleep 0.1
	done
}

configure()
{
	defer stop_daemon
	put /etc/strongswan.conf ''
	printf %b "$1" >/etc/strongswan.conf
}

# Print what the daemon makes of strongswan.conf: "rejected", "without" if it lacks the plugin,
# "silent" if it sends no vendor ID, or "ready". A vendor ID shows as V in its log of a
# first message, which is sent to an unused local port.
daemon_verdict()
{
	local log

	if ! start_daemon "$@"; then
		echo rejected
	elif [[ $(swanctl --stats) != *' rc6'* ]]; then
		echo without
	else
		swanctl --load-conns --file "$SCRATCH/swanctl.conf" >&2
		log=$(timeout 30 swanctl --initiate --ike self --timeout 1) || true
		grep 'generating IKE_SA_INIT request' <<<"$log" >&2
		if [[ $log == *'generating IKE_SA_INIT request '*' V ]'* ]]; then echo ready; else echo silent; fi
	fi
}

our_verdict()
{
	local output

	output=$(rc6-check strongswan) && output=ready
	case $output in
	*'FAIL  strongswan  charon'*' rejects '*)	echo rejected ;;
	*'does not load the rc6 plugin'*)		echo without ;;
	*'neither sends its vendor ID'*)		echo silent ;;
	*)						echo "$output" ;;
	esac
}

# agree [DAEMON]: read rows of "VERDICT|FILE". The daemon and rc6-check must both give that
# verdict, and rc6-check's remedy, where it has one, must make the daemon ready.
agree()
{
	local expected text

	configure ''
	while IFS='|' read -r -u 3 expected text; do
		printf %b "$text" >/etc/strongswan.conf
		assert_prints "the daemon, given $text" "$expected" daemon_verdict "$@"
		assert_prints "rc6-check, given $text" "$expected" our_verdict
		[[ $expected == without || $expected == silent ]] || continue
		paste_remedy strongswan
		assert_prints "the daemon, after the remedy for $text" ready daemon_verdict "$@"
	done
} 3<&0 </dev/null

common_files()
{
	agree <<-END
	rejected|$MODULAR\ncharon.send_vendor_id = yes\n
	silent|$MODULAR\ncharon-systemd {\nsend_vendor_id = yes\n}
	END
}

odd_files()
{
	local on='send_vendor_id = yes'

	agree <<-END
	ready|$MODULAR\r\ncharon {\r\n\tsend_vendor_id\t= "Yes" # no\r\n}
	ready|$MODULAR\nbase {\n$on\n}\ncharon : base {\n}
	ready|$MODULAR\nlibstrongswan {\n$on\n}
	ready|$MODULAR\ncharon { $on }
	ready|charon {\nload = $FEW rc6!\n$on\n}
	silent|$MODULAR\ncharon {\nsend_vendor_id = 2\nplugins {\n$on\n}\n}
	silent|$MODULAR\ncharon {\n$on\nsend_vendor_id =\nnote = "\n$on\n"\n}
	without|$MODULAR\ncharon {\n$on\nplugins {\nrc6 {\nload = no # yes\n}\n}\n}
	without|charon {\nload = $FEW\n$on\n}
	without|charon {\nload = $FEW rc6\n$on\nplugins {\nrc6 {\nload = 0\n}\n}\n}
	rejected|$MODULAR\ncharon {\n$on\n
	rejected|$MODULAR\ncharon {\n$on\n}\n}
	END
}

systemd_files()
{
	agree /usr/sbin/charon-systemd <<-END
	ready|$MODULAR\ncharon {\nsend_vendor_id = yes\n}
	silent|$MODULAR\ncharon-systemd {\nsend_vendor_id = no\n}\ncharon {\nsend_vendor_id = yes\n}
	END
}

endless_files()
{
	configure 'include /etc/strongswan.conf\ninclude /etc/strongswan.conf\n'
	assert_fails '^FAIL .* (does not finish reading|rejects)' timeout 120 rc6-check strongswan
	mkfifo "$SCRATCH/pipe"
	echo "include $SCRATCH/pipe" >/etc/strongswan.conf
	assert_fails '^FAIL .* does not finish reading' timeout 120 rc6-check strongswan
}

# The daemon was started before the plugin was installed, as happens on a first installation.
fresh_install()
{
	configure "charon {\nload = $FEW\n}"
	start_daemon
	printf %b "$MODULAR" >/etc/strongswan.conf
	assert_says '^note .* charon is running without the rc6 plugin' rc6-check
	put /etc/swanctl/conf.d/a.conf 'esp_proposals = rc6_256gcm16'
	assert_fails '^FAIL .* neither sends its vendor ID' rc6-check
	printf '\ncharon {\naccept_private_algs = 1\n}' >>/etc/strongswan.conf
	assert_fails '^ok .* accepts private algorithms' rc6-check strongswan
}

restart_without_systemd()
{
	local PATH=/usr/sbin:/usr/bin

	configure "charon {\nload = $FEW\n}"
	defer /usr/sbin/ipsec stop
	ipsec start
	timeout 60 sh -c 'until swanctl --stats; do sleep 0.1; done'
	printf %b "$MODULAR" >/etc/strongswan.conf
	paste_remedy strongswan
	timeout 60 sh -c 'until swanctl --stats; do sleep 0.1; done'
	assert_fails '^ok .* charon is running with the rc6 plugin' rc6-check strongswan
}

# A newer release of strongSwan is mimicked by changing the version in the daemon's file.
other_release()
{
	configure "$MODULAR\ncharon {\nsend_vendor_id = yes\n}"
	assert_prints "rc6-check" ready our_verdict
	sed -E 's/\b([56]\.[0-9]\.)[0-9]\b/\17/g' /usr/lib/ipsec/charon | install /dev/stdin "$SCRATCH/charon"
	mount --bind "$SCRATCH/charon" /usr/lib/ipsec/charon
	defer umount -l /usr/lib/ipsec/charon
	assert_fails '^FAIL .* was not built for the installed charon' rc6-check strongswan
	assert_prints "the daemon" without daemon_verdict
}

# The guest has no service manager. daemon_verdict restarts the daemon itself.
prepare()
{
	local plugin

	mkdir /etc/few
	for plugin in $FEW rc6; do
		printf '%s {\nload = yes\n}\n' "$plugin" >"/etc/few/$plugin.conf"
	done
	printf '%s\n' 'connections {' 'self {' 'version = 2' 'remote_addrs = 127.0.0.2' 'remote_port = 9' \
		'}' '}' >"$SCRATCH/swanctl.conf"
	ln -s /bin/true /usr/local/bin/ipsec
	ln -s /bin/true /usr/local/bin/systemctl
}

ktap_start "$@"
require_guest
prepare
run_test "the usual mistakes, and their remedies" common_files
run_test "the usual upgrade of strongSwan leaves a plugin that does not fit" other_release
run_test "IPsec that nothing uses yet is no failure" fresh_install
run_test "without systemd, the remedy restarts charon" restart_without_systemd
run_test "references, fallbacks, quotes and lists" odd_files
run_test "charon-systemd has its own section" systemd_files
run_test "a verdict on files that never end" endless_files
ktap_finish
