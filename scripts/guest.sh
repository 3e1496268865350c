#!/bin/bash
# SPDX-License-Identifier: GPL-2.0

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

usage()
{
	cat >&2 <<-END
	Usage: guest.sh [OPTION]... [--] COMMAND [ARGUMENT]...
	Run a command as root in a throwaway guest that has no network, in a copy of
	this checkout, with our modules installed but not loaded. Exits with the
	command's status, or with 1 if the kernel complained or the guest died.

	  -k KERNEL   6.1, 6.12 (the default), 7.3, uml or debug
	  -u SUITE    userland: bookworm, or trixie (the default for 7.3)
	  -c CPU      QEMU's CPU model (max)
	  -s COUNT    number of CPUs (1)
	  -m MIB      memory (1536)
	  -a TEXT     more kernel command line
	  -e VAR=TEXT set this in the command's environment; may be repeated
	  -l DIR      lay DIR over the guest's root; may be repeated
	  -w PART     add one of these; may be repeated
	                strongswan          our plugin, for the userland's charon
	                strongswan-patched  that, and a patched charon in /opt
	                rescue              rc6-rescue
	                packaging           rc6-check and the scripts of "make install"
	                signing-keys        the debug kernel's key and another, in /keys
	                vectors             a copy of \$VECTORS, if that is set
	                kselftest           the selftests, as a kernel tree installs them
	  -o DIR      keep the guest's /out, which has its dmesg, in DIR
	  -t SECONDS  time limit (1200)
	END
	exit 2
}

name=6.12 suite='' cpu=max cpus=1 memory=1536 append='' layers=() out='' seconds=1200
parts=(helpers) variables=()
while getopts k:u:c:s:m:a:e:l:w:o:t: option; do
	case $option in
	k) name=$OPTARG ;;
	u) suite=$OPTARG ;;
	c) cpu=$OPTARG ;;
	s) cpus=$OPTARG ;;
	m) memory=$OPTARG ;;
	a) append+=" $OPTARG" ;;
	e) variables+=("$OPTARG") ;;
	w) parts+=("$OPTARG") ;;
	l) layers+=("$OPTARG") ;;
	o) out=$(realpath -m "$OPTARG") ;;
	t) seconds=$OPTARG ;;
	*) usage ;;
	esac
