#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Print "kvm" if a kernel really boots under it here, else "tcg". In nested
# virtual machines /dev/kvm often exists and does not work. RC6_ACCEL overrides.

. "$(dirname "$0")/lib.sh"

verdict=$CACHE/accelerator/$(</proc/sys/kernel/random/boot_id)

# Without a root file system, a kernel that ran to its end says so and panics.
kvm_boots()
{
	local kernel log

	[[ -w /dev/kvm ]] || return
	kernel=$("$VM/get-kernel.sh" 6.1)
	log=$(timeout -s KILL 10 qemu-system-x86_64 -accel kvm -cpu max -m 512 -nodefaults \
		-display none -serial stdio -no-reboot -kernel "$kernel/image" \
		-append 'console=ttyS0 quiet panic=-1' 2>&1 </dev/null)
	[[ $log == *'Unable to mount root'* ]]
}

if [[ -n ${RC6_ACCEL:-} ]]; then
	echo "$RC6_ACCEL"
	exit
fi

lock "$verdict"
if [[ ! -s $verdict ]]; then
	say "Checking whether KVM works"
	if kvm_boots; then echo kvm; else echo tcg; fi >"$verdict"
fi
cat "$verdict"
