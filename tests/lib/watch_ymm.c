// SPDX-License-Identifier: GPL-2.0
/*
 * Hold a pattern in all 16 ymm registers, through interrupts and preemption,
 * until SIGTERM. Fails if the kernel ever hands them back changed.
 */

#include <err.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>

#define REGISTERS	16
#define WORDS		(REGISTERS * 8)
#define SPINS		1000000

#ifdef __x86_64__

#define FOR_EACH_YMM(instruction) \
	".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" instruction "\n.endr\n"

static _Atomic int stopped;

static void stop(int signal)
{
	stopped = signal;
}

/* One statement, so that the compiler cannot use the registers in between. */
static void hold(const uint32_t *before, uint32_t *after)
{
	unsigned int spins = SPINS;

	asm volatile(FOR_EACH_YMM("vmovdqu 32 * \\n(%1), %%ymm\\n")
		     "1: dec %0; jnz 1b\n"
		     FOR_EACH_YMM("vmovdqu %%ymm\\n, 32 * \\n(%2)")
		     : "+&r" (spins)
		     : "r" (before), "r" (after)
		     : "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6",
		       "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
		       "xmm15");
}

int main(void)
{
	uint32_t before[WORDS], after[WORDS], pattern = 1;
	unsigned long rounds;

	signal(SIGTERM, stop);
	for (rounds = 0; !stopped; rounds++) {
		for (int i = 0; i < WORDS; i++)
			before[i] = pattern *= 0x9e3779b9;
		hold(before, after);
		for (int i = 0; i < WORDS; i++)
			if (after[i] != before[i])
				errx(1, "ymm%d changed in round %lu", i / 8, rounds);
	}
	printf("%lu\n", rounds);
	return 0;
}

#else

int main(void)
{
	errx(1, "only x86-64 has ymm registers");
}

#endif
