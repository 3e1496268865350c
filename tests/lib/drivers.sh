# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Which of the kernel's crypto drivers exist, and which are in use.

. "$(dirname "${BASH_SOURCE[0]}")/proc-crypto.sh"

# These Perl substitutions break a back end's rounds in a binary, by making its rotation by 5 one
# by 4.
# shellcheck disable=SC2034
declare -gA BREAK_ROUNDS=(
	[avx512vl]='s/(\x62..[\x20-\x2f]\x72[\xc8-\xcf])\x05/$1\x04/gs'
	[avx512]='s/(\x62..[\x40-\x4f]\x72[\xc8-\xcf])\x05/$1\x04/gs'
	[neon]='s/([\x54-\x57])\x25\x6f/$1\x24\x6f/gs'
)

# cpu_has FLAG...
cpu_has()
{
	local flags flag

	flags=" $(grep -m 1 -E '^(flags|Features)' /proc/cpuinfo) "
	for flag; do
		[[ $flags == *" $flag "* ]] || return
	done
}

# Whether this is an Intel CPU on which 512-bit registers should not be the default.
# User-Mode Linux hides the model, so its launcher may put the host's in /host-cpuinfo.
avoids_avx512()
{
	local info=/proc/cpuinfo

	[[ ! -f /host-cpuinfo ]] || info=/host-cpuinfo
	grep -q '^vendor_id.*GenuineIntel' $info && grep -q '^cpu family.*: 6$' $info &&
		grep -qE '^model\s*: (85|108|125|126|140|141|157)$' $info
}

# The back ends that this CPU should have, the best last. This is worked out
# apart from the module, so that it can find the module wrong.
expected_backends()
{
	echo generic
	if cpu_has avx2 avx512f avx512bw avx512vl bmi2; then
		if avoids_avx512; then
			printf '%s\n' avx512 avx2 avx512vl
		else
			printf '%s\n' avx2 avx512vl avx512
		fi
	elif cpu_has avx2; then
		echo avx2
	elif cpu_has asimd; then
		echo neon
	fi
}

# The back end that should win. A job sets BACKEND to what its emulated CPU is
# meant to get, so that a model that lacks a feature by surprise is noticed.
expected_backend()
{
	echo "${BACKEND:-$(expected_backends | tail -n 1)}"
}

# GCM has one more back end than the other modes, which outranks only the portable one.
expected_gcm_backends()
{
	! cpu_has pclmulqdq ssse3 sse4_1 || echo clmul
	expected_backends
}

expected_gcm_backend()
{
	if [[ $(expected_backend) == generic ]]; then
		expected_gcm_backends | sed -n 1p
	else
		expected_backend
	fi
}

# The drivers of the modes that this CPU should have, each after its algorithm.
expected_mode_drivers()
{
	local backend mode

	for backend in $(expected_backends); do
		for mode in ecb cbc ctr xts; do
			echo "$mode(rc6) $mode-rc6-$backend"
		done
		[[ $backend != avx2 ]] || echo 'ecb(rc6) rc6-avx2'
	done
	for backend in $(expected_gcm_backends); do
		echo "gcm(rc6) gcm-rc6-$backend"
		echo "rfc4106(gcm(rc6)) rfc4106-gcm-rc6-$backend"
	done
}

# The lines of crypto_drivers for RC6 and for the templates over it.
rc6_drivers()
{
	crypto_drivers | awk '$1 ~ /(^|\()rc6($|[,)])/'
}

# drivers_in_use ALGORITHM: its drivers that have a user, one a line.
drivers_in_use()
{
	rc6_drivers | awk -v name="$1" '$1 == name && $4 > 0 { print $2 }'
}

# assert_takes DRIVER COMMAND...: the command must leave DRIVER with more users.
assert_takes()
{
	local driver=$1 before after

	shift
	before=$(rc6_drivers)
	"$@"
	after=$(rc6_drivers)
	awk -v driver="$driver" '$0 == "after" { sign = 1 }
				 $2 == driver { gained += sign * $4 }
				 END { exit gained <= 0 }
	' sign=-1 <<<"$before"$'\nafter\n'"$after" || fail "'$*' did not use $driver: $after"
}

# Linux 7.3 offers only a list of algorithms through AF_ALG, unless told otherwise.
af_alg_is_restricted()
{
	modprobe -q af_alg && [[ $(sysctl -ne crypto.af_alg_restrict) == [12] ]]
}

# with_af_alg COMMAND...: run it without that restriction, where a test may lift it.
with_af_alg()
{
	local setting=/proc/sys/crypto/af_alg_restrict before

	if af_alg_is_restricted; then
		in_throwaway_guest || skip "needs crypto.af_alg_restrict=0"
		before=$(<$setting)
		defer sysctl -q crypto.af_alg_restrict="$before"
		echo 0 >$setting
	fi
	"$@"
	[[ -z ${before:-} ]] || echo "$before" >$setting
}

# A kernel with rc6 built in has no /sys/module/rc6, so ask /proc/crypto.
rc6_is_built_in()
{
	[[ $(</proc/crypto) =~ driver\ +:\ rc6-generic.module\ +:\ kernel ]]
}

# For a test that must begin without the module.
unload_rc6()
{
	! rc6_is_built_in || skip "rc6 is built in"
	[[ -d /sys/module/rc6 ]] || return 0
	rmmod rc6 || skip "something else is using rc6"
}

# Call before the first test, so that the script leaves the module as it found it.
require_rc6()
{
	if rc6_is_built_in; then
		return
	elif [[ -d /sys/module/rc6 ]]; then
		defer modprobe rc6
	elif modinfo rc6 >/dev/null 2>&1; then
		defer modprobe -qr rc6
	else
		skip_all "needs the rc6 module to be installed"
	fi
}
