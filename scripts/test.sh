#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make test": takes the arguments of tests/run.py.

. "$(dirname "$0")/cache.sh"

if [[ -n ${VECTORS:-} ]]; then
	[[ -d $VECTORS ]] || die "VECTORS=$VECTORS is not a folder"
	VECTORS=$(realpath "$VECTORS")
	export VECTORS
fi

[[ ${RESUME:-0} == [01] ]] || die "RESUME must be 0 or 1, not '$RESUME'"
[[ ${RESUME:-0} == 0 ]] || set -- --resume "$@"
# make exports these two, and they must not reach the jobs: "make study" has an ONLY of its own.
unset ONLY RESUME

require_x86_host "make test"
# Jobs that are asked for by name may need none.
[[ " $*" == *' '[!-]* ]] || require_user_namespaces

# Install tools before the jobs start: their output is hidden, and so would sudo's prompt be.
groups=(arm64 bench guest kernel rescue series)
[[ $* != *--all* ]] || groups+=(armhf bochs cryptsetup model plot system test-all)
"$TOP/scripts/host-tools.sh" "${groups[@]}" test

[[ -d $CACHE/kernel/uml ]] ||
	say "The first run builds a test kernel, and some jobs wait minutes for it"
exec "$TOP/tests/run.py" "$@"
