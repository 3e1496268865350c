/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calling a function in a chosen context, and watching what it does to the FPU.
 *
 * The drivers have no test hooks. Their assembly clears a known number of vector
 * registers before it returns, and C code touches none, so a canary in those
 * registers shows which code ran.
 */
#ifndef _RC6_KUNIT_CONTEXT_H
#define _RC6_KUNIT_CONTEXT_H

#include <linux/interrupt.h>
#include <linux/types.h>

#include "registers.h"

enum rc6_context {
	IN_TASK,		/* may sleep, so it has no canary */
	IN_ATOMIC_TASK,
	IN_SOFTIRQ,
	IN_NESTED_SOFTIRQ,	/* one that interrupts an FPU section */
	WITH_SIMD_OFF,
};

struct rc6_call {
	void (*fn)(struct rc6_call *call);
	enum rc6_context context;
	size_t vector_size;	/* how much of each register to look at */

	/* Results */
	const char *error;
	bool watched;
	unsigned int vectors_changed;
	bool vectors_clean;	/* whatever changed, masks included, is now zero */

	struct tasklet_struct tasklet;
	struct rc6_vectors vectors_before, vectors;
};

/* Why this kernel cannot provide @context, or NULL if it can. */
const char *rc6_context_obstacle(enum rc6_context context);
void rc6_context_call(struct rc6_call *call);

#endif /* _RC6_KUNIT_CONTEXT_H */
