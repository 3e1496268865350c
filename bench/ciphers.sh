#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bench". Takes the options of report/ciphers.py, and from the environment:
#   QUICK=1          fewer samples, and neither a kernel nor a 32-bit build
#   CSV=file         keep every figure
#   PLOT=file.svg    draw speed by message size
#   KERNEL=running   time in this machine's kernel, which loads our modules into
#                    it, and not in User-Mode Linux, which only x86 has

. "$(dirname "$0")/lib.sh"

if [[ $(uname -m) == x86_64 ]]; then kernel=uml; else kernel=none; fi
rounds=500 kernel=${KERNEL:-$kernel}
((!QUICK)) || rounds=100 kernel=none
[[ $kernel =~ ^(uml|running|none)$ ]] || die "KERNEL must be uml or running, not '$kernel'"
[[ $kernel != running ]] || ((EUID == 0)) || die "KERNEL=running needs root"
[[ $kernel != uml ]] || require_x86_host KERNEL=uml
require_writable "${CSV:-}" "${PLOT:-}"

time_in_uml()
{
	local built

	"$TOP/scripts/host-tools.sh" guest
	built=$("$TOP/scripts/vm/build-modules.sh" uml RC6_BENCH=m)
	mkdir -p "$scratch/layer"
	cp -r "$built" "$scratch/layer/built"
	say "Timing through the crypto API in User-Mode Linux"
	"$TOP/scripts/guest.sh" -k uml -l "$scratch/layer" -o "$scratch/out" \
		sh -c 'bench/measure/kernel/run.sh /built >/out/csv' >&2
	cat "$scratch/out/csv"
}

# x86-64 also runs 32-bit code at full speed, unless its kernel was told not to.
time_32_bit_build()
{
	local dir=$WORK/bench/i386 libraries

	"$TOP/scripts/host-tools.sh" i386
	libraries=$("$TOP/scripts/vm/get-userland.sh" bookworm i386)/usr/lib/i386-linux-gnu
	logged "$dir.log" make -C "$TOP/bench/measure/user" O="$dir" CC="${CROSS_TOOLS[i386]}gcc" \
		LDLIBS="$libraries/libtomcrypt.a" "$dir/small-bench"
	if "$dir/small-bench" -d &>/dev/null; then
		say "Timing a 32-bit build"
		"$dir/small-bench" "$rounds" | sed '1d; s/^/i386-/'
	else
		say "This kernel runs no 32-bit programs, so such a build is not timed"
	fi
}

# The libraries choose their code once, as they start, so each lesser CPU takes a run of its own.
# Newer releases of OpenSSL use VAES even without AES-NI, so its first mask hides both. The second
# also hides PCLMULQDQ, AVX and all that CPUID's leaf 7 lists.
time_lesser_cpus()
{
	OPENSSL_ia32cap='~0x200000000000000:~0x20000000000' \
		"$USER_BENCH" "$rounds" 'openssl-aes*' | sed '1d; s/,/-noaesni,/'
	OPENSSL_ia32cap='~0x1200000200000000:0' \
	LIBGCRYPT_WITHOUT=intel-aesni,intel-pclmul,intel-avx,intel-avx2,intel-bmi2,intel-vaes-vpclmul \
		"$USER_BENCH" "$rounds" '*-@(aes*|chacha20)' | sed '1d; s/,/-ssse3,/'
}

time_in_running()
{
	logged "$scratch/build.log" make -C "$TOP" RC6_BENCH=m modules
	say "Timing through the crypto API in the running kernel"
	"$TOP/bench/measure/kernel/run.sh" "$TOP"
}

"$TOP/scripts/host-tools.sh" bench ${PLOT:+plot}
build_user_bench
make_scratch

say "Timing in user space"
"$USER_BENCH" -c "$scratch/clock" "$rounds" >"$scratch/csv"
[[ $(uname -m) != x86_64 || $* == --brief ]] || time_lesser_cpus >>"$scratch/csv"
[[ $kernel != uml ]] || time_32_bit_build >>"$scratch/csv"
[[ $kernel == none ]] || "time_in_$kernel" >>"$scratch/csv"

[[ -z ${CSV:-} ]] || cat "$scratch/csv" >"$CSV"
[[ -z ${PLOT:-} ]] || gnuplot -c "$TOP/bench/report/ciphers.gnuplot" "$scratch/csv" "$PLOT"
"$TOP/bench/report/ciphers.py" --kernel "$kernel" --clock "$(<"$scratch/clock")" \
	--driver "$("$USER_BENCH" -d)" --release "$("$TOP/scripts/version.sh" | cut -d + -f 1)" \
	"$@" "$scratch/csv"
