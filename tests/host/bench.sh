#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The benchmarks and the demo run, and their CSV keeps its names. No test here
# looks at a speed.

cd "$(dirname "$0")/../.." || exit
. tests/lib/ktap.sh
. tests/lib/drivers.sh

# has_rows FILE PREFIX...: for each prefix, a row that goes on with a figure.
has_rows()
{
	local prefix

	for prefix in "${@:2}"; do
		grep -q "^$prefix,[0-9]" "$1" || fail "no row for $prefix"
	done
}

user_space()
{
	make -s bench QUICK=1 CSV="$SCRATCH/csv" >"$SCRATCH/report"
	assert_says "RC6 +\| +[0-9]+ rc6-$(expected_backend) .*For disks" xargs < <(head -n 12 "$SCRATCH/report")
	grep -Fx "$(tail -n 3 "$SCRATCH/report" | tr -s ' ' | sed -n 1p)" <(tr -s ' ' <docs/performance.md)
	assert_says '^\| .* \| [0-9.]+ +\| [a-z].* \| +[0-9.]+ (\| +[0-9]+ ){5}\|$' tail -n 1 "$SCRATCH/report"
	assert_equal heading implementation,mode,direction,bytes,best_cpb,median_cpb \
		"$(head -n 1 "$SCRATCH/csv")"
	has_rows "$SCRATCH/csv" "rc6-$(expected_backend)",{ctr,xts,cbc,gcm},{en,de}crypt,{16,65536} \
		{rc6-generic,cryptopp-rc6,libtomcrypt-rc6},{ctr,cbc},encrypt,4096 \
		{openssl,libgcrypt}-chacha20{,-ssse3},poly1305,encrypt,{1404,1424} \
		{openssl-aes256{,-noaesni,-ssse3},libgcrypt-aes{128,256}},xts,encrypt,512 \
		libgcrypt-{serpent,twofish,camellia},ctr,encrypt,4096
}

wrong_output_stops_it()
{
	mkdir "$SCRATCH/faulty"
	make -s -f sources.mk list | xargs cp -r --parents -t "$SCRATCH/faulty" user bench
	sed -i 's/0x87 &/0x86 \&/' "$SCRATCH/faulty/modes/rc6_modes.c"
	make -s -C "$SCRATCH/faulty/bench/measure/user" O="$SCRATCH/faulty/out"
	assert_fails 'rc6-generic gave a wrong result .* in xts' "$SCRATCH/faulty/out/bench" 1
}

bad_settings()
{
	assert_fails 'cannot write to /nowhere/x.csv' make bench CSV=/nowhere/x.csv
	assert_fails 'QUICK must be 0 or 1' make bench QUICK=no
	assert_fails 'KERNEL must be uml or running' make bench-ipsec KERNEL=7.3 \
		CSV="$SCRATCH/csv" PLOT="$SCRATCH/svg"
	assert_fails 'cannot write to /nowhere/x.svg' make bench-disk CSV="$SCRATCH/csv" \
		PLOT=/nowhere/x.svg
}

in_the_kernel()
{
	make bench CSV="$SCRATCH/csv" PLOT="$SCRATCH/svg" | tee "$SCRATCH/report"
	assert_prints "tables with the templates" 7 grep -c '^| kernel-template-rc6 ' "$SCRATCH/report"
	grep -E '^\| i386-libtomcrypt-rc6 +\| gcm +(\| +[0-9.]+ ){3}\|$' "$SCRATCH/report"
	has_rows "$SCRATCH/csv" i386-rc6-generic,{ctr,gcm,ctr-sha256},encrypt,1424 \
		kernel-{template-rc6,rc6-generic},{ecb,ctr,xts,cbc},decrypt,512 \
		"kernel-rc6-$(expected_backend)",{ctr,xts,cbc},decrypt,512 \
		kernel-{template-rc6,rc6-generic},gcm,decrypt,1404
	grep -q 'RC6, portable' "$SCRATCH/svg"
}

tunnels()
{
	make bench-ipsec QUICK=1 KERNEL=uml CSV="$SCRATCH/csv" PLOT="$SCRATCH/svg"
	assert_equal heading \
		contestant,traffic,sas,median_pps,min_pps,max_pps,median_mbps,driver,best_pps \
		"$(head -n 1 "$SCRATCH/csv")"
	has_rows "$SCRATCH/csv" {null,rc6-gcm,rc6-ctr,rc6-cbc,aes-gcm},{40,1400,mix,tcp},1
	grep -q "^rc6-ctr,40,.*ctr-rc6-$(expected_backend)" "$SCRATCH/csv"
	grep -q 'AES-GCM, lookup tables' "$SCRATCH/svg"
}

disks()
{
	make bench-disk QUICK=1 KERNEL=uml CSV="$SCRATCH/csv" PLOT="$SCRATCH/svg"
	assert_equal heading \
		contestant,direction,sector_bytes,best_mb_s,median_mb_s,min_mb_s,max_mb_s,driver \
		"$(head -n 1 "$SCRATCH/csv")"
	has_rows "$SCRATCH/csv" {null,{rc6,aes,serpent}-xts,adiantum},{read,write},{512,4096}
	grep -q "^rc6-xts,write,4096,.*,xts-rc6-$(expected_backend)" "$SCRATCH/csv"
	grep -q 'Adiantum, portable C' "$SCRATCH/svg"
	grep -q 'write, 4096 B' "$SCRATCH/svg"
}

with_cryptsetup()
{
	local commands

	commands=$(sed -n 's/^sudo \(cryptsetup benchmark\)/\1/p' docs/performance.md)
	scripts/guest.sh -k uml bash -ec "$commands" | tee "$SCRATCH/speeds"
	assert_equal "ciphers" "rc6-xts aes-xts xchacha12,aes-adiantum" \
		"$(awk '/MiB.s/ { print $1 }' "$SCRATCH/speeds" | xargs)"
}

model()
{
	local figure=' +[0-9.]+ \([0-9.]+x\) \|'

	make bench-model | tee "$SCRATCH/model"
	assert_equal "modelled rows" 14 "$(grep -cE "^\| .* blocks +\|($figure){3,4}\$" "$SCRATCH/model")"
	grep -E '^\| decrypt +\| +[0-9.]+ \| +[0-9.]+ \|$' "$SCRATCH/model"
}

demo()
{
	make demo | tee "$SCRATCH/demo"
	grep -q 'Served by xts-rc6-' "$SCRATCH/demo"
	assert_equal "packet sizes carried" 7 "$(grep -c ', 3 received' "$SCRATCH/demo")"
	assert_equal "tables" 1 "$(grep -c '^| ---' "$SCRATCH/demo")"
	grep -q '^For disks' "$SCRATCH/demo"
}

ktap_start "$@"
run_test "quick: make bench writes its rows" user_space
run_test "quick: bad settings are refused at once" bad_settings
run_test "slow: a wrong result stops the benchmark" wrong_output_stops_it
run_test "slow: make bench times the drivers in a kernel" in_the_kernel
run_test "slow: make bench-ipsec writes its rows" tunnels
run_test "slow: make bench-disk writes its rows" disks
run_test "slow: the page's cryptsetup commands work" with_cryptsetup
run_test "slow: make bench-model prints the model beside a measurement" model
run_test "slow: make demo shows a volume and a tunnel" demo
ktap_finish
