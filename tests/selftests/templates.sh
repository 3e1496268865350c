#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Our modes and the kernel's templates over them, against the oracle; with
# VECTORS=dir, against the public vectors too.
#
# This goes through AF_ALG, which from Linux 7.3 does not offer RC6 by default. The
# tests lift that restriction in a throwaway guest, and skip anywhere else.

. "$(dirname "$0")/lib/ktap.sh"
. "$(dirname "$0")/lib/drivers.sh"

declare -A ALGORITHMS=(
	[ecb]='ecb(rc6)' [cbc]='cbc(rc6)' [ctr]='ctr(rc6)' [xts]='xts(rc6)' [gcm]='gcm(rc6)'
	[rfc4106]='rfc4106(gcm(rc6))' [ccm]='ccm(rc6)' [cmac]='cmac(rc6)' [cts]='cts(cbc(rc6))'
	[essiv]='essiv(cbc(rc6),sha256)' [authenc]='authenc(hmac(sha256),cbc(rc6))'
)

# The template's GHASH is a driver in Linux 6.12, and a library in 7.3.
gcm_template()
{
	if grep -q '^name *: ghash$' /proc/crypto || modinfo crypto-ghash >/dev/null 2>&1; then
		echo "gcm_base($1,ghash-generic)"
	else
		echo "gcm_base($1,ghash-lib)"
	fi
}

# on_every_driver MODE FILE: run the vectors through the algorithm's name, and then through each
# driver's own.
on_every_driver()
{
	local mode=$1 file=$2 best winner backends backend

	run_vectors "${ALGORITHMS[$mode]}" <"$file"
	[[ $mode != cmac ]] || return 0
	best=$(best_driver "${ALGORITHMS[$mode]}") winner=$(expected_backend) backends=$(expected_backends)
	if [[ $mode == @(gcm|rfc4106) ]]; then
		winner=$(expected_gcm_backend) backends=$(expected_gcm_backends)
	fi
	[[ $best =~ -rc6-$winner($|[,\)]) ]] || fail "$mode got $best"

	for backend in $backends; do
		[[ $backend == "$winner" ]] || run_vectors "${best//rc6-$winner/rc6-$backend}" <"$file"
	done
	[[ $mode != xts || $backends != *avx2* ]] || run_vectors 'xts(rc6-avx2)' <"$file"
}

# The template's priority is the mean of CTR's and GHASH's, so a fast GHASH brings it closest to
# ours. It registers later than our driver, and so would win a tie.
outranks_fastest_template()
{
	local backend ghash

	modprobe -q ghash_clmulni_intel || true
	make_vectors sample gcm >"$SCRATCH/vectors"
	run_vectors "$(gcm_template ctr-rc6-generic)" <"$SCRATCH/vectors"
	ghash=$(best_driver ghash)
	for backend in $(expected_backends); do
		run_vectors "gcm_base(ctr-rc6-$backend,${ghash:-ghash-lib})" <"$SCRATCH/vectors"
	done
	assert_prints "GCM's driver" "gcm-rc6-$(expected_gcm_backend)" best_driver 'gcm(rc6)'
}

agrees_with_oracle()
{
	make_vectors sample "$1" >"$SCRATCH/vectors"
	on_every_driver "$1" "$SCRATCH/vectors"
}

# refused STEP MODE KEY-BYTES TEXT-BYTES: every driver of the mode must fail that step with
# EINVAL.
refused()
{
	local step=$1 mode=$2 iv=- key text backend

	printf -v key '%0*d' $((2 * $3)) 1
	printf -v text '%0*d' $((2 * $4)) 0
	[[ $mode == ecb ]] || printf -v iv '%032d' 0
	for backend in $(expected_backends); do
		assert_fails "cannot $step: Invalid argument" \
			run_vectors "$mode-rc6-$backend" <<<"$mode $key $iv $text $text"
	done
}

bad_requests_are_refused()
{
	refused encrypt ecb 16 17
	refused encrypt cbc 16 15
	refused encrypt cbc 16 4097
	refused encrypt xts 32 15
	refused 'set the key' ecb 15 16
	refused 'set the key' ctr 256 16
}

# The kernel takes no key under 16 bytes, and only 12-byte IVs for GCM. One
# block alone would never reach the assembly, so ECB's are repeated 40 times.
public_vectors()
{
	awk -v mode="$1" '
		function repeat(text, all, i) { while (i++ < 40) all = all text; return all }
		$1 != mode || length($2) < 32 || (mode == "gcm" && length($3) != 24) { next }
		{ print }
		mode == "ecb" { print $1, $2, $3, repeat($4), repeat($5) }
	' "$VECTORS"/*.txt
}

passes_public_vectors()
{
	[[ -n ${VECTORS:-} ]] || skip "VECTORS is not set"
	public_vectors "$1" >"$SCRATCH/vectors"
	on_every_driver "$1" "$SCRATCH/vectors"
}

ktap_start "$@"
require_root
require_rc6
require_commands make_vectors run_vectors
# Look for AF_ALG by its modules. Trying it with RC6 would make a broken rc6.ko look like a skip.
modprobe -qa algif_skcipher algif_aead algif_hash || skip_all "needs AF_ALG"

for mode in ecb cbc ctr xts gcm rfc4106 ccm cmac cts essiv authenc; do
	run_test "${ALGORITHMS[$mode]} agrees with the oracle" \
		with_af_alg agrees_with_oracle $mode
done
run_test "our GCM outranks the template over the fastest GHASH" with_af_alg outranks_fastest_template
run_test "bad lengths and keys get EINVAL" with_af_alg bad_requests_are_refused
for mode in ecb cbc gcm ccm cmac; do
	run_test "public vectors of ${ALGORITHMS[$mode]}" with_af_alg passes_public_vectors $mode
done
ktap_finish
