#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The diagnoses of rc6-check, except for strongSwan's. Each test's name starts with the kernel
# that it needs: any, Debian's 6.12 or 7.3, or one booted with a certain option. Those that
# start with "slow" run on any kernel too.

. "$(dirname "$0")/../lib/install.sh"
. "$TOP/tests/lib/drivers.sh"

RELEASE=$(uname -r)
PLUGIN=/usr/share/rc6-ipsec/policies

usage_errors()
{
	local status=0

	assert_says '^Topics' rc6-check --help
	assert_fails "no topic 'disk'" rc6-check disk
	assert_fails 'run this as root' setpriv --reuid 65534 rc6-check
	assert_fails 'cannot read /proc/crypto' unshare --mount sh -c 'mount -t tmpfs none /proc && rc6-check'
	rc6-check disk || status=$?
	assert_equal "exit status" 2 "$status"
}

changes_nothing()
{
	local before

	before=$(cat /proc/modules /proc/crypto)
	touch "$SCRATCH/start"
	assert_says '^note +driver +rc6 is not loaded' rc6-check
	assert_equal "modules and drivers" "$before" "$(cat /proc/modules /proc/crypto)"
	assert_no "files written" find /etc /run /var -newer "$SCRATCH/start"
}

module_for_each_kernel()
{
	local status=0

	mkdir /lib/modules/removed
	assert_says "^ok +module +${RELEASE//+/.} has rc6" rc6-check module
	fake_kernel 9.9
	assert_fails '^FAIL +module +9.9 has no rc6 module' rc6-check module
	assert_fails '-> .*install its headers' rc6-check module
	mkdir -p /lib/modules/9.9/build/include
	assert_fails '-> run: dkms autoinstall -k 9.9' rc6-check module
	rc6-check module fips || status=$?
	assert_equal "exit status" 1 "$status"
}

running_kernel_removed()
{
	fake_command uname 'echo 9.8'
	assert_fails '9.8 is running but no longer installed' rc6-check module
}

one_version()
{
	local version

	version=$("$TOP/scripts/version.sh")
	modprobe rc6
	defer rmmod rc6
	assert_prints rc6-check "rc6-check $version" setpriv --reuid 65534 rc6-check --version
	assert_prints "the loaded module" "$version" cat /sys/module/rc6/version
	assert_prints rc6 "$version" modinfo -F version rc6
	assert_prints rc6_xfrm "$version" modinfo -F version rc6_xfrm
}

# upgrade_module MODULE: until the end of this test, its file is another build of the same version.
upgrade_module()
{
	local file

	file=$(modinfo -n "$1")
	other_build "$file" >"$SCRATCH/$1.ko"
	mount --bind "$SCRATCH/$1.ko" "$file"
	defer umount "$file"
}

assert_no_warning()
{
	rc6-check module >"$SCRATCH/said"
	assert_no "warnings" awk '/^WARN/' "$SCRATCH/said"
}

loaded_is_stale()
{
	modprobe rc6
	defer rmmod rc6
	assert_no_warning
	upgrade_module rc6
	assert_says '^WARN +module +the loaded rc6 .* is not the installed one' rc6-check module
	paste_remedy module
	assert_no_warning
}

loaded_xfrm_is_stale()
{
	modprobe rc6_xfrm
	assert_no_warning
	upgrade_module rc6_xfrm
	assert_says '^WARN +module +the loaded rc6_xfrm .* is not the installed one' rc6-check module
	assert_says '-> reboot, because rc6_xfrm cannot be unloaded' rc6-check module
}

# Each row is the text of a file in modprobe.d. rc6-check must fail exactly when modprobe does.
module_blocked()
{
	local text

	while read -r text; do
		(
			clean_up_on_exit
			put /etc/modprobe.d/local.conf "$text"
			modprobe crypto-rc6 || true
			if [[ ! -d /sys/module/rc6 ]]; then
				assert_fails '^FAIL +module +rc6 is (blacklisted|replaced)' rc6-check module
				paste_remedy module
				modprobe crypto-rc6
			fi
			rmmod rc6
			rc6-check module
		)
	done <<-'END'
	blacklist rc6
	install rc6 /bin/false
	\tinstall  rc6 \\\n  /bin/true\r
	alias crypto_rc6 off
	install rc6 modprobe --ignore-install rc6
	# blacklist rc6\nblacklist rc6_xfrm\ninstall crc6 /bin/false
	END
}

