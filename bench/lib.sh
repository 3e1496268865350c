# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Shared by the benchmarks' scripts. "make bench-ipsec" and "make bench-disk" take
# these from the environment:
#   QUICK=1          fewer samples
#   CSV=file         where the figures go (build/TARGET.csv)
#   PLOT=file.svg    where the plot goes (build/TARGET.svg)
#   KERNEL=running   use this machine's kernel and its installed modules; the default
#                    is stock 6.12 if KVM works, and otherwise "uml"

. "$(dirname "${BASH_SOURCE[0]}")/../scripts/cache.sh"

USER_BENCH=$WORK/bench/bench
[[ ${QUICK:=0} == [01] ]] || die "QUICK must be 0 or 1, not '$QUICK'"

# The lock that this takes also keeps other benchmarks waiting until the script ends.
build_user_bench()
{
	lock "$WORK/bench"
	say "Building the benchmark"
	logged "$WORK/bench.log" make -C "$TOP/bench/measure/user" -j"$(nproc)" O="$WORK/bench"
}

# require_writable FILE...: stop now, rather than lose a long measurement at its end.
require_writable()
{
	local file

	for file; do
		[[ -z $file || ( ! -d $file && -w $file ) ||
		   ( ! -e $file && -w $(dirname "$file") ) ]] || die "cannot write to $file"
	done
}

# choose_outputs TARGET: set csv and plot.
choose_outputs()
{
	[[ -n ${CSV:-} && -n ${PLOT:-} ]] || mkdir -p "$TOP/build"
	csv=${CSV:-$TOP/build/$1.csv} plot=${PLOT:-$TOP/build/$1.svg}
	require_writable "$csv" "$plot"
}

# start_end_to_end TARGET: check the variables, and set kernel, csv, plot and scratch.
start_end_to_end()
{
	kernel=${KERNEL:-}
	[[ $kernel =~ ^(uml|running)?$ ]] || die "KERNEL must be uml or running, not '$kernel'"
	[[ $kernel != running ]] || ((EUID == 0)) || die "KERNEL=running needs root"
	[[ $kernel == running ]] || require_x86_host "make $1, without KERNEL=running,"
	choose_outputs "$1"

	"$TOP/scripts/host-tools.sh" plot
	if [[ -z $kernel ]]; then
		"$TOP/scripts/host-tools.sh" guest
		[[ $("$TOP/scripts/vm/accelerator.sh") == kvm ]] && kernel=6.12 || kernel=uml
	fi
	lock "$WORK/bench"
	make_scratch
}

# measure disk|ipsec ROUNDS TURNS GUEST-OPTION...: run that script as root in the chosen kernel.
measure()
{
	if [[ $kernel == running ]]; then
		"$TOP/bench/measure/$1.sh" "$2" "$3" "$scratch"
	else
		"$TOP/scripts/guest.sh" -k "$kernel" -o "$scratch" -t 3600 "${@:4}" \
			"bench/measure/$1.sh" "$2" "$3" /out
	fi
}

# report disk|ipsec
report()
{
	"$TOP/bench/report/$1.py" --kernel "$kernel" --plot-data "$scratch/plot.dat" \
		"$scratch/samples.csv" "$csv"
	gnuplot -c "$TOP/bench/report/$1.gnuplot" "$scratch/plot.dat" "$plot"
	say "Wrote $csv and $plot"
}
