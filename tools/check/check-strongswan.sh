# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The topic "strongswan" of rc6-check.

# plugin_folder: where strongSwan has its plugins. Fails without strongSwan.
plugin_folder()
{
	local folder

	for folder in /usr/{local/,}{lib64,lib}/{strongswan,ipsec}/plugins; do
		[[ -d $folder ]] && echo "$folder" && return
	done
	return 1
}

has_plugin()
{
	[[ -f $(plugin_folder)/libstrongswan-rc6.so ]]
}

# files_name_rc6 NAME...: does one of these files or folders of strongSwan have an RC6 keyword?
files_name_rc6()
{
	local name

	for name; do
		! grep -D skip -RqsiE '^[^#]*\brc6_[0-9]' /{usr/local/etc,etc,etc/strongswan}/"$name" || return 0
	done
	return 1
}

# Print the verdict for a flaw in the IPsec set-up. The plugin is installed even where nobody
# wants a tunnel, so it is FAIL only if a connection names RC6 or the user asked for the topic.
ipsec_verdict()
{
	if ((by_name)) || files_name_rc6 swanctl ipsec.conf ipsec.d; then
		echo FAIL
	else
		echo note
	fi
}

is_running()
{
	grep -qsx -- "$1" /proc/[0-9]*/comm
}

# Ask swanctl only while a daemon runs, because its own plugins may load kernel modules.
ask_swanctl()
{
	{ is_running charon || is_running charon-systemd; } && timeout -s KILL 10 swanctl "$@" 2>/dev/null
}

# daemon_file DAEMON
daemon_file()
{
	if [[ $1 == charon ]]; then
		first_file /usr/{local/,}{libexec,lib}/{strongswan,ipsec}/charon
	else
		command -v "$1"
	fi
}

# Print the release of strongSwan that the plugin was built for.
plugin_release()
{
	grep -aoP 'built for strongSwan \K[0-9][\w.]*' "$(plugin_folder)/libstrongswan-rc6.so"
}

# fits_plugin DAEMON: the plugin makes the same test, and refuses to load if it fails.
fits_plugin()
{
	local release file

	release=$(plugin_release) && file=$(daemon_file "$1") &&
		grep -qaP "(?<![[:alnum:].])\\Q$release\\E(?![[:alnum:].])" "$file"
}

# Print the daemons that run, or else those installed. Each has its own section of strongswan.conf.
charons()
{
	local daemon

	for daemon in charon charon-systemd; do
		! is_running $daemon || echo $daemon
	done | grep . && return
	if ! have charon-systemd || daemon_file charon >/dev/null; then
		echo charon
	fi
	! have charon-systemd || echo charon-systemd
}

# how_to_restart DAEMON
how_to_restart()
{
	if [[ $1 == charon-systemd ]]; then
		echo 'systemctl restart strongswan'
	elif [[ -d /run/systemd/system ]]; then
		echo 'systemctl restart strongswan-starter'
	else
		echo 'ipsec restart'
	fi
}

# how_to_set DAEMON LINE...: print a command that appends those settings to strongswan.conf,
# where they override every file that it includes.
how_to_set()
{
	local line

	printf '%s' "run: printf '%s\\n' '' '$1 {'"
	for line in "${@:2}"; do
		printf " '    %s'" "$line"
	done
	printf " '}' >>%q" "${setting[file]}"
	! is_running "$1" || printf ' && %s' "$(how_to_restart "$1")"
}

# how_to_load DAEMON
how_to_load()
{
	local enable=('plugins {' '    rc6 {' '        load = yes' '    }' '}')

	if ((setting[load_modular])); then
		how_to_set "$1" "${enable[@]}"
	elif [[ ${setting[load]} =~ ^[[:alnum:]\ !_-]+$ ]]; then
		how_to_set "$1" "load = ${setting[load]} rc6" "${enable[@]}"
	else
		echo "in ${setting[file]}, turn on load_modular, or list every plugin and rc6 in 'load'"
	fi
}

# charon_settings DAEMON|/FILE
charon_settings()
{
	local library

	library=$(dirname "$(plugin_folder)")
	[[ -e $library/libstrongswan.so.0 ]] && library+=/ || library=''
	# Files that include each other, or a pipe, can keep the parser busy for ever.
	timeout -s KILL 10 "$CHARON_SETTINGS" "${library}libstrongswan.so.0" "$1" </dev/null
}

