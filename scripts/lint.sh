#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: lint.sh [checkpatch|sparse|analyser|shellcheck|python|perl]...
# "make lint". Runs every linter by default, and fails if any finds something.

. "$(dirname "$0")/cache.sh"
cd "$TOP"

files()
{
	git ls-files --cached --others --exclude-standard "$@"
}

lint_checkpatch()
{
	local dir=$CACHE/checkpatch tarball

	lock "$dir"
	if ! is_current "$dir" 6.12; then
		tarball=$(scripts/vm/get-source.sh 6.12)
		mkdir -p "$dir"
		tar -xf "$tarball" -C "$dir" -I 'xz -T0' --strip-components=2 --wildcards \
			'*/scripts/'{checkpatch.pl,spelling.txt,const_structs.checkpatch}
		mark_current "$dir" 6.12
	fi
	files '*.[chS]' | grep -v '/arch\.h$' | xargs -n 8 -P "$(nproc)" "$dir/checkpatch.pl" --file
	# Each architecture defines the same macros, and needs only some of their arguments.
	files '*/arch.h' | xargs "$dir/checkpatch.pl" --file --ignore MACRO_ARG_UNUSED
}

# Debian's kernels have no KUnit to link with, so this only compiles.
lint_sparse()
{
	local objects='rc6.o rc6_xfrm.o tests/kunit/rc6_kunit.o bench/measure/kernel/rc6_bench.o'
	local kernel dir

	for kernel in 6.12 6.12-arm64; do
		dir=$(GOALS=$objects scripts/vm/build-modules.sh $kernel C=2 RC6_BENCH=m \
			CONFIG_KUNIT=y KCFLAGS=-DCONFIG_KUNIT)
		grep -q 'CHECK.*kunit' "$dir.log" || die "the build did not run sparse; see $dir.log"
	done
}

# Each folder's own makefile compiles it, so only what has changed is analysed again.
lint_analyser()
{
	local dir=$WORK/analyser flags='-O2 -Wall -Wextra -Wno-unused-parameter -Werror -fanalyzer'
	local folder source

	scripts/host-tools.sh bench rescue study test
	source=$(scripts/vm/get-charon.sh source bookworm)
	lock "$dir"
	for folder in bench/measure/user strongswan study tests/{selftests,user} tools/rescue; do
		mkdir -p "$dir/$folder"
		logged "$dir.log" make -C "$folder" -j"$(nproc)" {O,OUTPUT}="$dir/$folder" \
			CFLAGS="$flags" STRONGSWAN_SRC="$source"
	done
}

lint_shellcheck()
{
	files | xargs grep -d skip -lIE '^#!/.*\b(ba)?sh\b|^# shellcheck shell=' |
		xargs shellcheck --external-sources --source-path=SCRIPTDIR:tests/lib:scripts/vm:packaging/runtime
}

lint_python()
{
	local venv=$CACHE/lint-venv wanted

	mapfile -t wanted < <(packages python-lint)
	lock "$venv"
	# A virtual environment works only at the path where it was made.
	if ! is_current "$venv" "$venv ${wanted[*]}"; then
		say "Fetching ruff and mypy into the cache"
		python3 -m venv --clear "$venv"
		logged "$venv.log" "$venv/bin/pip" install "${wanted[@]}"
		mark_current "$venv" "$venv ${wanted[*]}"
	fi
	"$venv/bin/ruff" check --quiet --no-cache
	"$venv/bin/ruff" format --quiet --no-cache --diff
	files '*.py' ':!tests/**/test_*.py' |
		xargs "$venv/bin/mypy" --strict --no-error-summary --cache-dir="$WORK/mypy"
}

lint_perl()
{
	files '*.p[lm]' | xargs perlcritic --quiet --stern
}

require_x86_host "make lint"
scripts/host-tools.sh guest lint
(($#)) || set -- checkpatch sparse analyser shellcheck python perl

status=0
for linter; do
	say "$linter"
	# Take the status this way, because on the left of "||" bash would ignore "set -e".
	set +e
	(set -e; "lint_$linter")
	status=$((status | $?))
	set -e
done
((status == 0)) || die "a linter has objections"
