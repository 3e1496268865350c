#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The scripts work where people run them, or name the cause in one line.

cd "$(dirname "$0")/../.." || exit
. tests/lib/ktap.sh

LOADS_RC6=(sh -c 'modprobe rc6 && grep -m 1 "^driver.*xts-rc6-" /proc/crypto')

from_lib()
{
	bash -c '. scripts/cache.sh; eval "$1"' - "$1"
}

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

# fake_command NAME SCRIPT: put a script of that name first in this test's PATH.
fake_command()
{
	[[ $PATH == "$SCRATCH"/* ]] || PATH=$(mktemp -d -p "$SCRATCH"):$PATH
	printf '#!/bin/bash\n%s\n' "$2" | install /dev/stdin "${PATH%%:*}/$1"
}

autocrlf_clone()
{
	clone "$SCRATCH/windows" --config core.autocrlf=true
	git -C "$SCRATCH/windows" ls-files --eol >"$SCRATCH/endings"
	assert_no "files with CRLF" awk '/w\/(crlf|mixed)/' "$SCRATCH/endings"
	assert_says '^quick +harness' "$SCRATCH/windows/tests/run.py" --list
}

# shellcheck disable=SC2016
path_with_spaces()
{
	clone "$SCRATCH/My Projects/rc6"
	cd "$SCRATCH/My Projects/rc6"
	defer rm -rf "$(from_lib 'echo "$WORK"')"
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

unusable_kernel()
{
	local build=$SCRATCH/build

	export RC6_CACHE=$SCRATCH/cache
	assert_fails "'6.13' is no folder, and no kernel" scripts/guest.sh -k 6.13 true
	mkdir "$build"
	assert_fails 'neither a Linux source tree nor a finished build' scripts/guest.sh -k "$build" true
	echo CONFIG_X86_64=y >"$build/.config"
	assert_fails 'finish its build' scripts/guest.sh -k "$build" true
	install -D /dev/null "$build/arch/x86/boot/bzImage"
	touch "$build/Module.symvers"
	assert_fails 'needs .*CONFIG_MODULES .* CONFIG_9P_FS$' scripts/guest.sh -k "$build" true
}

own_build()
{
	assert_says xts-rc6- scripts/guest.sh -k "$(scripts/vm/get-kernel.sh plain)/build" "${LOADS_RC6[@]}"
}

# The old place is hidden, so that nothing can go on using it.
# shellcheck disable=SC2016
moved_cache()
{
	local old new kernel

	old=$(from_lib 'echo "$CACHE"')
	for kernel in uml 6.1; do
		scripts/guest.sh -k "$kernel" true
	done
	new=$(mktemp -d "$old/moved.XXXXXX")
	defer rm -rf "$new"
	mkdir "$new/kernel" "$SCRATCH/new"
	cp -al "$old"/kernel/{uml,6.1}{,.lock} "$new/kernel"
	cp -al "$old"/{userland,work} "$new"
	for kernel in uml 6.1; do
		assert_says xts-rc6- bwrap --dev-bind / / --bind "$new" "$SCRATCH/new" --tmpfs "$old" \
			--setenv RC6_CACHE "$SCRATCH/new" --setenv RC6_ACCEL tcg \
			scripts/guest.sh -k "$kernel" "${LOADS_RC6[@]}"
	done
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

# interrupt SIGNAL COMMAND...: start the command, and signal it once $SCRATCH/started exists. INT
# goes to all of its processes, as from Ctrl-C, and TERM only to the first. bash makes a
# background job ignore INT, and env undoes that.
interrupt()
{
	local pid status=0

	rm -f "$SCRATCH/started"
	env --default-signal=INT setsid "${@:2}" >"$SCRATCH/output" 2>&1 &
	pid=$!
	until [[ -e $SCRATCH/started ]]; do
		kill -0 "$pid"
		sleep 0.1
	done
	if [[ $1 == INT ]]; then kill -INT -- -"$pid"; else kill "$pid"; fi
	wait "$pid" || status=$?
	cat "$SCRATCH/output"
	assert_equal "exit status" $((128 + $(kill -l "$1"))) "$status"
}

interrupted_tests()
{
	mkdir -p "$SCRATCH/plans"
	echo "quick slow scripts/guest.sh -k uml -o $SCRATCH sh -c 'touch /out/started; sleep 600'" \
		>"$SCRATCH/plans/plan"
	TMPDIR=$SCRATCH interrupt "$1" make -s test ONLY="--plans $SCRATCH/plans"
	assert_prints "what it says" Interrupted sed '1,/^start/d; /^make/d' "$SCRATCH/output"
	# Every process of the job has this variable.
	assert_fails '^$' grep -ls "JOB_DIR=$SCRATCH/" /proc/[0-9]*/environ
}

# shellcheck disable=SC2016
interrupted_download()
{
	fake_command apt-get "touch half.deb $SCRATCH/started; sleep 60"
	mkdir -p "$SCRATCH/cache/apt"
	RC6_CACHE=$SCRATCH/cache interrupt INT \
		bash -c '. scripts/vm/lib.sh; unpack "$CACHE/dir" bash'
	assert_no "downloads left" ls -A "$SCRATCH/cache/apt"
}

upgrades_are_listed_first()
{
	fake_command dpkg-query 'echo not-installed'
	fake_command sudo 'exec "$@"'
	fake_command apt-get "case \$* in
		*--simulate*) printf '%s\\n' 'Inst libudev1 [252.1] (252.2)' 'Inst gnuplot-nox (5.4)' \\
			'Inst systemd [252.1] (252.2)' ;;
		install*) cp $SCRATCH/output $SCRATCH/said-before ;;
		esac"
	RC6_CACHE=$SCRATCH/cache RC6_HAVE_TOOLS='' scripts/host-tools.sh plot 2>"$SCRATCH/output"
	grep -x '==> For those, apt must also upgrade: libudev1 systemd' "$SCRATCH/said-before"
}