# ask_strongswan DAEMON: fill in $setting, or report why not and fail.
ask_strongswan()
{
	local answer key value

	answer=$(charon_settings "$1" 2>&1 | tail -n 20; exit "${PIPESTATUS[0]}")
	case $? in
	0)	while IFS='=' read -r key value; do
			[[ ! $key =~ ^[a-z0-9_]+$ ]] || setting[$key]=$value
		done <<<"$answer"
		return ;;
	1)	report FAIL "$1 rejects strongswan.conf: $(grep -m 1 error <<<"$answer" ||
							    echo "${answer%%$'\n'*}")" ;;
	137)	report FAIL "$1 does not finish reading strongswan.conf" \
			"look for files that include each other, and for a pipe among them" ;;
	*)	report "$(ipsec_verdict)" "cannot ask strongSwan for its settings: ${answer##*$'\n'}" \
			"install strongswan-plugin-rc6 again, or repeat 'make install'" ;;
	esac
	return 1
}

check_charon()
{
	local daemon=$1 stats
	local -A setting

	ask_strongswan "$daemon" || return

	if ! fits_plugin "$daemon"; then
		report "$(ipsec_verdict)" "the rc6 plugin was not built for the installed $daemon, which will not load it" \
			"build and install the plugin again, and then run: $(how_to_restart "$daemon")"
	elif ((!setting[rc6])); then
		report "$(ipsec_verdict)" "strongswan.conf does not load the rc6 plugin into $daemon" \
			"$(how_to_load "$daemon")"
	elif ! is_running "$daemon" || ! stats=$(ask_swanctl --stats); then
		report ok "the rc6 plugin is installed and enabled; no $daemon answers swanctl"
	elif names_rc6 "$(grep 'loaded plugins:' <<<"$stats")"; then
		report ok "$daemon is running with the rc6 plugin"
	else
		report "$(ipsec_verdict)" "$daemon is running without the rc6 plugin" \
			"run: $(how_to_restart "$daemon")"
	fi

	if ((setting[accept_private_algs])); then
		report ok "$daemon accepts private algorithms from any peer"
	elif ((setting[send_vendor_id])); then
		report ok "$daemon sends its vendor ID; the peer must send its own too"
	else
		report "$(ipsec_verdict)" "$daemon neither sends its vendor ID nor accepts private algorithms" \
			"at both ends, $(how_to_set "$daemon" 'send_vendor_id = yes')"
	fi
}

