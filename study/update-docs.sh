#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Run the study, and renew the tables and the plot of docs/papers.md. Check afterwards that the
# page's sentences still agree with them.

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../scripts/lib.sh"

page=$TOP/docs/papers.md
make_scratch

"$TOP/scripts/host-tools.sh" plot
"$TOP/study/run.sh" -d "$scratch" | tee "$scratch/output"
(cd "$scratch" && gnuplot "$TOP/study/diffusion.gp") >"$scratch/diffusion.svg"

# The Nth table of an experiment replaces the table after "<!-- experiment N -->".
awk 'NR == FNR && /^## / { experiment = $2; n = 0 }
     NR == FNR && /^\|/ { n += !in_table; tables[experiment, n] = tables[experiment, n] $0 "\n" }
     NR == FNR { in_table = /^\|/; next }
     replacing && /^\|/ { next }
     { print; replacing = $1 == "<!--" && (($2, $3) in tables) }
     replacing { printf "%s", tables[$2, $3] }' "$scratch/output" "$page" >"$scratch/page"
cp "$scratch/page" "$page"
cp "$scratch/diffusion.svg" "$TOP/docs"
