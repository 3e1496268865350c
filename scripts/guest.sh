#!/bin/bash
# SPDX-License-Identifier: GPL-2.0

. "$(dirname "$0")/vm/lib.sh"
. "$VM/machines.sh"

usage()
{
	cat >&2 <<-END
	Usage: guest.sh [OPTION]... [--] COMMAND [ARGUMENT]...
	Run a command as root in a throwaway guest that has no network, in a copy of
	this checkout, with our modules installed but not loaded. Exits with the
	command's status, or with 1 if the kernel complained or the guest died.

	  -k KERNEL   a Linux source tree or finished build, or one of these (6.12):
	              $(kernel_table | cut -f 1 | xargs)
	  -u SUITE    userland: bookworm, trixie or forky (that of the kernel)
	  -c CPU      QEMU's CPU model, or "bochs:" and one of Bochs's (that of the kernel)
	  -s COUNT    number of CPUs (1)
	  -m MIB      memory (1536)
	  -a TEXT     more kernel command line
	  -e VAR=TEXT set this in the command's environment; may be repeated
	  -l DIR      lay DIR over the guest's root; may be repeated
	  -w PART     add one of these; may be repeated
	                strongswan          our plugin, for the userland's charon
	                strongswan-patched  that, and a patched charon in /opt
	                charon-systemd      that daemon
	                site                systemd, nftables, charon-nm and pki
	                rescue              rc6-rescue
	                cryptsetup          cryptsetup-rc6, the patched cryptsetup
	                packaging           rc6-check and the scripts of "make install"
	                vectors             a copy of \$VECTORS, if that is set
	                build-tools         dpkg, DKMS, compilers and the kernel's headers
	                storage             LVM, RAID and btrfs, for a stock 6.1
	                tpm                 swtpm and systemd-cryptenroll, for trixie
	                constant-time       valgrind, and our test for it
	                fio                 that program
	                python              that, make and gnuplot
	  -o DIR      keep the guest's /out, which has its dmesg, in DIR
	  -t SECONDS  time limit (1200)

	With \$RC6_PATIENCE set, a guest that prints nothing for that many seconds is stopped.
	END
	exit 2
}

choice=6.12 suite='' cpu='' cpus=1 memory=1536 append='' layers=() out='' seconds=1200
parts=(helpers) variables=()
while getopts k:u:c:s:m:a:e:l:w:o:t: option; do
	case $option in
	k) choice=$OPTARG ;;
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

SPLAT='BUG:|WARNING:|Oops|UBSAN:|KASAN:|general protection fault|Kernel panic|kmemleak: [0-9]+ new'

install_modules()
{
	local built target=$layer/usr/lib/modules/$release

	mkdir -p "$target/updates"
	cp "$kernel"/modules/modules.{builtin,builtin.modinfo,order} "$target"
	[[ ! -d $kernel/modules/kernel ]] || cp -al "$kernel/modules/kernel" "$target"
	# A kernel that has RC6 in its own tree is tested with that.
	if ! grep -qs '^CONFIG_CRYPTO_RC6=' "$kernel/build/.config"; then
		built=$(READY_KERNEL=$kernel "$VM/build-modules.sh" "$choice")
		flock "$built.lock" find "$built" -name '*.ko' -exec cp -t "$target/updates" {} +
	fi
	depmod -b "$layer/usr" "$release"
}

make_layer()
{
	local part extra

	"$TOP/scripts/copy-checkout.sh" "$layer/rc6"
	install_modules
	for part in "${parts[@]}"; do
		"$VM/add-to-guest.sh" "$part" "$layer" "$suite" "$debian_arch"
	done
	[[ ! -d $layer/vectors ]] || variables+=(VECTORS=/vectors)
	for extra in "${layers[@]}"; do
		rsync -a --no-owner --no-group --keep-dirlinks "$extra/" "$layer"
	done
	printf '%q ' env "${variables[@]}" "$@" >"$layer/command"
}

# Ask the guest for backtraces, and stop it when it has given them or had time to.
stop_when_silent()
{
	while ((EPOCHSECONDS - $(stat -c %Y "$run/console") < patience)); do
		sleep 1
	done
	touch "$out/silent" "$run/silent"
	for _ in {1..120}; do
		[[ -e $out/silent ]] || break
		sleep 1
	done
	kill "$guest_pid"
}

require_x86_host "a guest"
"$TOP/scripts/host-tools.sh" guest
select_kernel "$choice"
usual_suite=${kernel_suite%-backports}
suite=${suite:-${usual_suite/bullseye/bookworm}} cpu=${cpu:-$default_cpu}
kernel=$("$VM/get-kernel.sh" "$choice")
userland=$("$VM/get-userland.sh" "$suite" "$debian_arch")
release=$(<"$kernel/release")
report_release "$release"

mkdir -p "$CACHE/run"
run=$(mktemp -d "$CACHE/run/XXXXXX")
guest_pid='' watcher=''
trap 'kill $guest_pid $watcher 2>/dev/null || true; exec >/dev/null 3>&-; wait; rm -rf "$run"' EXIT
trap 'exit 130' INT TERM HUP
layer=$run/layer initramfs=$run/initramfs out=${out:-$run/out}
mkdir -p "$layer" "$initramfs/modules" "$out"
rm -f "$out"/{status,dmesg,silent}

make_layer "$@"
cp "$(find "$userland/usr/bin" -name busybox)" "$VM/guest/init" "$initramfs"
# Under emulation, the kernel's tests of its own ciphers can take minutes; a caller's
# cryptomgr.notests=0 turns them back on. norandmaps spares QEMU from translating each program
# afresh at a new address.
append="quiet loglevel=1 panic=-1 oops=panic log_buf_len=4M cryptomgr.notests norandmaps$append"
case $arch:$cpu in
um:*)		prepare_uml ;;
*:bochs:*)	prepare_bochs ;;
*)		prepare_qemu ;;
esac

# The jobs of tests/run.py report each test, so a long silence there is a hang.
[[ $arch == um ]] && patience=300 || patience=1800
patience=${RC6_PATIENCE:-${JOB_DIR:+$patience}}

# UML's console is descriptor 3. Its stdout has only messages about starting up.
touch "$run/console"
exec 3> >(exec tee "$run/console")
console=$!
if [[ $arch == um ]]; then exec >/dev/null; else exec >&3; fi
# UML signals its whole process group when it halts, so give it a session of its own.
setsid timeout -k 5 "$seconds" "${boot[@]}" </dev/null &
guest_pid=$!
if [[ -n $patience ]]; then
	stop_when_silent &>/dev/null 3>&- &
	watcher=$!
fi
wait "$guest_pid" || true
guest_pid=
exec >/dev/null 3>&-
wait "$console" || true

[[ ! -e $run/silent ]] || die "the $choice guest was silent for $patience seconds"
[[ -s $out/status ]] || die "the $choice guest died, or ran for over $seconds seconds"
# Bochs describes its caches in a way that makes the kernel warn as it boots.
[[ $cpu != bochs:* ]] || sed -i '/WARNING:.* parse_legacy+/d' "$out/dmesg"
if grep -E -m 3 -A 40 "$SPLAT" "$out/dmesg" >&2; then
	die "the $choice kernel reported a fault"
fi
exit "$(<"$out/status")"
