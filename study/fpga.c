// SPDX-License-Identifier: GPL-2.0
/* "High Throughput Implementations of the RC6 Block Cipher": equation 2 and table 2. */

#include <omp.h>

#include "study.h"

#define RANDOM_CASES	(1 << 24)
#define SAMPLE_WORDS	8192
#define BUFFER_LEN	16384
#define BUFFERS		256
#define SAMPLES		300
#define PAPER_GBITS	15.2

/* Right in the low w bits. */
#define PLAIN(x)	((x) * (2 * (x) + 1))

/* Equation 2: a product of the low half with itself, one of w/2 - 2 bits, and the high half. */
#define HALF_WIDTH(x, w) ({							\
	typeof(x) half = (typeof(x))1 << (w) / 2, narrow = half / 4 - 1;	\
	typeof(x) low = (x) % half, high = (x) / half;				\
										\
	PLAIN(low) + (4 * (low & narrow) * (high & narrow) + high) * half;	\
})

static __always_inline void identity_row(int w, bool exhaustive, unsigned long long cases)
{
	const char *how = exhaustive ? "all" : "random";
	unsigned long long mismatches = 0;

	for (u64 i = 0; i < cases; i++) {
		u64 x = exhaustive ? i : random_next(&seed);

		mismatches += (PLAIN(x) ^ HALF_WIDTH(x, w)) << (64 - w) != 0;
	}
	printf("| %d | %llu, %s | %llu |\n", w, cases, how, mismatches);
	record(mismatches, 0, "identity w=%d mismatches", w);
}

static void identity_table(void)
{
	table("| Word size | Inputs tried | Mismatches |");
	identity_row(8, true, 1ULL << 8);
	identity_row(16, true, 1ULL << 16);
	identity_row(32, true, 1ULL << 32);
	identity_row(64, false, RANDOM_CASES);
}

/* The words are hidden from the compiler, so that it leaves them scalar. */
static __always_inline void run_f(bool half_width, bool dependent)
{
	u32 x = 1;

#pragma GCC unroll 8
	for (int i = 0; i < SAMPLE_WORDS; i++) {
		if (!dependent)
			x = get_unaligned_le32(input + 4 * i);
		x = half_width ? HALF_WIDTH(x, 32) : PLAIN(x);
		__asm__ __volatile__("" : "+r"(x));
	}
}

static void run_plain(const struct task *task)
{
	if (task->len == 1)
		run_f(false, true);
	else
		run_f(false, false);
}

static void run_half_width(const struct task *task)
{
	if (task->len == 1)
		run_f(true, true);
	else
		run_f(true, false);
}

static void multiply_table(void)
{
	/* len is how many words the CPU can work on at once. */
	struct task tasks[] = {
		{ .run = run_plain, .len = 1 }, { .run = run_plain, .len = SAMPLE_WORDS },
		{ .run = run_half_width, .len = 1 }, { .run = run_half_width, .len = SAMPLE_WORDS },
	};

	time_tasks(tasks, COUNT(tasks));
	table("| x(2x + 1), 32 bits | Cycles, latency | Cycles, independent words |");
	for (int i = 0; i < COUNT(tasks); i += 2) {
		const char *name = i ? "half-width" : "plain";
		double latency = tasks[i].cycles / SAMPLE_WORDS;
		double independent = tasks[i + 1].cycles / SAMPLE_WORDS;

		printf("| %s | %.1f | %.1f |\n", name, latency, independent);
		record(latency, NAN, "%s latency cycles", name);
		record(independent, NAN, "%s independent cycles", name);
	}
}

/* By the wall clock, from the first thread's start to the last one's end. */
static double best_gbits(int threads)
{
	enum rc6_backend backend = rc6_best_backend();
	double best = INFINITY;
	struct rc6_ctx key;

	rc6_expand_key(&key, input, 16);
	for (int sample = 0; sample < SAMPLES; sample++) {
		double start = seconds_now();

#pragma omp parallel for num_threads(threads)
		for (int thread = 0; thread < threads; thread++) {
			u8 buffer[BUFFER_LEN] = {};

			for (int i = 0; i < BUFFERS; i++)
				rc6_encrypt_ecb(&key, buffer, buffer, BUFFER_LEN, NULL, backend);
		}
		best = fmin(best, seconds_now() - start);
	}
	return 8.0 * threads * BUFFERS * BUFFER_LEN / best / 1e9;
}

void study_fpga(void)
{
	int cpus = omp_get_num_procs();
	double one, all;

	identity_table();
	multiply_table();

	one = best_gbits(1);
	all = best_gbits(cpus);
	table("| ECB encryption | Gbit/s |");
	printf("| one core | %.1f |\n| all %d CPUs | %.1f |\n", one, cpus, all);
	printf("| the paper's XC2V3000-6 | %.1f |\n", PAPER_GBITS);
	record(one, PAPER_GBITS, "one core Gbit/s");
	record(all, PAPER_GBITS, "all cores Gbit/s");
}
