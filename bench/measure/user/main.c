// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: bench [-c CLOCK-FILE] ROUNDS [NAME-PATTERN]
 *        bench -d
 *
 * Times every contestant at every size and writes CSV. Each round takes one
 * short sample of each, so that a busy moment or a change of clock speed hits
 * them all alike. The output of every sample is checked. CLOCK-FILE gets the
 * cycles in a second. -d only names the contestant whose code the kernel would
 * pick on this CPU.
 */

#include <err.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../timer.h"
#include "roster.h"

static unsigned int rounds;
static const char *wanted = "*";
static uint8_t *output;

static bool is_timed(const struct cell *cell)
{
	return !fnmatch(wanted, cell->who.name, FNM_EXTMATCH);
}

static unsigned long long sample(const struct cell *cell)
{
	const struct contestant *who = &cell->who;
	unsigned long long start, ticks;
	unsigned int i;
	bool ok = true;

	/* Warm the caches, then make sure that the timed calls wrote the answer. */
	if (cell->len <= BENCH_SAMPLE_BYTES)
		who->run(who->context, output, cell->input, cell->len);
	memset(output, 0, cell->expected_len);

	start = read_ticks();
	for (i = 0; i < cell->repeats; i++)
		ok &= who->run(who->context, output, cell->input, cell->len);
	ticks = read_ticks() - start;

	if (!ok || memcmp(output, cell->expected, cell->expected_len))
		errx(1, "%s gave a wrong result for %zu bytes in %s", who->name, cell->len,
		     mode_name(who->mode));
	return ticks;
}

static int compare_ticks(const void *a, const void *b)
{
	const unsigned long long *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

static void print_cell(struct cell *cell, double cycles_per_tick)
{
	double scale = cycles_per_tick / cell->repeats / cell->len;

	qsort(cell->ticks, rounds, sizeof(*cell->ticks), compare_ticks);
	printf("%s,%s,%s,%zu,%.4f,%.4f\n", cell->who.name, mode_name(cell->who.mode),
	       cell->who.decrypt ? "decrypt" : "encrypt", cell->len,
	       cell->ticks[0] * scale, cell->ticks[rounds / 2] * scale);
}

static double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static void write_clock(const char *path, double hertz)
{
	FILE *file = fopen(path, "w");

	if (!file || fprintf(file, "%.0f\n", hertz) < 0 || fclose(file))
		err(1, "cannot write to %s", path);
}

int main(int argc, char **argv)
{
	unsigned long long calibration = ULLONG_MAX;
	unsigned long long first_tick = read_ticks();
	double start = seconds_now();
	const char *clock_path = NULL;
	unsigned int round, i;
	int option;

	while ((option = getopt(argc, argv, "c:d")) == 'c')
		clock_path = optarg;
	if (option == 'd') {
		print_default_driver();
		return 0;
	}
	argc -= optind;
	argv += optind;
	if (option != -1 || argc < 1 || argc > 2 || atoi(argv[0]) < 1)
		errx(2, "usage: bench [-c CLOCK-FILE] ROUNDS [NAME-PATTERN], or bench -d");
	rounds = atoi(argv[0]);
	if (argc == 2)
		wanted = argv[1];

	draw_inputs();
	enter_libtomcrypt();
	enter_shipped();
#ifndef ONLY_LIBTOMCRYPT
	enter_cryptopp();
	enter_openssl();
	enter_libgcrypt();
#endif

	output = allocate(MAX_BYTES + BENCH_TAG_SIZE);
	for (i = 0; i < ncells; i++)
		cells[i].ticks = allocate(rounds * sizeof(*cells[i].ticks));

	for (round = 0; round < rounds; round++) {
		for (i = 0; i < ncells; i++) {
			if (i % 64 == 0) {
				unsigned long long ticks = calibration_ticks();

				calibration = ticks < calibration ? ticks : calibration;
			}
			if (is_timed(&cells[i]))
				cells[i].ticks[round] = sample(&cells[i]);
		}
	}

	if (clock_path)
		write_clock(clock_path, (read_ticks() - first_tick) / (seconds_now() - start) *
					CALIBRATION_CYCLES / calibration);
	puts("implementation,mode,direction,bytes,best_cpb,median_cpb");
	for (i = 0; i < ncells; i++)
		if (is_timed(&cells[i]))
			print_cell(&cells[i], (double)CALIBRATION_CYCLES / calibration);
	return 0;
}
