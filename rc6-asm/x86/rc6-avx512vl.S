/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The AVX-512 code in 256-bit registers, for CPUs that lower their clock for wider
 * ones. Rotating in one instruction matters more to RC6 than the width does.
 */

#define VECTOR_BYTES	32
#define V(n)		%ymm##n
#define EVERY_LANE	1to8
#define NAME(function)	rc6_avx512vl_##function

#include "rc6-avx512.S"
