#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The version of a tree, however the tree was come by. dpkg says which of two is the newer;
# other_packages.sh asks rpm and pacman.

. "$(dirname "$0")/../lib/install.sh"

export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@localhost
export GIT_CONFIG_GLOBAL=/dev/null TZ=Asia/Tokyo
unset RC6_VERSION

NOON='2020-02-02 12:00:00 UTC'

# commit DATE: change a line in ./origin.
commit()
{
	echo change >>origin/README.md
	git -C origin add .
	GIT_COMMITTER_DATE=$1 git -C origin commit -qm change
}

# Go to a new folder, with a repository in ./origin whose one commit has the version $first.
start()
{
	cd "$(mktemp -d -p "$SCRATCH")"
	mkdir origin
	(cd "$TOP" && cp --parents -t "$OLDPWD/origin" .git{attributes,ignore} scripts/{copy-checkout,lib,version}.sh)
	echo 'PACKAGE_VERSION="3.4.5"' >origin/dkms.conf
	git -C origin init -q
	commit "$NOON"
	first=3.4.5+20200202.120000.g$(git -C origin rev-parse HEAD | cut -c -7)
	previous=$first
}

assert_version()
{
	assert_prints "the version of $1" "$2" "$1/scripts/version.sh"
}

# assert_rises TREE: its version is newer than the last that was seen.
assert_rises()
{
	local version

	version=$("$1/scripts/version.sh")
	dpkg --compare-versions "$version" gt "$previous" || fail "$version is not newer than $previous"
	previous=$version
}

# edit TREE DATE
edit()
{
	echo edit >>"$1/README.md"
	touch -d "$2" "$1/README.md"
}

later_commits()
{
	local date

	start
	assert_version origin "$first"
	for date in "$NOON" "$NOON" "$NOON" "$NOON" "$NOON" '2019-01-01 00:00:00 UTC' '2020-02-03 00:00:00 UTC'; do
		commit "$date"
		assert_rises origin
	done
}

uncommitted_edits()
{
	start
	touch origin/notes.txt
	assert_version origin "$first"
	edit origin '2090-01-01 UTC'
	assert_version origin "$first+edited20900101.000000"
	assert_rises origin
	edit origin '2090-01-02 UTC'
	assert_rises origin
	commit "$NOON"
	assert_rises origin
}

shallow_clone()
{
	start
	commit '2020-02-03 00:00:00 UTC'
	git clone -q --depth 1 "file://$PWD/origin" shallow
	assert_version shallow "$(origin/scripts/version.sh)"
	assert_rises shallow
	commit '2020-02-03 00:00:00 UTC'
	git -C shallow pull -q
	assert_rises shallow
}

# The trees lie inside another project's repository, whose commit must not be taken for theirs.
without_history()
{
	local tree

	start
	git init -q
	git commit -q --allow-empty -m other
	git -C origin archive --prefix=archive/ HEAD | tar -x
	origin/scripts/copy-checkout.sh copy
	copy/scripts/copy-checkout.sh second-copy
	cp -r origin bare
	rm -rf bare/.git
	find bare -exec touch -d "$NOON" {} +
	for tree in archive copy second-copy bare; do
		[[ $tree != bare ]] || first=${first%.g*}
		install -D /dev/null "$tree/build/log"
		touch -d 2095-01-01 "$tree"/{build/log,rc6.ko}
		assert_version "$tree" "$first"
		previous=$first
		edit "$tree" '2090-01-01 UTC'
		assert_rises "$tree"
		edit "$tree" '2090-01-02 UTC'
		assert_rises "$tree"
	done
}

# The variable is git's own way to test this without a second user.
another_users_clone()
{
	start
	touch -d 2021-01-01 origin/README.md
	cp origin/.git/index index
	export GIT_TEST_ASSUME_DIFFERENT_OWNER=1
	assert_fails 'dubious ownership|unsafe repository' git -C origin status
	assert_version origin "$first"
	cmp index origin/.git/index
}

ktap_start "$@"
run_test "each commit is newer, even in the same second or by a slow clock" later_commits
run_test "an uncommitted edit is newer than its commit, and older than the next" uncommitted_edits
run_test "a shallow clone has its commit's version" shallow_clone
run_test "archives, copies and bare trees have versions that an edit raises and a build does not" without_history
run_test "a clone that git distrusts has its version, and is not written to" another_users_clone
ktap_finish
