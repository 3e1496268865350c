#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bench-disk". lib.sh lists the variables that it takes.

. "$(dirname "$0")/lib.sh"

start_end_to_end bench-disk
measure disk $((QUICK ? 3 : 7)) $((QUICK ? 60 : 200)) -w fio
report disk