# on_system ID COMMAND...: run it with that distribution's os-release, and an empty cache.
on_system()
{
	printf '%b\n' "ID=$1" >"$SCRATCH/os-release"
	RC6_CACHE=$SCRATCH/cache RC6_HAVE_TOOLS='' RC6_MIRROR='' STRONGSWAN_SRC='' bwrap --dev-bind / / \
		--ro-bind "$SCRATCH/os-release" "$(realpath /etc/os-release)" "${@:2}" 2>&1
}

on_ubuntu()
{
	on_system 'ubuntu\nID_LIKE=debian\nVERSION_CODENAME=noble' "$@"
}

# Give this test an apt-get that only notes its arguments, on a machine that lacks most tools.
fake_apt()
{
	: >"$SCRATCH/apt"
	fake_command dpkg-query "echo 'installed libcryptsetup-t64 a (= 1), libcryptsetup-dev (= 2)'"
	fake_command sudo 'exec "$@"'
	fake_command apt-get "[[ \$* != *--no-release-info* ]] || echo file:/derivative
		echo \$* >>$SCRATCH/apt"
}

derivative()
{
	fake_apt
	on_ubuntu scripts/host-tools.sh rescue
	grep -- '^install .*--no-remove build-essential libblkid-dev libdevmapper-dev libjson-c-dev libssl-dev -o' \
		"$SCRATCH/apt"
	assert_says '^deb \S+/debian-archive-keyring.gpg\] https?://\S+/debian trixie main$' \
		on_ubuntu bash -c '. scripts/vm/lib.sh; debian_sources deb trixie'
	assert_fails 'set STRONGSWAN_SRC .* or WITH_STRONGSWAN=no' on_ubuntu packaging/build-debs.sh
}

refusals_come_first()
{
	fake_apt
	fake_command apt-cache 'echo "  Candidate: 2021.1.1ubuntu2"'
	assert_fails 'no debian-archive-keyring of 2023 or later' on_ubuntu make demo
	assert_fails 'sysctl kernel.apparmor_restrict_unprivileged_userns=0' on_ubuntu \
		unshare --map-root-user sh -c 'echo 0 >/proc/sys/user/max_user_namespaces && make test'
	assert_no "installations" awk '/^install/' "$SCRATCH/apt"
}

other_distribution()
{
	local target

	fake_apt
	on_system fedora scripts/host-tools.sh bench rescue series study
	for target in demo test; do
		assert_fails 'podman run .* debian:12$' on_system fedora make "$target"
	done
	assert_no "calls of apt-get" cat "$SCRATCH/apt"
}

# The fake apt-get names no security archive, so that is looked for beside RC6_MIRROR.
suite_has_left()
{
	mkdir "$SCRATCH/debian"
	export RC6_MIRROR=file:$SCRATCH/debian
	fake_command apt-get true
	assert_no "skips for a broken mirror" tests/if-mirrored.sh bullseye
	install -D /dev/null "$SCRATCH/debian/dists/bookworm/InRelease"
	install -D /dev/null "$SCRATCH/debian-security/dists/bookworm-security/InRelease"
	assert_no "skips for a suite that is there" tests/if-mirrored.sh bookworm
	TMPDIR=$SCRATCH RC6_CACHE=$SCRATCH/cache assert_says '^0 passed, 0 failed, 2 skipped$' \
		tests/run.py linux-5.10 install-oldest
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
run_test "quick: so is a kernel" unusable_kernel
run_test "quick: UML starts although /dev/shm is noexec" noexec_shm
run_test "quick: a checkout that belongs to another group can be copied" foreign_group
run_test "quick: Ctrl-C ends the tests and their guests" interrupted_tests INT
run_test "quick: so does SIGTERM" interrupted_tests TERM
run_test "quick: Ctrl-C leaves no download behind" interrupted_download
run_test "quick: set-up lists what it will upgrade before it does" upgrades_are_listed_first
run_test "quick: a derivative uses apt, and debootstrap's mirror" derivative
run_test "quick: what cannot work there is said before anything is installed" refusals_come_first
run_test "quick: another distribution's apt-get is not used, and guests need a container" other_distribution
run_test "quick: a suite that has left the mirror costs only its own jobs" suite_has_left
run_test "quick: make series says what is wrong with a tree or an identity" series_refusals
run_test "quick: a second graft removes the files that are gone, but no checkout" graft_removes_old_files
run_test "slow: a checkout with a space in its path" path_with_spaces
run_test "slow: a guest boots a finished build" own_build
run_test "slow: a cache that was moved" moved_cache
ktap_finish
