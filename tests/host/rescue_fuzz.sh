#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rc6-rescue's header checks and key parser on seeded bad input, under ASan and
# UBSan. FUZZ_CASES sets how many cases, and RC6_SEED the seed.

. "$(dirname "$0")/../../scripts/cache.sh"
. "$TOP/tests/lib/ktap.sh"

BUILD=$WORK/rescue-fuzz
CASES=${FUZZ_CASES:-100}
SEED=${RC6_SEED:-1998}
SANITIZE='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
# A sanitizer's report gets a status of its own, so that it cannot pass for a refusal.
# Leaks are not reported, because a refusal exits without freeing memory.
export ASAN_OPTIONS=exitcode=99:detect_leaks=0 UBSAN_OPTIONS=exitcode=99 PYTHONDONTWRITEBYTECODE=1

builds()
{
	make -C "$TOP/tools/rescue" O="$BUILD" CFLAGS="$SANITIZE"
	make -C "$TOP/tests/selftests" OUTPUT="$BUILD" "$BUILD/decrypt_sectors"
}

"$TOP/scripts/host-tools.sh" guest rescue
lock "$BUILD"
mkdir -p "$BUILD"
PATH=$BUILD:$PATH
set +e
ktap_start "$@"
cd "$SCRATCH" || exit
run_test "rc6-rescue builds with the sanitizers" builds
run_test "a forged header is refused or honoured" fuzz_headers.py rc6-rescue "$SEED" "$CASES"
run_test "a key is taken in every documented form, and a typo is refused" \
	fuzz_keys.py rc6-rescue "$SEED" $((100 + CASES / 4))
ktap_finish
