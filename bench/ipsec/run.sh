#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make bench-ipsec". From the environment:
#   QUICK=1          fewer and shorter samples
#   CSV=file         where the figures go (build/bench-ipsec.csv)
#   PLOT=file.svg    where the plot goes (build/bench-ipsec.svg)
#   KERNEL=running   use this machine's kernel, modules and strongSwan; the default
#                    is stock 6.12 if KVM works, and otherwise "uml"

# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../scripts/lib.sh"

here=$TOP/bench/ipsec
case ${QUICK:-0} in
0) rounds=7 packets=10000 ;;
1) rounds=2 packets=1000 ;;
*) die "QUICK must be 0 or 1, not '$QUICK'" ;;
esac
[[ -n ${CSV:-} && -n ${PLOT:-} ]] || mkdir -p "$TOP/build"
csv=${CSV:-$TOP/build/bench-ipsec.csv} plot=${PLOT:-$TOP/build/bench-ipsec.svg}
require_writable "$csv" "$plot"

[[ ${KERNEL:-} == running ]] || require_x86_host "make bench-ipsec, without KERNEL=running,"
"$TOP/scripts/host-tools.sh" guest plot
case ${KERNEL:-} in
'')		[[ $("$TOP/scripts/accelerator.sh") == kvm ]] && kernel=6.12 || kernel=uml ;;
uml)		kernel=uml ;;
running)	kernel=running; ((EUID == 0)) || die "KERNEL=running needs root" ;;
*)		die "KERNEL must be uml or running, not '$KERNEL'" ;;
esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for helper in send_packets set_priority; do
	cc -O2 -Wall -Wextra -static -o "$scratch/$helper" "$here/$helper.c"
done

if [[ $kernel == running ]]; then
	"$here/measure.sh" $rounds $packets "$scratch" "$scratch/samples.csv"
else
	"$TOP/scripts/guest.sh" -k "$kernel" -w strongswan -o "$scratch" -t 3600 \
		bench/ipsec/measure.sh $rounds $packets /out /out/samples.csv
fi

"$TOP/bench/ipsec_report.py" --kernel "$kernel" "$scratch/samples.csv" "$csv"
gnuplot -c "$here/by-size.gnuplot" "$csv" "$plot"
say "Wrote $csv and $plot"
