#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: every_length.sh [PATTERN]...
# Each driver of the back ends in $BACKENDS (all of this CPU's), by name, against
# the oracle: every length up to twice the widest batch, which for XTS steals in
# every way, a counter's carry at every block, and a forgery of every tag.

. "$(dirname "$0")/lib/ktap.sh"
. "$(dirname "$0")/lib/drivers.sh"

agrees_with_oracle()
{
	make_vectors dense "$1" | run_vectors "$2"
}

ktap_start "$@"
require_root
require_rc6
require_commands make_vectors run_vectors
modprobe -qa algif_skcipher algif_aead || skip_all "needs AF_ALG"

backends=${BACKENDS:-$(expected_gcm_backends | xargs)}
mapfile -t drivers < <(expected_mode_drivers | grep -E "rc6-(${backends// /|})\$")
for driver in "${drivers[@]}"; do
	run_test "${driver#* } agrees with the oracle at every length" \
		with_af_alg agrees_with_oracle "${driver%%(*}" "${driver#* }"
done
ktap_finish
