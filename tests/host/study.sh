#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make study" and its CSV. The study itself stops if a full cipher fails a test,
# if two rounds pass one, or if code that it times gives a wrong answer.

cd "$(dirname "$0")/../.." || exit
. tests/lib/ktap.sh

writes_csv()
{
	local csv=$SCRATCH/$1.csv number='-?[0-9.]+(e[-+][0-9]+)?'

	make study ONLY="$1" CSV="$csv"
	assert_equal header experiment,variant,measured,paper "$(sed -n 1p "$csv")"
	assert_no "odd lines" sed -E "1d; /^$1,[^,]+,$number,($number)?\$/d" "$csv"
	# shellcheck disable=SC2016
	assert_no "repeated variants" awk -F, 'seen[$2]++' "$csv"
	grep -E ",$number,$number\$" "$csv"
}

is_seeded()
{
	make study ONLY=runs CSV="$SCRATCH/again.csv"
	cmp "$SCRATCH/runs.csv" "$SCRATCH/again.csv"
}

# The pairs are from statistical tables: a chi-square with three degrees of freedom, and its
# p-value.
p_values_are_right()
{
	awk -F, 'BEGIN { split("0.584 0.9 2.366 0.5 6.251 0.1 16.266 0.001", table, " ") }
		 /width=2 chi-square/ { statistic = $3 }
		 /width=2 p/ {
			tried++
			for (i = 1; i < 8; i += 2)
				wrong += (statistic > table[i]) != ($3 < table[i + 1])
		 }
		 END { exit wrong || !tried }' "$SCRATCH/runs.csv"
}

identity_holds()
{
	assert_equal "word sizes" 4 "$(grep -c 'mismatches,0,' "$SCRATCH/fpga.csv")"
}

ktap_start "$@"
run_test "runs passes its own checks and writes CSV" writes_csv runs
run_test "a second run gives the same figures" is_seeded
run_test "p-values agree with the tables" p_values_are_right
run_test "an unknown experiment is named" \
	assert_fails "no experiment 'sped'" make study ONLY=sped
run_test "an unwritable CSV is named" \
	assert_fails "cannot write" make study CSV="$SCRATCH/no/csv"
for experiment in avalanche speed interleave davies-meyer fpga; do
	run_test "$experiment passes its own checks and writes CSV" writes_csv $experiment
done
run_test "the half-width identity holds" identity_holds
ktap_finish
