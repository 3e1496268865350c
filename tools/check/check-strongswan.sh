# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The topic "strongswan" of rc6-check.

# plugin_folder: where strongSwan has its plugins. Fails without strongSwan.
plugin_folder()
{
	local folder

	for folder in /usr/{local/,}{lib,lib64}/{ipsec,strongswan}/plugins; do
		[[ -d $folder ]] && echo "$folder" && return
	done
	return 1
}

has_plugin()
{
	[[ -f $(plugin_folder)/libstrongswan-rc6.so ]]
}

# Print the verdict for a flaw in the IPsec set-up. The plugin is installed even where nobody
# wants a tunnel, so it is FAIL only if a connection names RC6 or the user asked for the topic.
ipsec_verdict()
{
	if ((by_name)) || grep -rqsE '^[^#]*\brc6_[0-9]' \
		/{usr/local/etc,etc,etc/strongswan}/{swanctl,ipsec.conf,ipsec.d}; then
		echo FAIL
	else
		echo note
	fi
}

is_running()
{
	grep -qsx -- "$1" /proc/[0-9]*/comm
}

# Only while a daemon runs: swanctl starts plugins of its own, which may load modules.
ask_swanctl()
{
	{ is_running charon || is_running charon-systemd; } && timeout -s KILL 10 swanctl "$@" 2>/dev/null
}

# The daemons that run, or else those that could. Each has its own section of strongswan.conf.
charons()
{
	local daemon

	for daemon in charon charon-systemd; do
		! is_running $daemon || echo $daemon
	done | grep . && return
	if ! have charon-systemd || compgen -G '/usr/lib*/ipsec/charon' >/dev/null; then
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

# how_to_set DAEMON LINE...: the end of the main file overrides all that it includes.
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

	if ((!setting[rc6])); then
		report "$(ipsec_verdict)" "strongswan.conf does not load the rc6 plugin into $daemon" \
			"$(how_to_load "$daemon")"
	elif ! is_running "$daemon" || ! stats=$(ask_swanctl --stats); then
		report ok "the rc6 plugin is installed and enabled; no $daemon answers swanctl"
	elif names_rc6 "$(grep 'loaded plugins:' <<<"$stats")"; then
		report ok "$daemon is running with the rc6 plugin"
	else
		report "$(ipsec_verdict)" "$daemon is running without the rc6 plugin" \
			"after an upgrade of strongSwan, build it again first; run: $(how_to_restart "$daemon")"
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

check_strongswan()
{
	local daemon

	if ! plugin_folder >/dev/null; then
		report note "strongSwan is not installed"
		return
	elif ! has_plugin; then
		report note "strongSwan has no rc6 plugin" \
			"install strongswan-plugin-rc6, or repeat 'make install'"
	else
		for daemon in $(charons); do
			check_charon "$daemon"
		done
	fi
	check_drop_policies
}
