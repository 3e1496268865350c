# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153,SC2154
#
# For the jobs that put RC6 into a kernel's source. Trees and builds stay in the cache.

. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/vm/lib.sh"

# enter_tree KERNEL: set $dir, go to the kernel's source in it, and lock that until this script
# ends.
enter_tree()
{
	local tarball

	select_kernel "$1"
	tarball=$("$VM/get-source.sh" "$series")
	dir=$CACHE/series/$series
	"$TOP/scripts/host-tools.sh" guest kernel series
	export "${arch_options[@]}"

	lock "$dir"
	if ! is_current "$dir" "$series"; then
		say "Unpacking the source of Linux $series"
		mkdir -p "$dir/source"
		tar -xf "$tarball" -C "$dir/source" --strip-components=1 -I 'xz -T0'
		mark_current "$dir" "$series"
	fi
	cd "$dir/source" || exit
	report_release "$(make -s kernelversion)"
}

# kunit.py leaves the options that it is not given at their defaults, which is far more to
# build. So give it all of them, as allnoconfig sets them.
write_small_config()
{
	cat "$TOP"/{.kunitconfig,tests/tree/series.config} >"$dir/wanted.config"
	logged "$dir/config.log" make O="$dir/small-$arch" \
		KCONFIG_ALLCONFIG="$dir/wanted.config" allnoconfig
	grep -E '(=y| is not set)$' "$dir/small-$arch/.config" >"$dir/small.config"
}

# kunit COMMAND [ARGUMENT]...: run the tree's kunit.py with the configuration from
# write_small_config.
kunit()
{
	local status=0 command=(tools/testing/kunit/kunit.py "$1" --arch="$arch"
		--build_dir="$dir/build-$arch" --kunitconfig="$dir/small.config" "${@:2}")

	# Newer versions take KVM whenever its device exists, working or not.
	[[ $("$VM/accelerator.sh") == kvm ]] ||
		command=(bwrap --die-with-parent --bind / / --dev /dev "${command[@]}")
	rm -f "$dir/build-$arch/test.log"
	"${command[@]}" >"$dir/kunit.log" 2>&1 || status=$?
	sed 's/^/# /' "$dir/kunit.log"
	refuse_warnings "$dir/kunit.log" "$dir/build-$arch"
	return $status
}

# refuse_warnings LOG BUILD
refuse_warnings()
{
	grep -E '(crypto/(rc6/|testmgr)|xfrm_algo).*warning:' "$1" >&2 || return 0
	# If the objects stayed, the next build would compile nothing, see no warning, and pass.
	rm -rf "$2"/{crypto/{rc6,testmgr.o},net/xfrm}
	die "our code does not build cleanly in the tree"
}

# run_suites CPU DRIVERS [ARGUMENT]...: print KUnit's KTAP. CPU is QEMU's model, and DRIVERS
# how many mode drivers it must get.
run_suites()
{
	local status=0 log=$dir/build-$arch/test.log

	say "Running kunit.py; the first build takes several minutes"
	kunit run --kunitconfig=crypto/rc6 --qemu_args="-cpu $1" "${@:3}" \
		--kernel_args={kunit.autorun=1,panic_on_warn=1,oops=panic,panic=-1} || status=$?
	cat "$log"
	((status == 0)) || die "kunit.py failed"
	(($(grep -c ' is present$' "$log") == $2)) || die "the CPU model '$1' should have $2 drivers"
}

# The repository holds only the files that the series changes, which spares adding 80,000.
# It is outside the tree, or each commit would give the kernel a new version to rebuild for.
tree_git()
{
	git --git-dir="$dir/git" --work-tree="$dir/source" "$@"
}

# Take the last run's patches out, and write today's to $SCRATCH/series.
make_series()
{
	local file

	export GIT_{AUTHOR,COMMITTER}_NAME='RC6 tests' GIT_{AUTHOR,COMMITTER}_EMAIL=rc6@example.org
	export GIT_CONFIG_GLOBAL=/dev/null
	if [[ -d $dir/git ]]; then
		rm -rf "$dir"/git/{rebase-apply,index.lock}
		tree_git reset -q --hard pristine
	else
		tree_git init -q
		tree_git commit -q --allow-empty -m Pristine
		tree_git tag pristine
	fi
	touch "$SCRATCH/before"
	"$TOP/patches/series/write.py" "$dir/source" "$SCRATCH/series"
	[[ -z $(find . -newer "$SCRATCH/before") ]] || die "making the series changed the tree"

	git apply --numstat "$SCRATCH"/series/000[1-9]* | while read -r _ _ file; do
		[[ ! -e $file ]] || tree_git add -f "$file"
	done
	tree_git commit -q --allow-empty --amend -m Pristine
	tree_git tag -f pristine
}

# apply_series COMMAND...: run it after each patch that is part of the kernel's build.
apply_series()
{
	local patch

	for patch in "$SCRATCH"/series/000[1-9]*; do
		tree_git am --whitespace=error "$patch"
		tree_git diff --quiet HEAD^ -- . ':!Documentation' ':!tools' || "$@"
	done
}

# Print the lines of the series that name a file of this checkout which their tree does not get,
# or that test for a kernel's version or features.
foreign_lines()
{
	(cd "$TOP" && find docs packaging patches scripts tests tools user -type f) |
		grep -v '^tests/kunit/.*\.[ch]$' >"$SCRATCH/foreign"
	printf '%s\n' KERNEL_VERSION LINUX_VERSION __has_include RC6_HAS_ RC6_VERSION scoped_ksimd \
		>>"$SCRATCH/foreign"
	cat "$SCRATCH"/series/* | { grep -F -f "$SCRATCH/foreign" || (($? == 1)); }
}

# The patches are signed off by nobody, and that is the one error that we allow.
assert_checkpatch_is_content()
{
	local report

	report=$(printf '%s\n' "$SCRATCH"/series/000[1-9]* |
		 xargs -n 1 scripts/checkpatch.pl --terse --show-types) || true
	assert_equal errors "8 ERROR:MISSING_SIGN_OFF" \
		"$(grep -oE 'ERROR:[A-Z_]+' <<<"$report" | sort | uniq -c | xargs)"
	assert_no "binary files" sed -n '/^GIT binary patch/p; /^Binary files/p' "$SCRATCH"/series/*
}