blacklisted_at_boot()
{
	assert_fails 'Operation not permitted' modprobe rc6
	assert_fails "rc6 is blacklisted on the kernel's command line" rc6-check module
	assert_fails 'kernel: Module rc6 is blacklisted' rc6-check --try module
}

# Each row is a file, what it holds, and the finding.
module_cannot_load()
{
	local file text finding

	while IFS='|' read -r file text finding; do
		(
			clean_up_on_exit
			put "$file" "$text"
			assert_fails "^FAIL .* $finding" rc6-check module signature fips
		)
	done <<-END
	$(modinfo -n rc6)||rc6 is missing or damaged
	/proc/sys/kernel/modules_disabled|1|kernel.modules_disabled is 1
	/etc/default/grub|GRUB_CMDLINE_LINUX="quiet modprobe.blacklist=rc6"|rc6 is blacklisted on
	/etc/kernel/cmdline|fips=1|has fips=1
	/etc/kernel/cmdline|lockdown=integrity|is unsigned
	END

	fake_kernel 9.9
	cp "$(modinfo -n rc6)" /lib/modules/9.9
	depmod 9.9
	assert_fails "^FAIL +module +rc6 was built for ${RELEASE//+/.}" rc6-check module
}

weak_modes()
{
	local cipher

	truncate -s 1M "$SCRATCH/disk"
	for cipher in rc6-{xts-plain64,cbc-essiv:sha256,cbc-plain,xts-plain} capi:xts-rc6-generic-plain64; do
		cryptsetup open --type plain --shared -c "$cipher" -d /dev/urandom "$SCRATCH/disk" "${cipher//:/}"
		defer cryptsetup close "${cipher//:/}"
	done
	rc6-check dm-crypt | tee "$SCRATCH/said"
	assert_prints "the verdicts" 'WARN WARN WARN ok ok' \
		xargs < <(awk '/is open/ { print $1 }' "$SCRATCH/said" | sort)
	grep -E '^WARN .* with rc6-cbc-plain, which is a weak mode' "$SCRATCH/said"
	grep -E '^ok .* with rc6-xts-plain64$' "$SCRATCH/said"
}

spare_kernel()
{
	fake_kernel 6.2
	assert_says '^note +module +6.2 has no rc6 module' rc6-check
	put /etc/crypttab 'data /dev/vda none plain,cipher=rc6-xts-plain64'
	assert_fails '^FAIL +module +6.2 has no rc6 module' rc6-check
}

# The fake image is a list of file names, which the fake lsinitramfs prints.
# The tests in tests/install try real images and boot loaders.
initramfs_contents()
{
	local image=/boot/initrd.img-$RELEASE status=0

	fake_command lsinitramfs "grep . \$1"
	assert_says '^note .* has no initramfs' rc6-check initramfs
	put "$image" 'usr/lib/modules/kernel/lib/crc6.ko'
	assert_says '^note .* lacks rc6$' rc6-check initramfs
	put /etc/crypttab 'root /dev/vda none plain,cipher=rc6-xts-plain64,initramfs\nusb /gone'
	assert_fails '^FAIL .* lacks rc6, so it cannot unlock: root$' rc6-check initramfs
	assert_fails 'make it again as it was made' paste_remedy initramfs
	: >"$image"
	assert_fails '^FAIL .* cannot list' rc6-check initramfs
	echo usr/lib/modules/other/rc6.ko.xz >"$image"
	assert_fails '^FAIL .* lacks rc6' rc6-check initramfs

	echo "usr/lib/modules/$RELEASE/updates/dkms/rc6.ko.xz" >"$image"
	rc6-check initramfs >"$SCRATCH/said" || status=$?
	assert_equal "exit status" 2 "$status"
	grep '^WARN .* cannot tell what boots' "$SCRATCH/said"
	grep '^note .* cannot tell .*: usb$' "$SCRATCH/said"
	assert_no "oks" awk '/^ok/' "$SCRATCH/said"
	put /etc/rc6/boot-images '\xef\xbb\xbf# Mine\r\n\r\n /boot/initrd.img-* \r'
	assert_says '^ok .* has rc6$' rc6-check initramfs
	assert_fails '^WARN .* cannot tell whether the kernel accepts' without_sys rc6-check initramfs
	echo "/boot/typo-$RELEASE" >>/etc/rc6/boot-images
	assert_fails '^FAIL .* cannot list /boot/typo' rc6-check initramfs

	mount -t tmpfs none /lib/modules
	defer umount /lib/modules
	assert_fails '^WARN .* no kernel is installed' rc6-check initramfs
}

