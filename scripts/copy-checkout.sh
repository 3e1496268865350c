#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: copy-checkout.sh DIR
# Copy the files as they are here, without the history and without what was built.

. "$(dirname "$0")/lib.sh"

mkdir -p "${1:?usage: copy-checkout.sh DIR}"
rsync -a --exclude=.git --exclude=/build --filter=':- .gitignore' "$TOP/" "$1"
