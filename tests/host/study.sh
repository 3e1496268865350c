#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make study" and its CSV. The study itself stops if a full cipher fails a test, if two rounds
# pass one, or if code that it times gives a wrong answer.

cd "$(dirname "$0")/../.." || exit
. tests/lib/ktap.sh

writes_csv()
{
	local csv=$SCRATCH/all.csv number='-?[0-9.]+(e[-+][0-9]+)?'

	make study CSV="$csv"
	assert_equal header experiment,variant,measured,paper "$(sed -n 1p "$csv")"
	assert_no "odd lines" sed -E "1d; /^[a-z-]+,[^,]+,$number,($number)?\$/d" "$csv"
	assert_no "repeated variants" awk -F, 'seen[$1, $2]++' "$csv"
	assert_equal "experiments with a figure from their paper" \
		'avalanche runs speed interleave davies-meyer fpga' \
		"$(grep -E ",$number,$number\$" "$csv" | cut -d , -f 1 | uniq | xargs)"
	make study ONLY=runs CSV="$SCRATCH/again.csv"
	diff <(grep ^runs "$csv") <(sed 1d "$SCRATCH/again.csv")
}

ktap_start "$@"
run_test "each experiment passes its own checks, and the statistics are seeded" writes_csv
run_test "an unknown experiment is named" assert_fails "no experiment 'sped'" make study ONLY=sped
run_test "an unwritable CSV is named" assert_fails "can't open .*no/csv" make study CSV="$SCRATCH/no/csv"
ktap_finish
