#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bench-model": build the code for both architectures, for model.py to read.

. "$(dirname "$0")/lib.sh"

require_x86_host "make bench-model"
"$TOP/scripts/host-tools.sh" bench model
build_user_bench
library=$WORK/bench/arm64/librc6.a
logged "$WORK/bench.log" make -C "$TOP/user" -f core.mk O="${library%/*}" \
	CC="${CROSS_TOOLS[arm64]}gcc" AR="${CROSS_TOOLS[arm64]}ar" "$library"
"$TOP/bench/report/model.py" "$USER_BENCH" "$library"
