/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU's vector unit: what it can run, taking it, and looking at its registers. */
#ifndef _RC6_KUNIT_REGISTERS_H
#define _RC6_KUNIT_REGISTERS_H

#include "../../modes/rc6_backends.h"

/* AVX-512 has this many registers. On a lesser CPU, the rest is left as zeros. */
#define VECTOR_COUNT	32
#define VECTOR_SIZE	64
#define MASK_COUNT	8

/* The function that each use of the vector unit starts with */
#define VECTOR_UNIT_BEGIN	(IS_ENABLED(CONFIG_ARM64) ? "kernel_neon_begin" : \
							    "kernel_fpu_begin_mask")

struct rc6_vectors {
	u8 vector[VECTOR_COUNT][VECTOR_SIZE];
	u64 mask[MASK_COUNT];
};

/*
 * What the drivers ought to find in this CPU. This never asks the module's own
 * functions, so that it can find those wrong.
 */
bool rc6_cpu_runs(enum rc6_backend backend);

/* Whether this CPU has registers for the functions below to look at. */
bool rc6_vectors_exist(void);
/* How many vector registers @backend clears. */
unsigned int rc6_vectors_of(enum rc6_backend backend);

/* These ignore the switch that forces SIMD off. Only one task at a time may use them. */
void rc6_vectors_take(void);
void rc6_vectors_give_back(void);
bool rc6_vectors_are_held(void);
/* Whether a driver is refused the vector unit here, that switch aside. */
bool rc6_vectors_are_refused(void);

/* Call these two with softirqs off. */
void rc6_vectors_plant_canary(void);
void rc6_vectors_save(struct rc6_vectors *vectors);

#endif /* _RC6_KUNIT_REGISTERS_H */
