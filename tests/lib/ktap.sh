# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# KTAP output and clean-up for tests written in bash:
#
#	ktap_start "$@"
#	require_root
#	run_test "what it shows" some_function its arguments
#	ktap_finish
#
# A test runs in a subshell under "set -e". Its output shows only if it fails.
# The arguments of ktap_start, if any, are regular expressions. Only the tests
# whose names match one are run, and one that matches no test is a failure.

KSFT_FAIL=1
KSFT_SKIP=4

. "$(dirname "${BASH_SOURCE[0]}")/scratch.sh"
. "$(dirname "${BASH_SOURCE[0]}")/assert.sh"

# The selftests' makefile puts the helper programs beside the scripts.
HERE=$(realpath "$(dirname -- "$0")")
PATH=$HERE:$PATH
ktap_count=0
ktap_failures=0
declare -gA ktap_matches=()

# Also makes $SCRATCH, a folder that is removed at the end.
ktap_start()
{
	local pattern

	for pattern; do
		ktap_matches[${pattern:-.}]=0
	done
	echo "KTAP version 1"
	echo "# script: ${0##*/}"
	start_with_scratch
	echo "${RC6_SEED:-1998}" >"$SCRATCH/seed"
}

report_failure()
{
	ktap_count=$((ktap_count + 1))
	ktap_failures=$((ktap_failures + 1))
	echo "not ok $ktap_count $1"
}

ktap_finish()
{
	local pattern

	for pattern in "${!ktap_matches[@]}"; do
		((${ktap_matches[$pattern]})) || report_failure "no test matches '$pattern'"
	done
	((ktap_count)) || report_failure "no test ran"
	echo "1..$ktap_count"
	exit $((ktap_failures ? KSFT_FAIL : 0))
}

skip_all()
{
	echo "1..0 # SKIP $*"
	exit $KSFT_SKIP
}

require_root()
{
	((EUID == 0)) || skip_all "needs root"
}

# RC6_THROWAWAY_GUEST=1 allows a test to change the system for good.
in_throwaway_guest()
{
	[[ ${RC6_THROWAWAY_GUEST:-} == 1 ]]
}

require_guest()
{
	in_throwaway_guest || skip_all "runs only in a throwaway guest"
}

require_commands()
{
	local command

	for command; do
		command -v "$command" >/dev/null || skip_all "needs $command"
	done
}

is_selected()
{
	local pattern selected=$((${#ktap_matches[@]} == 0))

	for pattern in "${!ktap_matches[@]}"; do
		[[ ! $1 =~ $pattern ]] || ktap_matches[$pattern]=1 selected=1
	done
	((selected))
}

# Never call this from an "if" or a "||": bash would then ignore "set -e".
run_test()
{
	local name=$1 log=$SCRATCH/test.log started=$SECONDS status

	shift
	if ! is_selected "$name"; then
		# From this line, a runner can tell whether some other run has selected the test.
		echo "# left out: $name"
		return
	fi
	rm -f "$SCRATCH/skipped"
	echo "${RC6_SEED:-1998} $name" >"$SCRATCH/seed"
	(
		clean_up_on_exit
		set -eE -o pipefail
		shopt -s inherit_errexit
		trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $?: $BASH_COMMAND" >&2' ERR
		"$@"
	) >"$log" 2>&1
	status=$?

	((SECONDS - started < 3)) || echo "# The next test took $((SECONDS - started)) s"
	if ((status == 0)); then
		echo "ok $((++ktap_count)) $name"
	elif [[ -f $SCRATCH/skipped ]]; then
		echo "ok $((++ktap_count)) $name # SKIP $(<"$SCRATCH/skipped")"
	else
		sed 's/^/# /' "$log"
		report_failure "$name"
	fi
}

# random_bytes COUNT and random_hex COUNT: seeded by RC6_SEED and the test's name,
# so that a test gets the same input on every run, alone or among the others.
random_bytes()
{
	seeded_bytes raw "$1" "$SCRATCH/seed"
}

random_hex()
{
	seeded_bytes hex "$1" "$SCRATCH/seed"
}
