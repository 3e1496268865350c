/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Timing in core cycles, in user space and in the kernel.
 *
 * The time-stamp counter ticks at a fixed rate whatever the core's clock does,
 * and virtual machines seldom have a cycle counter. So we find the length of a
 * cycle by timing a chain of one-cycle instructions, each waiting for the last.
 */
#ifndef _RC6_BENCH_TIMER_H
#define _RC6_BENCH_TIMER_H

#ifndef __KERNEL__
#include <time.h>
#endif

#define CALIBRATION_CYCLES	64000

static inline unsigned long long read_ticks(void)
{
#if defined(__x86_64__)
	unsigned int low, high;

	__asm__ __volatile__("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
	return (unsigned long long)high << 32 | low;
#elif defined(__KERNEL__)
	return ktime_get_ns();
#else
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
#endif
}

/* The ticks that CALIBRATION_CYCLES take. Keep the least of many calls. */
static inline unsigned long long calibration_ticks(void)
{
	unsigned long long start = read_ticks();
	unsigned long sum = 0, step = 1;
	int i, j;

	for (i = 0; i < CALIBRATION_CYCLES / 64; i++) {
#pragma GCC unroll 32
		for (j = 0; j < 32; j++) {
			step ^= sum;
			__asm__ __volatile__("" : "+r"(step));
			sum += step;
			__asm__ __volatile__("" : "+r"(sum));
		}
	}
	return read_ticks() - start;
}

#endif /* _RC6_BENCH_TIMER_H */