built_in()
{
	fake_kernel 9.9
	echo kernel/crypto/rc6.ko >/lib/modules/9.9/modules.builtin
	printf 'rc6.license=GPL\0' >/lib/modules/9.9/modules.builtin.modinfo
	depmod 9.9
	assert_says '^ok +module +9.9 has rc6' rc6-check module
	assert_says '^ok +initramfs +9.9 has rc6 built in' rc6-check initramfs
}

keyslots()
{
	local serpent=(--keyslot-cipher serpent-xts-plain64 --keyslot-key-size 512)
	local fast=(--pbkdf pbkdf2 --pbkdf-force-iterations 1000) disk="$SCRATCH/my disk"

	truncate -s 20M "$disk" "$SCRATCH"/{luks1,aes}
	luks_format "$disk" rc6-xts-plain64 "${serpent[@]}" --key-slot 11
	luks_format "$SCRATCH/aes" aes-xts-plain64
	put /etc/crypttab "a ${disk// /\\\\040}\nb $SCRATCH/aes"
	assert_prints "Serpent" "ok    keyslots    a: keyslot 11 uses serpent-xts-plain64" rc6-check keyslots
	(
		clean_up_on_exit
		# Only old versions of cryptsetup make such a keyslot.
		fake_command cryptsetup '/usr/sbin/cryptsetup "$@" | sed s/serpent-xts-plain64/cipher_null-ecb/'
		assert_says '^WARN .* keyslot 11 uses cipher_null-ecb, which is no encryption' rc6-check keyslots
	)
	cryptsetup luksChangeKey "${fast[@]}" --key-slot 11 "$disk" <<<"$PASSPHRASE"$'\n'"$PASSPHRASE"
	assert_says '^note +keyslots +a: keyslot 11 uses aes-xts-plain64' rc6-check keyslots
	cryptsetup token import "$disk" <<<'{"type": "clevis", "keyslots": ["11"]}'
	assert_says '-> .*which the token clevis keeps' rc6-check keyslots
	cryptsetup token remove --token-id 0 "$disk"
	fake_command cryptsetup "[ \$1 != luksConvertKey ] || set -- \"\$@\" ${fast[*]}
		exec /usr/sbin/cryptsetup \"\$@\""
	paste_remedy keyslots <<<"$PASSPHRASE"
	assert_says '^ok +keyslots +a: keyslot 11 uses serpent' rc6-check keyslots

	: >/etc/crypttab
	luks_format "$SCRATCH/luks1" rc6-xts-plain64 --type luks1 --key-slot 3
	cryptsetup open "$SCRATCH/luks1" old <<<"$PASSPHRASE"
	defer cryptsetup close old
	assert_says '^WARN +keyslots +old: keyslot 3 uses rc6-xts-plain64' rc6-check keyslots
	cd "$SCRATCH"
	paste_remedy keyslots <<<"$PASSPHRASE"
	assert_prints "the saved key's size" 64 stat -c %s volume.key
	printf 'usb /gone\nswap /gone none plain,cipher=rc6-xts-plain64\n' >/etc/crypttab
	assert_says 'usb: its header cannot be read' rc6-check keyslots
	assert_says 'swap: no LUKS header' rc6-check keyslots
}

