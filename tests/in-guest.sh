#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: in-guest.sh [OPTION OF scripts/guest.sh]... TEST[=PATTERN]...
# Run scripts from tests/selftests and tests/guest, named without ".sh", in one
# guest. A PATTERN selects the cases whose names match it, and must match one.
# Name a script several times in a row to give it several: xfrm={ESN,jumbo}.

. "$(dirname "$0")/../scripts/lib.sh"

options=()
while [[ ${1:-} == -* ]]; do
	options+=("$1" "${2?"$1 needs a value"}")
	shift 2
done
(($#)) || die "usage: in-guest.sh [OPTION OF scripts/guest.sh]... TEST[=PATTERN]..."

commands='status=0' previous=''
for argument; do
	name=${argument%%=*}
	if [[ $name != "$previous" ]]; then
		script=tests/selftests/$name.sh
		[[ -x $TOP/$script ]] || script=tests/guest/$name.sh
		[[ -x $TOP/$script ]] || die "no test '$name' in tests/selftests or tests/guest"
		commands+="${previous:+ || status=\$?}; $script"
		previous=$name
	fi
	# An alternative that had stopped matching would go unnoticed.
	[[ $argument != *'|'* ]] || die "give each alternative of '$argument' on its own"
	[[ $argument != *=* ]] || commands+=$(printf ' %q' "${argument#*=}")
done
exec "$TOP/scripts/guest.sh" "${options[@]}" bash -c "$commands || status=\$?; exit \$status"
