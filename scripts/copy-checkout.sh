#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: copy-checkout.sh DIR
# Copy the files as they are here, without the history and without what was built.
# The copy keeps this tree's version.

. "$(dirname "$0")/lib.sh"

mkdir -p "${1:?usage: copy-checkout.sh DIR}"
version=$("$TOP/scripts/version.sh")
# In a user namespace, the checkout's owner and group may not exist.
rsync -a --no-owner --no-group --exclude=.git --exclude=/build --filter=':- .gitignore' "$TOP/" "$1"
sed -i "/^PACKAGE_VERSION=/ s/=.*/=\"$version\"/" "$1/dkms.conf"