nothing_enforced()
{
	assert_says '^ok +signature +this kernel does not insist' rc6-check signature
	assert_says '^ok +fips ' rc6-check fips
	assert_says '^ok +af-alg ' rc6-check af-alg
	assert_fails '^note +signature +cannot tell' without_sys rc6-check signature
	assert_fails '^note +strongswan +no charon answers' rc6-check strongswan
}

# A lockdown cannot be undone, so this test is the last in its guest. secure_boot.sh has signatures.
lockdown()
{
	(
		clean_up_on_exit
		put /sys/module/module/parameters/sig_enforce Y
		assert_fails 'signatures are enforced, and rc6 .* is unsigned' rc6-check signature
	)
	mount -t securityfs none /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	assert_fails 'signatures are enforced, and rc6 .* is unsigned' rc6-check signature
	umount /sys/kernel/security
	assert_fails 'signatures are enforced, and rc6 .* is unsigned' rc6-check signature
}

driver_chosen()
{
	paste_remedy driver
	assert_says "^ok +driver +xts.rc6. uses xts-rc6-$(expected_backend)" rc6-check driver
}

old_cpu_type()
{
	modprobe rc6
	assert_says "^note .* xts-rc6-generic, because this virtual machine's CPU has no AVX2" rc6-check driver
	assert_says 'change its CPU type to host or x86-64-v3' rc6-check driver
}

avx2_hidden()
{
	modprobe rc6
	assert_says '^note .* xts-rc6-generic, and the kernel was booted with noxsave$' rc6-check driver
	assert_says '^ok .* gcm.rc6. uses gcm-rc6-clmul' rc6-check driver
}

xfrm_built_in()
{
	modprobe -r rc6
	assert_says '^note +xfrm .* unless this kernel is patched' rc6-check xfrm
	test ! -d /sys/module/rc6
	modprobe rc6
	assert_says '^ok +xfrm .* lists RC6 itself' rc6-check xfrm
}

af_alg_restricted()
{
	modprobe af_alg
	assert_says '^note +af-alg +AF_ALG is restricted' rc6-check af-alg
	assert_fails 'not available' cryptsetup benchmark -c rc6-xts -s 512
	paste_remedy af-alg
	assert_says '^ok +af-alg ' rc6-check af-alg
	assert_says 'rc6-xts +512b' cryptsetup benchmark -c rc6-xts -s 512
}

xfrm_module()
{
	assert_says '^note +xfrm +rc6_xfrm is not loaded, so IPsec refuses RC6$' rc6-check xfrm
	put "$PLUGIN" ''
	assert_fails '-> run: modprobe rc6_xfrm' rc6-check xfrm
	assert_says '^note +xfrm +rc6_xfrm is not loaded' rc6-check
	put /etc/modprobe.d/local.conf 'install rc6-xfrm /bin/false'
	paste_remedy xfrm
	paste_remedy xfrm
	assert_says '^note .* will not be after a reboot' rc6-check xfrm
	defer rm /etc/modules-load.d/rc6_xfrm.conf
	paste_remedy xfrm
	assert_says '^ok +xfrm +rc6_xfrm is loaded, and is listed to load at boot' rc6-check xfrm
	put /usr/lib/modules-load.d/rc6_xfrm.conf rc6_xfrm
	ln -sf /dev/null /etc/modules-load.d/rc6_xfrm.conf
	assert_says '^note .* will not be after a reboot' rc6-check xfrm
	paste_remedy xfrm
	assert_says '^ok +xfrm +rc6_xfrm is loaded, and is listed' rc6-check xfrm
}

switch_off()
{
	defer sh -c "echo 1 >$1"
	echo 0 >"$1"
}

