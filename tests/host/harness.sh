#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The harness fails where a test would otherwise pass without testing anything.

cd "$(dirname "$0")/../.." || exit
. tests/lib/ktap.sh

# sample LINE...: write $SCRATCH/sample.sh, a test script with these lines.
sample()
{
	printf '%s\n' '#!/bin/bash' '. tests/lib/ktap.sh' 'ktap_start "$@"' "$@" ktap_finish |
		install /dev/stdin "$SCRATCH/sample.sh"
}

two_tests()
{
	sample 'run_test apple true' 'run_test pear true'
}

# plan LINE...: write a plan of these lines for the runner. In them, $SAMPLE stands for the script
# that sample wrote.
plan()
{
	printf '%s\n' "$@" | install -D /dev/stdin "$SCRATCH/plans/plan"
}

runner()
{
	SAMPLE=$SCRATCH/sample.sh TMPDIR=$SCRATCH RC6_CACHE=$SCRATCH/cache \
		"${CHECKOUT:-.}/tests/run.py" --all --plans "$SCRATCH/plans" "$@"
}

run_plan()
{
	plan "$@"
	runner --jobs 2
}

# Set $CHECKOUT to a copy of this one, which a test may edit.
copy_checkout()
{
	CHECKOUT=$(mktemp -d -p "$SCRATCH")
	scripts/copy-checkout.sh "$CHECKOUT"
}

patterns_must_match()
{
	two_tests
	assert_says '^1\.\.1$' "$SCRATCH/sample.sh" pear
	assert_fails "^not ok 1 no test matches 'plum'" "$SCRATCH/sample.sh" plum
	assert_fails "^not ok 2 no test matches 'plum'" "$SCRATCH/sample.sh" pear plum
	assert_fails 'give each alternative' tests/in-guest.sh 'xfrm=ESN|plum'
	assert_fails "no test 'plum'" tests/in-guest.sh plum
	assert_fails "no job matches 'plum'" tests/run.py --list harness plum
}

no_tests_is_a_failure()
{
	sample
	assert_fails '^not ok 1 no test ran' "$SCRATCH/sample.sh"
	assert_fails 'a plan of no tests' run_plan 'quick a echo ok 1 a; echo 1..1; echo 1..0'
}

every_test_must_be_selected()
{
	two_tests
	assert_says '^2 passed, 0 failed$' run_plan 'quick a $SAMPLE apple' 'full b $SAMPLE pear'
	assert_fails 'sample.sh: pear is selected by no job' run_plan 'quick a $SAMPLE apple'
}

every_script_is_in_a_plan()
{
	local jobs script name

	jobs=$(tests/run.py --list '*')
	for script in tests/{selftests,guest,host,install}/*.sh; do
		name=$(basename "$script" .sh)
		grep -qE -- "$script|in-guest.sh .*[[:space:]']$name([[:space:]=]|\$)" <<<"$jobs" ||
			fail "no job runs $script"
	done
}

reuses()
{
	assert_says "^Reused the results of $1 of" runner --resume "${@:2}"
}

resumes()
{
	local change

	copy_checkout
	two_tests
	plan 'quick a $SAMPLE apple' 'full b $SAMPLE pear && test ! -e $TMPDIR/broken'
	reuses 0 a
	reuses 1
	assert_says '^2 passed' runner --resume
	# Without --resume both jobs run, and the one that fails loses its earlier pass.
	touch "$SCRATCH/broken"
	assert_fails '^start  a' runner
	assert_fails '^Reused the results of 1 of' runner --resume
	for change in 'echo >>rc6.h' 'chmod +x rc6.h' 'touch new' 'mv new newer' 'rm newer'; do
		(cd "$CHECKOUT" && eval "$change")
		reuses 0 a
	done
	touch "$CHECKOUT"/{rc6.h,ignored.o}
	reuses 1 a
	RC6_SEED=5 reuses 0 a
	VECTORS=$SCRATCH/plans reuses 0 a
	echo '# More vectors' >"$SCRATCH/plans/more"
	VECTORS=$SCRATCH/plans reuses 0 a
	plan 'quick a $SAMPLE; touch -d tomorrow rc6.h'
	reuses 0
	reuses 0
}

faults_fit_the_source()
{
	copy_checkout
	assert_says '^bochs: ' tests/kunit/faults.py
	sed -i 's/0x9e3779b9/0x9E3779B9/' "$CHECKOUT/rc6_generic.c"
	assert_fails "rc6_generic.c has '0x9e3779b9' 0 times" "$CHECKOUT/tests/kunit/faults.py"
}

failed_commands_prove_nothing()
{
	sample 'halfway() { false; true; }' \
		'run_test a assert_no output false' \
		'run_test b assert_no output halfway' \
		'run_test c assert_no output echo something' \
		'run_test d assert_prints count 0 sh -c "echo 0; exit 2"' \
		'run_test e assert_equal output "" "$(false)"' \
		'run_test f assert_fails . no-such-command' \
		'run_test g assert_no output true' \
		'run_test h assert_fails "" ls /absent'
	"$SCRATCH/sample.sh" >"$SCRATCH/output" || true
	assert_prints "tests that pass" 'ok 7 g' grep '^ok' "$SCRATCH/output"
}

answers_are_current()
{
	scripts/known-answers.py selftest | diff -u glue/rc6_selftest_answers.h -
	scripts/known-answers.py kunit | diff -u tests/kunit/library_answers.h -
}

ktap_start "$@"
run_test "a pattern that selects nothing fails" patterns_must_match
run_test "a script that runs no test fails" no_tests_is_a_failure
run_test "a test that no job selects fails" every_test_must_be_selected
run_test "every test script is in a plan" every_script_is_in_a_plan
run_test "a pass is reused only when asked, and never after a change" resumes
run_test "every planted fault still fits the source" faults_fit_the_source
run_test "a command that fails satisfies no assertion" failed_commands_prove_nothing
run_test "the known answers in the source are libtomcrypt's" answers_are_current
ktap_finish
