#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make study": build the study and run it with these arguments.

. "$(dirname "$0")/../scripts/cache.sh"

dir=$WORK/libstudy
"$TOP/scripts/host-tools.sh" study
(
	lock "$dir"
	logged "$dir.log" make -C "$TOP/study" O="$dir"
)
STUDY_BUILD=$dir PYTHONPATH=$TOP/bench/report exec "$TOP/study/study.py" "$@"
