# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Shared by the scripts that run in the measured kernel, which take "ROUNDS TURNS DIR".
# In each round, every contestant has that many turns. The samples go to DIR.

set -eu -o pipefail
TOP=$(dirname "${BASH_SOURCE[0]}")/../..
. "$TOP/scripts/rig/scratch.sh"
. "$TOP/tools/check/proc-crypto.sh"

# shellcheck disable=SC2034
rounds=$1 turns=$2 samples=$3/samples.csv

progress()
{
	echo "==> $*" >&2
}

# driver_gained TABLE ALGORITHMS: print the driver that has gained a user since crypto_drivers
# printed TABLE, and whose algorithm matches the pattern. A template and the driver that it wraps
# both gain one, so take the longest name, which is the template's.
driver_gained()
{
	crypto_drivers | ALGORITHMS=$2 awk 'NR == FNR { before[$2] = $4; next }
		$1 ~ ENVIRON["ALGORITHMS"] && $4 > 0 && $4 > before[$2] &&
		length($2) > length(found) { found = $2 } END { print found }' <(echo "$1") -
}

# start_measuring MODULE...: load the modules and start the CSV. A guest has no udev to load the
# modules for its CPU, and without them the other ciphers would get their slow drivers.
start_measuring()
{
	local module

	start_with_scratch
	for module; do
		modprobe -q "$module" || true
	done
	echo round,contestant,driver,load,size,count,bytes,nanoseconds >"$samples"
}
