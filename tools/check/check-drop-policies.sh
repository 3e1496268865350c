# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Part of the topic "strongswan" of rc6-check. Without the plugin, strongSwan discards a
# connection that names RC6, with its traps. Only a drop policy in another connection
# then keeps the traffic off the wire. A child here is "connections.NAME.children.NAME".

ANY_ADDRESS=0.0.0.0/0,::/0

# selectors CHILD local|remote: its addresses, between commas. Fails if only charon knows.
selectors()
{
	local connection=${1%.children.*} list pools pool dynamic=''

	list=${conf[$1.$2_ts]:-dynamic}
	pools=${conf[$connection.pools]:-}
	if [[ $2 == remote && -n $pools ]]; then
		for pool in ${pools//,/ }; do
			dynamic+=${dynamic:+,}${conf[pools.$pool.addrs]:-unknown}
		done
	else
		dynamic=${conf[$connection.$2_addrs]:-%any}
		[[ $2 == remote || ( -z ${conf[$connection.vips]:-} && $dynamic != %any* ) ]] ||
			dynamic=$ANY_ADDRESS
	fi
	[[ $list != *dynamic\[* ]] || return
	list=${list//dynamic/$dynamic}
	list=${list//[[:space:]]/}
	[[ ,$list =~ ^(,[0-9a-fA-F]*[.:][0-9a-fA-F.:/-]*(\[[[:alnum:]/-]*\])?)+$ ]] && echo "$list"
}

# covers LIST LIST: does the first have each item of the second, or all of its family?
covers()
{
	local list=,${1// /}, items item everything

	IFS=, read -ra items <<<"$2"
	for item in "${items[@]}"; do
		[[ $item == *:* ]] && everything=::/0 || everything=0.0.0.0/0
		[[ $list == *,"$item",* || $list == *,$everything,* ]] || return
	done
}

# A mark, an interface or a label makes a policy apply to some of its traffic only.
is_narrowed()
{
	local key

	for key in "$1".{if_id_out,mark_out,interface,label} "${1%.children.*}.if_id_out"; do
		[[ -z ${conf[$key]:-} ]] || return 0
	done
	return 1
}

# guard_of LOCAL REMOTE: print "CONNECTION/CHILD" of a drop policy for those addresses.
guard_of()
{
	local child name

	for child in "${children[@]}"; do
		name=${child#connections.}
		if [[ ${conf[$child.mode]:-} == drop && ${conf[$child.start_action]:-} == trap &&
		      -z ${needs_plugin[${child%.children.*}]:-} ]] && ! is_narrowed "$child" &&
		   covers "${conf[$child.local_ts]:-}" "$1" &&
		   covers "${conf[$child.remote_ts]:-}" "$2"; then
			echo "${name/.children.//}"
			return
		fi
	done
	return 1
}

# is_installed GUARD LOCAL REMOTE POLICIES: the files may have changed since charon read them.
is_installed()
{
	# swanctl spells ports and single addresses in a way of its own.
	local plain='s/\[[^]]*\]//g; s,(\.[0-9]+)/32|/128,\1,g' lists

	mapfile -t lists < <(grep -xF -A 2 -- "$1, DROP" <<<"$4" | sed -E "1d; s/^ *[a-z]+: *//; s/ /,/g; $plain")
	covers "${lists[0]:-}" "$(sed -E "$plain" <<<"$2")" && covers "${lists[1]:-}" "$(sed -E "$plain" <<<"$3")"
}

# may_be_narrower GUARD POLICIES: is_installed ignores ports, and swanctl shows no marks.
may_be_narrower()
{
	local blocks

	grep -xF -A 2 -- "$1, DROP" <<<"$2" | grep -qF '[' ||
		! blocks=$(ip xfrm policy list action block 2>/dev/null) ||
		grep -qwE 'mark|if_id|dev' <<<"$blocks"
}

# how_to_guard NAME LOCAL REMOTE
how_to_guard()
{
	printf '%s' "run: printf '%s\\n' ''"
	printf " '%s'" 'connections {' "    $1 {" '        remote_addrs = 127.0.0.1' \
		'        children {' "            $1 {" \
		"                "{"local_ts = $2","remote_ts = $3",'mode = drop'} \
		"                "{'priority = 2000000','start_action = trap'} \
		'            }' '        }' '    }' '}'
	printf ' >>%q && swanctl --load-conns' "$file"
}

check_child()
{
	local name=${1#connections.} from to guard installed leak

	name=${name/.children.//}
	if is_narrowed "$1" || ! from=$(selectors "$1" local) || ! to=$(selectors "$1" remote); then
		report note "cannot tell what keeps the traffic of $name off the wire if it fails to load"
	elif ! guard=$(guard_of "$from" "$to"); then
		leak="if $name fails to load, no drop policy for $from to $to keeps it off the wire"
		if [[ ,$to, == */0,* ]]; then
			report WARN "$leak" "one would stop all traffic outside the tunnel; see ipsec.md"
		else
			report WARN "$leak" "$(how_to_guard "${name//[^[:alnum:]]/-}-guard" "$from" "$to")"
		fi
	elif ! installed=$(ask_swanctl --list-pols --drop); then
		report note "$name has the drop policy $guard, which holds only while charon runs"
	elif ! is_installed "$guard" "$from" "$to" "$installed"; then
		report WARN "charon has not installed the drop policy $guard for $from to $to" "run: swanctl --load-conns"
	elif may_be_narrower "$guard" "$installed"; then
		report note "cannot tell whether the ports or marks of the installed $guard cover $name" \
			"if its file has changed, run: swanctl --load-conns"
	else
		report ok "$name is guarded by the drop policy $guard"
	fi
}

check_drop_policies()
{
	local file answer key value child children=()
	local -A conf=() needs_plugin=()

	if grep -rqsE '^[^#]*\brc6_[0-9]' /{usr/local/etc,etc,etc/strongswan}/ipsec.conf; then
		report note "cannot tell whether the RC6 connections of ipsec.conf have a drop policy" \
			"each needs a second conn with the same subnets, type=drop and auto=route"
	fi
	for file in /{etc,etc/strongswan,usr/local/etc}/swanctl/swanctl.conf ''; do
		[[ ! -f $file ]] || break
	done
	[[ -n $file ]] || return
	if ! answer=$(charon_settings "$file" 2>/dev/null); then
		! has_plugin || report "$(ipsec_verdict)" "cannot read $file, so no drop policy can be seen" \
			"to see whether swanctl can, run: swanctl --load-conns"
		return
	fi
	while IFS='=' read -r key value; do
		[[ -n $key ]] || continue
		conf[$key]=$value
		[[ $key != *proposals || ${value,,} != *rc6* ]] || {
			key=${key%.*}
			needs_plugin[${key%.children.*}]=yes
		}
	done <<<"$answer"
	mapfile -t children < <(grep -oE '^connections\.[^.=]+\.children\.[^.=]+' <<<"$answer" | uniq)
	for child in "${children[@]}"; do
		[[ -z ${needs_plugin[${child%.children.*}]:-} || ${conf[$child.mode]:-} == @(drop|pass) ]] ||
			check_child "$child"
	done
}