done
shift $((OPTIND - 1))
(($#)) || usage
[[ -n $suite || $name != 7.3 ]] || suite=trixie
suite=${suite:-bookworm}

SPLAT='BUG:|WARNING:|Oops|UBSAN:|KASAN:|general protection fault|Kernel panic|kmemleak: [0-9]+ new'

install_modules()
{
	local built target=$layer/usr/lib/modules/$release

	built=$("$TOP/scripts/build-modules.sh" "$name")
	mkdir -p "$target/updates"
	cp "$kernel"/modules/modules.{builtin,builtin.modinfo,order} "$target"
	[[ ! -d $kernel/modules/kernel ]] || cp -al "$kernel/modules/kernel" "$target"
	flock "$built.lock" find "$built" -name '*.ko' -exec cp -t "$target/updates" {} +
	depmod -b "$layer/usr" "$release"
}

make_layer()
{
	local part extra

	rsync -a --exclude=.git --filter=':- .gitignore' "$TOP/" "$layer/rc6"
	install_modules
	for part in "${parts[@]}"; do
		"$TOP/scripts/add-to-guest.sh" "$part" "$layer" "$suite"
	done
	[[ ! -d $layer/vectors ]] || variables+=(VECTORS=/vectors)
	for extra in "${layers[@]}"; do
		rsync -a --keep-dirlinks "$extra/" "$layer"
	done
	printf '%q ' env "${variables[@]}" "$@" >"$layer/command"
}

make_initramfs()
{
	local count=10 module

	cp "$(find "$userland/usr/bin" -name busybox)" "$TOP/scripts/guest/init" "$initramfs"
	while read -r module; do
		cp "$module" "$initramfs/modules/$((count++)).ko"
	done < <(modprobe -C /dev/null -d "$layer/usr" -S "$release" -qaD \
			virtio_pci 9pnet_virtio 9p overlay |
		 awk '$1 == "insmod" && !seen[$2]++ { print $2 }')
}

# UML keeps its memory in a temporary file, which it must be able to execute.
# Docker, for one, mounts /dev/shm so that it cannot.
uml_memory_folder()
{
	local folder

	for folder in /dev/shm "${TMPDIR:-/tmp}" "$run"; do
		if [[ -w $folder && $(findmnt -no OPTIONS -T "$folder" | tail -n 1) != *noexec* ]]; then
			echo "$folder"
			return
		fi
	done
	die "User-Mode Linux cannot start: /dev/shm, ${TMPDIR:-/tmp} and the cache are all noexec"
}

prepare_uml()
{
	local memory_folder

	memory_folder=$(uml_memory_folder)
	cat >"$initramfs/shares" <<-END
	userland hostfs none ro,$userland
	layer hostfs none ro,$layer
	out hostfs none $out
	END
	mkdir "$initramfs/dev"
	# shellcheck disable=SC2206
	boot=(env TMPDIR="$memory_folder" "$kernel/image" mem="${memory}M"
	      rootfstype=hostfs rootflags="$initramfs" rw
	      init=/init uml_dir="$run" con=null "con0=null,fd:3" $append)
}

prepare_qemu()
{
	local share options=trans=virtio,version=9p2000.L,msize=512000

	boot=(qemu-system-x86_64 -accel "$("$TOP/scripts/accelerator.sh")" -cpu "$cpu"
	      -smp "$cpus,cores=1" -m "$memory" -nodefaults -display none -serial stdio -no-reboot
	      -kernel "$kernel/image" -initrd "$run/initrd" -append "console=ttyS0 $append")
	for share in userland layer; do
		echo "$share 9p $share $options,ro,cache=loose"
		boot+=(-virtfs "local,path=${!share},mount_tag=$share,security_model=none,readonly=on")
	done >"$initramfs/shares"
	echo "out 9p out $options" >>"$initramfs/shares"
	boot+=(-virtfs "local,path=$out,mount_tag=out,security_model=none")
	(cd "$initramfs" && find . | cpio --quiet -o -H newc -R 0:0) >"$run/initrd"
}

"$TOP/scripts/host-tools.sh" guest
kernel=$("$TOP/scripts/get-kernel.sh" "$name")
userland=$("$TOP/scripts/get-userland.sh" "$suite")
release=$(<"$kernel/release")

mkdir -p "$CACHE/run"
run=$(mktemp -d "$CACHE/run/XXXXXX")
guest_pid=
trap '[[ -z $guest_pid ]] || kill "$guest_pid"; rm -rf "$run"' EXIT
trap 'exit 130' INT TERM HUP
layer=$run/layer initramfs=$run/initramfs out=${out:-$run/out}
mkdir -p "$layer" "$initramfs/modules" "$out"
rm -f "$out/status" "$out/dmesg"

make_layer "$@"
make_initramfs
# Under emulation, the kernel's tests of its own ciphers can take minutes; a later
# cryptomgr.notests=0 turns them back on. And a program at a random address must
# be translated afresh each time it runs.
append="quiet loglevel=1 panic=-1 oops=panic log_buf_len=4M cryptomgr.notests norandmaps$append"
if [[ $name == uml ]]; then prepare_uml; else prepare_qemu; fi

# UML has its console on descriptor 3, and only chatters on stdout.
exec 3>&1
[[ $name != uml ]] || exec >/dev/null
# UML signals its whole process group when it halts, so give it a session of its own.
setsid timeout -k 5 "$seconds" "${boot[@]}" </dev/null &
guest_pid=$!
wait "$guest_pid" || true
guest_pid=

[[ -s $out/status ]] || die "the $name guest died, or ran for over $seconds seconds"
if grep -E -m 3 -A 40 "$SPLAT" "$out/dmesg" >&2; then
	die "the $name kernel reported a fault"
fi
exit "$(<"$out/status")"
