# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The ways for a test of ktap.sh to end early: skipping and asserting.

skip()
{
	echo "$*" >"$SCRATCH/skipped"
	exit "$KSFT_SKIP"
}

# assert_equal WHAT EXPECTED ACTUAL
# A command that fails inside "$(...)" leaves an empty argument and no other
# trace, so this refuses to expect that. Use assert_prints.
assert_equal()
{
	[[ -n $2 ]] || fail "$1: the expected value is empty"
	[[ $2 == "$3" ]] || fail "$1: expected '$2', got '$3'"
}

# assert_prints WHAT EXPECTED COMMAND...: it must succeed, and print exactly that.
assert_prints()
{
	local output status

	# The status is taken on a line of its own, because to the left of "||" bash would ignore
	# a failure in the middle of a function.
	output=$("${@:3}")
	status=$?
	((status == 0)) || fail "$1: '${*:3}' failed with status $status"
	[[ $2 == "$output" ]] || fail "$1: expected '$2', got '$output'"
}

# assert_no WHAT COMMAND...: it must succeed, and print nothing.
assert_no()
{
	assert_prints "$1" "" "${@:2}"
}

# assert_says PATTERN COMMAND...: it must succeed, and print a match for PATTERN.
assert_says()
{
	local output

	output=$("${@:2}" 2>&1) || fail "'${*:2}' failed: $output"
	grep -qE -- "$1" <<<"$output" || fail "'${*:2}' did not say '$1': $output"
}

# assert_fails PATTERN COMMAND...: it must run, fail, and print a match for PATTERN.
assert_fails()
{
	local output status=0

	[[ -n $1 ]] || fail "'${*:2}' needs a pattern, or any failure would pass"
	output=$("${@:2}" 2>&1) || status=$?
	((status != 0)) || fail "'${*:2}' succeeded: $output"
	((status != 126 && status != 127)) || fail "'${*:2}' could not be run: $output"
	grep -qE -- "$1" <<<"$output" || fail "'${*:2}' did not say '$1': $output"
}
