#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bench-ipsec". ../lib.sh lists the variables that it takes.

# shellcheck source=bench/lib.sh
. "$(dirname "$0")/../lib.sh"

start_end_to_end bench-ipsec
for helper in time_traffic set_priority; do
	cc -O2 -Wall -Wextra -static -o "$scratch/$helper" "$TOP/bench/ipsec/$helper.c"
done
measure strongswan bench/ipsec/measure.sh $((QUICK ? 3 : 7)) $((QUICK ? 10 : 30))
report ipsec_report.py ipsec/by-size.gnuplot
