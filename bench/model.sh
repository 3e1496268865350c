#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bench-model": build the benchmark, whose round loops model.py reads.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../scripts/lib.sh"

"$TOP/scripts/host-tools.sh" bench model
lock "$WORK/bench"
logged "$WORK/bench.log" make -C "$TOP/bench/user" -j"$(nproc)" O="$WORK/bench"
"$TOP/bench/model.py" "$WORK/bench/bench"
