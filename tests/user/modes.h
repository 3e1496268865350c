/* SPDX-License-Identifier: GPL-2.0 */
/* Running a vector's mode on the shipped code. */
#ifndef _RC6_TESTS_MODES_H
#define _RC6_TESTS_MODES_H

#include "rc6_gcm.h"
#include "vector.h"

/* One way to put a vector through the shipped code. */
struct trial {
	bool decrypt;
	struct rc6_gcm_impl impl;
	/* The text is passed in two calls, the first of this many bytes; 0 for one call. */
	unsigned int split;
	u8 *dst;
	const u8 *src;
};

/* Each turns @trial's src into dst, and returns false for a wrong tag or a refused key. */
typedef bool mode_runner(const struct vector *vector, const struct trial *trial);

mode_runner run_ecb, run_cbc, run_ctr, run_xts, run_gcm;

#endif /* _RC6_TESTS_MODES_H */
