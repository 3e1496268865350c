#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The scripts work where people run them, or name the cause in one line.

cd "$(dirname "$0")/../.." || exit
. tests/lib/ktap.sh

LOADS_RC6=(sh -c 'modprobe rc6 && grep -m 1 "^driver.*xts-rc6-" /proc/crypto')

# clone DIR [GIT-OPTION]...: make a git clone that has the files as they are here, committed or
# not.
clone()
{
	local origin

	origin=$(mktemp -d -p "$SCRATCH")
	scripts/copy-checkout.sh "$origin"
	git -C "$origin" init -q
	git -C "$origin" add .
	git -C "$origin" -c user.name=test -c user.email=test@localhost commit -qm test
	git clone -q "${@:2}" "$origin" "$1"
}

autocrlf_clone()
{
	clone "$SCRATCH/windows" --config core.autocrlf=true
	git -C "$SCRATCH/windows" ls-files --eol >"$SCRATCH/endings"
	assert_no "files with CRLF" awk '/w\/(crlf|mixed)/' "$SCRATCH/endings"
	assert_says '^quick +harness' "$SCRATCH/windows/tests/run.py" --list
}

path_with_spaces()
{
	clone "$SCRATCH/My Projects/rc6"
	cd "$SCRATCH/My Projects/rc6"
	defer rm -rf "$(bash -c '. scripts/cache.sh; echo "$WORK"')"
	assert_fails '^The kernel cannot build modules in a path with spaces' make KDIR=/
	assert_says 'passed, 0 failed' make test ONLY=core-sanitizers
	assert_says xts-rc6- scripts/guest.sh -k uml -w strongswan -w rescue "${LOADS_RC6[@]}"
	assert_says '^CTR encrypt' make bench QUICK=1
	make study ONLY=runs
	# These need no cache, so they work whatever HOME is.
	unset RC6_CACHE XDG_CACHE_HOME
	env -u HOME make rescue strongswan
	HOME="$SCRATCH/my home" make deb
	make clean
}

unusable_cache()
{
	RC6_CACHE="$SCRATCH/my cache" assert_fails 'set RC6_CACHE to a path without spaces' make test
	assert_fails 'HOME is not set' env -u HOME -u RC6_CACHE -u XDG_CACHE_HOME make test
	mkdir -p "$SCRATCH/theirs/kernel/6.1"
	RC6_CACHE=$SCRATCH/theirs assert_fails 'kernel/6.1 was not made by these scripts' \
		scripts/guest.sh -k 6.1 true
}

noexec_shm()
{
	assert_says xts-rc6- unshare --map-root-user --mount \
		sh -c 'mount -t tmpfs -o noexec tmpfs /dev/shm && exec "$@"' - \
		env -u TMPDIR scripts/guest.sh -k uml "${LOADS_RC6[@]}"
}

# The folder /var/local belongs to the group "staff", which does not exist in the namespace.
foreign_group()
{
	unshare --map-root-user --mount sh -c 'mount --bind /var/local docs && exec "$@"' - \
		scripts/copy-checkout.sh "$SCRATCH/copy"
	cmp Makefile "$SCRATCH/copy/Makefile"
}

hung_guest()
{
	RC6_PATIENCE=5 scripts/guest.sh -k uml bash -c 'for _ in {1..8}; do echo; sleep 1; done'
	RC6_PATIENCE=5 assert_fails '#[0-9]+ .* in execute_command .*was silent for 5 seconds' \
		bash -o pipefail -c 'scripts/guest.sh -k uml bash -c "while :; do :; done" 2>&1 | tr "\n" " "'
}

# sources.mk builds whatever assembly it finds, so a renamed file must not stay behind.
graft_removes_old_files()
{
	local tree=$SCRATCH/linux selftests=$SCRATCH/linux/tools/testing/selftests

	mkdir -p "$tree/crypto/rc6/rc6-asm/x86" "$selftests"
	echo 'config CRYPTO_SEED' >"$tree/crypto/Kconfig"
	touch "$tree"/crypto/{api.c,rc6/rc6_generic.{c,o,mod.c},rc6/{rc6_main.c,rc6-asm/x86/old.S}} "$selftests/lib.mk"
	echo '# SPDX' >"$tree/crypto/Makefile"
	echo 'TARGETS += rseq' >"$selftests/Makefile"
	env -u HOME scripts/graft.sh "$tree"
	ls "$tree"/crypto/rc6/rc6_generic.{c,o,mod.c}
	assert_no "old files" find "$tree" -name old.S -o -path '*/rc6/rc6_main.c'

	rm -r "$tree/crypto/rc6"
	clone "$tree/crypto/rc6"
	assert_fails 'crypto/rc6 was not made by this script' scripts/graft.sh "$tree"
	assert_no "changes to the checkout" git -C "$tree/crypto/rc6" status --short
}

series_refusals()
{
	local tree=$SCRATCH/not-linux series=(env HOME="$SCRATCH" GIT_CONFIG_SYSTEM=/dev/null make series)

	unset XDG_CONFIG_HOME GIT_AUTHOR_{NAME,EMAIL}
	mkdir -p "$tree/crypto"
	assert_fails 'Set KERNEL_SRC' "${series[@]}"
	assert_fails '/nowhere is not a folder' "${series[@]}" KERNEL_SRC=/nowhere
	assert_fails 'need an author' "${series[@]}" KERNEL_SRC="$tree"
	export GIT_AUTHOR_NAME='RC6 tests' GIT_AUTHOR_EMAIL=rc6@example.org
	assert_fails 'not a full Linux source tree' "${series[@]}" KERNEL_SRC="$tree"
	echo 'source "crypto/rc6/Kconfig"' >"$tree/crypto/Kconfig"
	assert_fails 'has RC6 already' "${series[@]}" KERNEL_SRC="$tree"
}

ktap_start "$@"
run_test "quick: a clone with core.autocrlf=true" autocrlf_clone
run_test "quick: a cache that cannot be used is refused" unusable_cache
run_test "quick: UML starts although /dev/shm is noexec" noexec_shm
run_test "quick: a checkout that belongs to another group can be copied" foreign_group
run_test "quick: make series says what is wrong with a tree or an identity" series_refusals
run_test "quick: a second graft removes the files that are gone, but no checkout" graft_removes_old_files
run_test "slow: a checkout with a space in its path" path_with_spaces
run_test "slow: a silent guest is stopped, with a backtrace of what spins" hung_guest
ktap_finish
