# SPDX-License-Identifier: GPL-2.0
# Usage: gnuplot -c by-size.gnuplot BENCH.csv PLOT.svg

set terminal svg size 960,440 font "sans,12" background "white"
set output ARG2
set datafile separator ","
set logscale xy 2
set xrange [16:65536]
set yrange [0.25:128]
set xtics ("16" 16, "64" 64, "256" 256, "1K" 1024, "4K" 4096, "16K" 16384, "64K" 65536)
set grid
set xlabel "message size in bytes"
set key top right font ",10" samplen 2
set style data linespoints

# The rows of one implementation's encryption in one mode
rows(name, mode) = sprintf("< grep '^%s,%s,encrypt,' '%s'", name, mode, ARG1)

# Our back ends in assembly that this CPU ran, and how the key spells them
vector = system(sprintf("sed -n '/^rc6-generic,/d; s/^rc6-\\([^,]*\\),.*/\\1/p' '%s' | uniq", ARG1))
title_of(backend) = "RC6, " . system(sprintf("echo %s | tr a-z A-Z", backend))

set multiplot layout 1,2
set title "CTR"
set ylabel "cycles per byte (lower is faster)"
plot rows("libtomcrypt-rc6", "ctr") using 4:5 title "RC6, libtomcrypt" lc "#777777" pt 6, \
     rows("rc6-generic", "ctr") using 4:5 title "RC6, portable" lc "#56b4e9" lw 2 pt 5, \
     rows("openssl-aes256-noaesni", "ctr") using 4:5 title "AES-256, no AES-NI" lc "#e69f00" pt 8, \
     rows("libgcrypt-serpent", "ctr") using 4:5 title "Serpent" lc "#009e73" pt 10, \
     for [i = 1:words(vector)] rows("rc6-" . word(vector, i), "ctr") using 4:5 \
         title title_of(word(vector, i)) lc "#0072b2" lw 3 pt 7 dt i, \
     rows("openssl-aes256", "ctr") using 4:5 title "AES-256, AES-NI" lc "#d55e00" pt 9
set title "Authenticated: GCM, or Poly1305 for ChaCha20"
unset ylabel
plot rows("cryptopp-rc6", "gcm") using 4:5 title "RC6, Crypto++" lc "#777777" pt 6, \
     rows("openssl-aes256-noaesni", "gcm") using 4:5 title "AES-256, no AES-NI" lc "#e69f00" pt 8, \
     rows("openssl-chacha20", "poly1305") using 4:5 title "ChaCha20" lc "#009e73" pt 10, \
     for [i = 1:words(vector)] rows("rc6-" . word(vector, i), "gcm") using 4:5 \
         title title_of(word(vector, i)) lc "#0072b2" lw 3 pt 7 dt i, \
     rows("openssl-aes256", "gcm") using 4:5 title "AES-256, AES-NI" lc "#d55e00" pt 9
unset multiplot
