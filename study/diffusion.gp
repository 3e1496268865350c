# SPDX-License-Identifier: GPL-2.0
#
# Diffusion by round, as SVG. Run it in the folder where the study was built and run.

set terminal svg size 860, 600 font "sans,13" background "white"
set multiplot

set lmargin at screen 0.08
set rmargin at screen 0.88
set tmargin at screen 0.93
set bmargin at screen 0.50
set title "How far one flipped plaintext bit spreads in RC6"
set xlabel "Rounds"
set ylabel "Percent"
set yrange [0:105]
set ytics 25 nomirror
set xtics 1 nomirror
set border 3
set grid ytics linecolor "#dddddd" dashtype solid
set key bottom right reverse Left
set arrow from 6, 50 to 6, 100 nohead dashtype 2 linecolor "#666666"
set label "the paper's six rounds" at 6.08, 75 textcolor "#666666"
set for [i = 1:3] linetype i linewidth 2 pointsize 0.7 pointtype 2 * i + 3 \
	linecolor rgb word("#0072b2 #d55e00 #009e73", i)
plot "diffusion.txt" using 0:1 with linespoints title "word pairs connected", \
     "" using 0:3 with linespoints title "output bits flipped, mean", \
     "" using 0:4 with linespoints title "weakest pair of bits"

unset arrow
unset label
unset key
unset grid
set border 15
set tmargin at screen 0.35
set bmargin at screen 0.09
set xrange [-0.5:127.5]
set yrange [-0.5:127.5]
set xtics 0, 32 out scale 0.5
set ytics 0, 32 out scale 0.5
set xlabel "Output bit" offset 0, 0.5
set ylabel "Input bit"
set cbrange [0:100]
set cbtics 50
set cblabel "Flipped, percent"
set palette defined (0 "#0072b2", 50 "#f4f4f4", 100 "#d55e00")
unset colorbox
do for [r = 1:4] {
	set lmargin at screen 0.08 + 0.205 * (r - 1)
	set rmargin at screen 0.265 + 0.205 * (r - 1)
	set title sprintf("After round %d", r) offset 0, -0.8
	if (r == 4) {
		set colorbox user origin 0.895, 0.09 size 0.015, 0.26
	}
	plot sprintf("matrix-rounds-%d.txt", r) matrix with image
	unset ylabel
	set format y ""
}
unset multiplot
