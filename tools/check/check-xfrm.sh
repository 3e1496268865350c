# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The topic "xfrm" of rc6-check.

# A file in /etc takes the place of those of the same name, which is how one is switched off.
xfrm_loads_at_boot()
{
	local file

	for file in /etc/modules /{etc,usr/local/lib,usr/lib}/modules-load.d/*.conf; do
		[[ $file == /etc/* || ! -e /etc/modules-load.d/${file##*/} ]] || continue
		! grep -qsE '^\s*rc6[-_]xfrm\s*$' "$file" || return 0
	done
	return 1
}

# Asking xfrm anything would load xfrm_user. Until that is loaded, nothing has set up IPsec.
can_list_xfrm()
{
	is_loaded xfrm_user || is_built_in xfrm_user
}

# Print yes or no: does xfrm find RC6? Print nothing if asking could load a module,
# as it would xfrm_user, and rc6 on a patched kernel. The SA's selector is of the
# wrong family, which xfrm refuses after the look-up and before it loads ESP.
ask_xfrm()
{
	can_list_xfrm || return
	is_loaded rc6 || is_built_in rc6 || ! is_built_in xfrm_algo || return
	case $(LC_ALL=C unshare --net ip xfrm state add src 192.0.2.1 dst 192.0.2.2 proto esp \
	       spi 256 mode transport enc 'cbc(rc6)' 0x00 sel src ::1 dst ::1 2>&1) in
	*'change of family'* | *'Protocol not supported'*)		echo yes ;;
	*'algorithm not found'* | *'Function not implemented'*)	echo no ;;
	esac
}

# Where kprobes are built on ftrace, kernel.ftrace_enabled = 0 stops them too.
ftrace_stops_kprobes()
{
	holds /proc/sys/kernel/ftrace_enabled 0 && grep -qsw kprobe_ftrace_handler /proc/kallsyms
}

# Print a line for each RC6 SA: its SPI, destination and cipher, and whether it has an
# integrity algorithm. The keys go no further than awk.
rc6_states()
{
	ip xfrm state list | awk '
	function finish() { if (cipher) print spi, to, cipher, integrity; cipher = "" }
	$1 == "src"				{ finish(); to = $4; integrity = "no" }
	$1 == "proto"				{ spi = $4 }
	$1 ~ /^auth/ && $2 != "digest_null"	{ integrity = "yes" }
	$2 ~ /\(rc6\)/				{ cipher = $2 }
	END					{ finish() }'
}

check_states()
{
	local spi to cipher integrity

	can_list_xfrm && have ip || return
	while read -r spi to cipher integrity; do
		if [[ $cipher != rfc4106* && $integrity == no ]]; then
			report FAIL "the SA $spi to $to has $cipher with no integrity algorithm" \
				"anyone can alter its packets; replace it with one that has auth-trunc, or with GCM"
		fi
	done < <(rc6_states)
}

check_xfrm()
{
	local verdict=note remedy='run: modprobe rc6_xfrm' finds_rc6 why module

	check_states
	! has_plugin || verdict=$(ipsec_verdict)
	for module in xfrm_user esp4 seqiv; do
		can_load "$running" "$module" "$verdict" ", and IPsec needs it" || return
	done
	can_load "$running" esp6 note ", and IPsec over IPv6 needs it"
	can_load "$running" authenc note ", and IPsec needs it for CBC and CTR"
	can_load "$running" echainiv note ", and IPsec needs it for CBC"
	can_load "$running" ctr note ", and IPsec needs it for CTR"

	module_file "$running" rc6_xfrm >/dev/null ||
		remedy="$running has no rc6_xfrm module; $(how_to_build "$running")"

	! why=$(obstacle "$running" rc6_xfrm) ||
		remedy="$why; first $(how_to_unblock "$running" rc6_xfrm "$why")"

	finds_rc6=$(ask_xfrm)
	# The module that is loaded may be older than its file.
	if [[ $finds_rc6 != no ]] && module_mentions xfrm_algo 'cbc(rc6)'; then
		report ok "this kernel's xfrm lists RC6 itself"
		return
	fi

	if ! is_loaded rc6_xfrm; then
		if [[ $finds_rc6 == yes ]]; then
			report ok "this kernel's xfrm lists RC6 itself"
		elif [[ -z $finds_rc6 ]] && is_built_in xfrm_algo; then
			report note "rc6_xfrm is not loaded, so IPsec refuses RC6 unless this kernel is patched" \
				"$remedy"
		else
			report "$verdict" "rc6_xfrm is not loaded, so IPsec refuses RC6" "$remedy"
		fi
	elif [[ $finds_rc6 != yes ]] && holds /sys/kernel/debug/kprobes/enabled 0; then
		report "$verdict" "kprobes are switched off, so rc6_xfrm has no effect" \
			"run: echo 1 >/sys/kernel/debug/kprobes/enabled"
	elif [[ $finds_rc6 != yes ]] && ftrace_stops_kprobes; then
		report "$verdict" "kernel.ftrace_enabled is 0, so rc6_xfrm has no effect" \
			"look for it in /etc/sysctl.d, and run: sysctl kernel.ftrace_enabled=1"
	elif [[ $finds_rc6 == no ]]; then
		report "$verdict" "rc6_xfrm is loaded, but xfrm refuses RC6" \
			"mount debugfs, and see whether /sys/kernel/debug/kprobes/enabled is 1"
	elif [[ -n $why ]]; then
		report "$verdict" "rc6_xfrm is loaded, but for the next boot $why" \
			"$(how_to_unblock "$running" rc6_xfrm "$why")"
	elif xfrm_loads_at_boot; then
		report ok "rc6_xfrm is loaded, and is listed to load at boot"
	else
		report note "rc6_xfrm is loaded, but will not be after a reboot" \
			"run: mkdir -p /etc/modules-load.d && echo rc6_xfrm | install -m 644 /dev/stdin /etc/modules-load.d/rc6_xfrm.conf"
	fi
}
