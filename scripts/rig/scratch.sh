# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For scripts that set up devices, namespaces and daemons, and must undo it all however they end.

PATH=$PATH:/usr/sbin:/sbin
deferred=()

fail()
{
	echo "$*" >&2
	exit 1
}

# defer COMMAND...: run it when this shell ends, last deferred first.
defer()
{
	deferred=("$(printf '%q ' "$@")" "${deferred[@]}")
}

run_deferred()
{
	local command

	set +e
	for command in "${deferred[@]}"; do
		eval "$command"
	done
}

# A subshell that calls this gets a list of deferred commands of its own.
clean_up_on_exit()
{
	deferred=()
	trap run_deferred EXIT
	trap 'exit 130' INT TERM HUP
}

# Call this first. It makes $SCRATCH, a folder that is removed at the end.
start_with_scratch()
{
	clean_up_on_exit
	SCRATCH=$(mktemp -d)
	defer rm -rf "$SCRATCH"
}
