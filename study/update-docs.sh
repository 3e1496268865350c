#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Run the study, and renew the tables and the plot of docs/papers.md. Check afterwards that the
# page's sentences still agree with them.

. "$(dirname "$0")/../scripts/cache.sh"

page=$TOP/docs/papers.md
make_scratch

"$TOP/scripts/host-tools.sh" plot
"$TOP/study/run.sh" | tee "$scratch/output"
(cd "$WORK/libstudy" && gnuplot "$TOP/study/diffusion.gp") >"$scratch/diffusion.svg"

# The table that has the title TITLE replaces the one after "<!-- TITLE -->".
awk 'NR == FNR && /^[a-z]/ { mark = "<!-- " $0 " -->" }
     NR == FNR { if (/^\|/) tables[mark] = tables[mark] $0 "\n"; next }
     replacing && /^\|/ { next }
     { print; replacing = $0 in tables }
     replacing { printf "%s", tables[$0] }' "$scratch/output" "$page" >"$scratch/page"
cp "$scratch/page" "$page"
cp "$scratch/diffusion.svg" "$TOP/docs"
