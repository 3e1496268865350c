/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calling a function in a chosen context, and watching what it does to the FPU.
 *
 * The drivers have no test hooks. Their assembly clears every vector register
 * of its instruction set before it returns, and C code touches none, so a canary
 * in those registers shows which code ran.
 */
#ifndef _RC6_KUNIT_CONTEXT_H
#define _RC6_KUNIT_CONTEXT_H

#include <linux/interrupt.h>
#include <linux/types.h>

#include "../../rc6_backends.h"

/* AVX-512 has this many registers. On a lesser CPU, the rest is left as zeros. */
#define VECTOR_COUNT	32
#define VECTOR_SIZE	64
#define MASK_COUNT	8

enum rc6_context {
	IN_TASK,		/* may sleep, so it has no canary */
	IN_ATOMIC_TASK,
	IN_SOFTIRQ,
	IN_NESTED_SOFTIRQ,	/* one that interrupts an FPU section */
	WITH_SIMD_OFF,
};

struct rc6_vectors {
	u8 vector[VECTOR_COUNT][VECTOR_SIZE];
	u64 mask[MASK_COUNT];
};

struct rc6_call {
	void (*fn)(struct rc6_call *call);
	enum rc6_context context;

	/* Results */
	const char *error;
	bool watched;
	unsigned int vectors_changed;
	bool vectors_clean;	/* whatever changed, masks included, is now zero */

	struct tasklet_struct tasklet;
	struct rc6_vectors vectors_before, vectors;
};

/* How many vector registers @backend clears. */
unsigned int rc6_vectors_of(enum rc6_backend backend);

/* Why this kernel cannot provide @context, or NULL if it can. */
const char *rc6_context_obstacle(enum rc6_context context);
void rc6_context_call(struct rc6_call *call);
/* What WITH_SIMD_OFF does, for a caller that cannot be preempted. */
void rc6_set_simd_off(bool off);

/* Nothing may preempt the caller between these two. Without AVX they do nothing. */
void rc6_vectors_plant_canary(void);
void rc6_vectors_save(struct rc6_vectors *vectors);

#endif /* _RC6_KUNIT_CONTEXT_H */
