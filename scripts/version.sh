#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Print the version of this tree, such as 1.3.0+20261231.171543.g0a1b2c3: the release that
# dkms.conf names, the commit's time in UTC, and its hash. Uncommitted edits add "+edited" and
# the time of the last one. RC6_VERSION overrides it, so that all parts of one build agree.

set -euo pipefail
cd "$(dirname "$0")/.."

# "git archive" replaces this text with the commit's time and hash.
ARCHIVED='$Format:%ct %H$'

# Naming the repository keeps git from finding one around this tree. It also lets root install
# from a user's clone, whose scripts it is running already. Root must not rewrite the index there.
our_git()
{
	git --git-dir=.git --work-tree=. --no-optional-locks "$@"
}

# A commit counts as at least a second later than its parents, whatever the clocks said.
commit_time()
{
	our_git rev-list --topo-order --reverse --timestamp --parents HEAD -- | awk '
		{ time = $1 }
		{ for (i = 3; i <= NF; i++) if (time <= times[$i]) time = times[$i] + 1 }
		{ times[$2] = time }
		END { printf "%.0f\n", time }'
}

# last_edit [FIND-TEST]...: the time of the newest file that no build made, or nothing.
last_edit()
{
	local pattern built=(-name .git)

	while read -r pattern; do
		pattern=${pattern%/}
		built+=(-o -name "${pattern##*/}")
	done < <(grep -hs '^[^#]' .gitignore debian/.gitignore)
	find . \( "${built[@]}" \) -prune -o -type f "$@" -printf '%Ts\n' | sort -n | tail -n 1
}

stamp()
{
	date -ud "@$1" +%Y%m%d.%H%M%S
}

version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)
release=${version%%+*} edited=''

if [[ -n ${RC6_VERSION:-} ]]; then
	version=$RC6_VERSION
elif hash=$(our_git rev-parse --verify HEAD 2>/dev/null); then
	time=$(commit_time)
	version=$release+$(stamp "$time").g${hash:0:7}
	changes=$(our_git status --porcelain --untracked-files=no)
	[[ -z $changes ]] || edited=$(last_edit)
elif [[ $version != "$release" ]]; then
	# copy-checkout.sh wrote the whole version into dkms.conf, as its last step.
	edited=$(last_edit -newer dkms.conf)
elif [[ $ARCHIVED =~ ^([0-9]+)\ (.{7}) ]]; then
	time=${BASH_REMATCH[1]} hash=${BASH_REMATCH[2]}
	version=$release+$(stamp "$time").g$hash
	edited=$(last_edit -newermt "@$time")
else
	version=$release+$(stamp "$(last_edit)")
fi

[[ -z $edited ]] || version=${version%+edited*}+edited$(stamp "$edited")
echo "$version"