# check_child NAME ESP_PROPOSALS REMOTE_NETWORKS VERDICT: both lists have commas. The verdict
# is for a network whose plaintext is not blocked.
check_child()
{
	local items item verdict

	IFS=', ' read -ra items <<<"${2//!/}"
	for item in "${items[@]}"; do
		[[ -$item- =~ -rc6_[0-9]+(ctr)?- ]] || continue
		[[ -$item == *-@(sha|md5|aesxcbc|aescmac|camelliaxcbc)* ]] ||
			report FAIL "$1 proposes $item, which has no integrity algorithm" \
				"at both ends, write $item-sha256"
	done
	IFS=', ' read -ra items <<<"$3"
	for item in "${items[@]}"; do
		# With a protocol or a port, the rest of that network may be meant to travel in the clear.
		[[ $item == *\[* ]] && verdict=WARN || verdict=$4
		check_drop_policies "$1" "${item%%\[*}" "$verdict"
	done
}

# check_swanctl_child connections.NAME.children.NAME, given the files' settings in $conf.
check_swanctl_child()
{
	local connection=${1%.children.*} name=${1#connections.} verdict=FAIL
	local networks=${conf[$1.remote_ts]:-dynamic} dynamic='' pools pool

	IFS=', ' read -ra pools <<<"${conf[$connection.pools]:-}"
	for pool in "${pools[@]}"; do
		dynamic+=${dynamic:+,}${conf[pools.$pool.addrs]:-unknown}
	done
	networks=${networks//dynamic/${dynamic:-${conf[$connection.remote_addrs]:-unknown}}}

	# A road warrior's user lifts the block to take the tunnel down.
	[[ -z ${conf[$connection.vips]:-} ]] || verdict=WARN
	# Such a child names all addresses, and carries only what routes or marks send to it.
	[[ $networks != */0* ||
	   -z ${conf[$1.if_id_out]:-}${conf[$connection.if_id_out]:-}${conf[$1.mark_out]:-} ]] ||
		verdict=WARN
	check_child "${name/.children.//}" "${conf[$1.esp_proposals]:-}" "$networks" $verdict
}

# This reads the files, because charon may be stopped or may have discarded a connection.
# Without the plugin, it discards all children of a connection that names RC6 anywhere.
check_swanctl_conf()
{
	local file answer key value children child
	local -A conf=() has_rc6=()

	for file in /{etc,etc/strongswan,usr/local/etc}/swanctl/swanctl.conf ''; do
		[[ ! -f $file ]] || break
	done
	[[ -n $file ]] || return
	if ! answer=$(charon_settings "$file" 2>/dev/null); then
		report "$(ipsec_verdict)" "cannot read $file, so its connections are not checked" \
			"to see whether swanctl can, run: swanctl --load-conns"
		return
	fi
	while IFS='=' read -r key value; do
		[[ -n $key ]] || continue
		conf[$key]=$value
		[[ $key == *proposals && ${value,,} == *rc6* ]] || continue
		key=${key%.*}
		has_rc6[${key%.children.*}]=yes
	done <<<"$answer"
	mapfile -t children < <(grep -oE '^connections\.[^.=]+\.children\.[^.=]+\.' <<<"$answer" | uniq)
	for child in "${children[@]%.}"; do
		[[ -z ${has_rc6[${child%.children.*}]:-} || ${conf[$child.mode]:-} == @(drop|pass) ]] ||
			check_swanctl_child "$child"
	done
}

# check_starter_conn NAME, given its settings in $conf.
check_starter_conn()
{
	local here=left there=right verdict=FAIL networks

	[[ ${conf[esp]:-}${conf[ike]:-} == *rc6* && ${conf[auto]:-ignore} != ignore &&
	   ${conf[type]:-} != @(drop|reject|pass*) ]] || return
	# As for charon, "right" is this end if it is one of this machine's addresses.
	! ip -oneline address | grep -qF " ${conf[right]:-none}/" || here=right there=left
	[[ -z ${conf[${here}sourceip]:-} ]] || verdict=WARN
	networks=${conf[${there}subnet]:-${conf[${there}sourceip]:-${conf[$there]:-unknown}}}
	check_child "$1" "${conf[esp]:-}" "$networks" $verdict
}

# The starter prints each conn with all that it inherits, as "  KEY=VALUE".
check_ipsec_conf()
{
	local starter answer line name=''
	local -A conf=()

	files_name_rc6 ipsec.conf ipsec.d || return
	for starter in /usr/{local/,}lib{,exec}/{ipsec,strongswan}/starter ''; do
		[[ ! -x $starter ]] || break
	done
	# Without the starter, nothing reads that file.
	[[ -n $starter ]] || return
	if ! answer=$(timeout -s KILL 10 "$starter" --conftest --debug-more 2>&1); then
		report FAIL "cannot read ipsec.conf, so its connections are not checked"
		return
	fi
	while IFS= read -r line; do
		if [[ $line =~ ^\ \ ([a-z]+)=(.*) ]]; then
			conf[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
		elif [[ $line == @(Loading *|config OK) ]]; then
			check_starter_conn "$name"
			name=${line#Loading } conf=()
		fi
	done <<<"$answer"
}

check_strongswan()
{
	local daemon verdict=note

	if ! plugin_folder >/dev/null; then
		report note "strongSwan is not installed"
	elif ! has_plugin; then
		! files_name_rc6 swanctl ipsec.conf ipsec.d || verdict=FAIL
		report $verdict "strongSwan has no rc6 plugin, so no connection is checked" \
			"install strongswan-plugin-rc6, or repeat 'make install'"
	else
		for daemon in $(charons); do
			check_charon "$daemon"
		done
		check_swanctl_conf
		check_ipsec_conf
	fi
}