# Until xfrm_user is loaded, rc6-check can only read the switch. After that, it asks the kernel.
xfrm_switched_off()
{
	local before

	put "$PLUGIN" ''
	switch_off "$1"
	modprobe rc6_xfrm
	modprobe -r xfrm_user
	assert_fails "^FAIL +xfrm +$2" rc6-check xfrm
	test ! -d /sys/module/xfrm_user
	modprobe xfrm_user
	before=$(cat /proc/modules /proc/crypto)
	assert_fails "^FAIL +xfrm +$2" rc6-check xfrm
	(
		clean_up_on_exit
		put "$1" 1
		assert_fails '^FAIL +xfrm +rc6_xfrm is loaded, but xfrm refuses RC6' rc6-check xfrm
	)
	paste_remedy xfrm
	put "$1" 0
	assert_says ' xfrm +rc6_xfrm is loaded, (and is listed|but will not be)' rc6-check xfrm
	assert_equal "modules and drivers" "$before" "$(cat /proc/modules /proc/crypto)"
}

# Linux 7.3 no longer lets ftrace be switched off.
xfrm_without_ftrace()
{
	xfrm_switched_off /proc/sys/kernel/ftrace_enabled 'kernel.ftrace_enabled is 0'
	assert_says 'rc6_xfrm: xfrm will refuse RC6 until .*kernel.ftrace_enabled' dmesg
}

fips_mode()
{
	local open=(cryptsetup open --type plain -s 512 -d /dev/urandom "$SCRATCH/disk" fips)

	assert_fails '^FAIL +fips +the kernel is in FIPS mode' rc6-check fips
	assert_fails "could not insert 'rc6': Operation not permitted" modprobe rc6
	assert_fails 'kernel: rc6: refusing to load: the kernel is in FIPS mode' rc6-check --try module
	assert_no "drivers" rc6_drivers
	truncate -s 64K "$SCRATCH/disk"
	assert_fails 'reload ioctl .* No such file or directory' "${open[@]}" -c rc6-xts-plain64
	"${open[@]}" -c aes-xts-plain64
	echo data | dd of=/dev/mapper/fips conv=sync oflag=direct
	assert_says '^data$' dd if=/dev/mapper/fips count=1 iflag=direct status=none
}

ktap_start "$@"
require_guest

run_test "any, rc6-check explains its arguments" usage_errors
run_test "any, rc6-check changes nothing" changes_nothing
run_test "any, rc6-check and the modules have one version" one_version
run_test "any, module: each installed kernel" module_for_each_kernel
run_test "any, module: the running kernel was removed" running_kernel_removed
run_test "any, module: another build is loaded, and the remedy works" loaded_is_stale
run_test "slow, module: blocked in modprobe.d, and the remedy works" module_blocked
run_test "slow, module: other reasons why it would not load" module_cannot_load
run_test "slow, module: a spare kernel matters once there is a volume" spare_kernel
run_test "any, initramfs: absent, unreadable, without rc6, with it, and listed" initramfs_contents
run_test "any, module and initramfs: built in" built_in
run_test "any, signature, fips and af-alg: nothing enforced" nothing_enforced
run_test "any, driver: the one chosen" driver_chosen
run_test "slow, dm-crypt: weak modes" weak_modes
run_test "slow, keyslots: Serpent, AES and RC6, and the remedies work" keyslots
run_test "any, xfrm: built in" xfrm_built_in

run_test "7.3, rc6-check changes nothing" changes_nothing
run_test "7.3, af-alg: restricted, and the remedy works" af_alg_restricted
run_test "7.3, xfrm: rc6_xfrm absent and loaded" xfrm_module
run_test "7.3, module: another build of rc6_xfrm is loaded" loaded_xfrm_is_stale
run_test "7.3, xfrm: kprobes switched off" \
	xfrm_switched_off /sys/kernel/debug/kprobes/enabled 'kprobes are switched off'

run_test "6.12, xfrm: ftrace switched off" xfrm_without_ftrace
run_test "6.12, signature: lockdown" lockdown

run_test "noxsave, driver: AVX2 is hidden" avx2_hidden
run_test "x86-64-v2, driver: the virtual machine needs another CPU type" old_cpu_type
run_test "module_blacklist, module: blacklisted at boot" blacklisted_at_boot
run_test "fips=1, fips: rc6 and its volumes are refused, and AES still works" fips_mode
ktap_finish
