// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: bench [-c CLOCK-FILE] ROUNDS [NAME-PART]
 *
 * Times every contestant at every size and writes CSV. Each round takes one
 * short sample of each, so that a busy moment or a change of clock speed hits
 * them all alike. The output of every sample is checked. CLOCK-FILE gets the
 * cycles in a second.
 */

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../contestant.h"
#include "../timer.h"

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof((a)[0]))

#define MAX_CELLS	4096
#define MAX_BYTES	(1 << 20)
#define SAMPLE_KEYS	32

/* One contestant at one size. */
struct cell {
	struct contestant who;
	size_t len;
	const uint8_t *input, *expected;
	size_t expected_len;
	unsigned int repeats;
	unsigned long long *ticks;
};

/* 1424 bytes is a full ESP packet; 128 and 144 are the worst cases for AVX2. */
static const size_t sizes[] = {
	16, 64, 128, 144, 256, 512, 1024, 1424, 4096, 16384, 65536, MAX_BYTES,
};

/* Our assembly is also timed at these, which fall short of its narrowest pass. */
static const size_t short_sizes[] = { 32, 47, 48, 80, 96, 112, 127 };

uint8_t bench_key[2 * BENCH_KEY_SIZE], bench_iv[16], bench_aad[BENCH_AAD_SIZE];

static struct cell cells[MAX_CELLS];
static unsigned int ncells, rounds;
static const char *wanted = "";
static uint8_t *plaintext, *output;

void require(bool condition, const char *what)
{
	if (!condition)
		errx(1, "%s failed", what);
}

static void *allocate(size_t size)
{
	void *memory;

	require(!posix_memalign(&memory, 64, size), "allocating memory");
	return memory;
}

static bool same_cipher(const char *a, const char *b)
{
	static const char * const shared[] = { "rc6", "aes128", "aes256", "chacha20" };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(shared); i++)
		if (strstr(a, shared[i]) && strstr(b, shared[i]))
			return true;
	return !strcmp(a, b);
}

/* The expected ciphertext comes from the first contestant with this cipher, mode and size. */
static const uint8_t *ciphertext_for(const struct cell *cell)
{
	const struct cell *earlier;
	uint8_t *ciphertext;

	for (earlier = cells; earlier < cell; earlier++)
		if (earlier->who.mode == cell->who.mode && earlier->len == cell->len &&
		    same_cipher(earlier->who.name, cell->who.name))
			return earlier->expected;

	ciphertext = allocate(cell->len + BENCH_TAG_SIZE);
	require(cell->who.run(cell->who.context, ciphertext, plaintext, cell->len),
		cell->who.name);
	return ciphertext;
}

static void add_cell(struct contestant who, size_t len)
{
	struct cell *cell = &cells[ncells];

	require(++ncells <= MAX_CELLS, "adding a contestant");
	*cell = (struct cell){ .who = who, .len = len, .input = plaintext, .expected = plaintext };
	cell->ticks = allocate(rounds * sizeof(*cell->ticks));
	if (who.mode == MODE_SETKEY) {
		cell->repeats = SAMPLE_KEYS;
		return;
	}

	cell->repeats = sample_repeats(len);
	cell->expected_len = len;
	if (who.decrypt) {
		cell->input = ciphertext_for(cell);
	} else {
		cell->expected = ciphertext_for(cell);
		cell->expected_len += has_tag(who.mode) ? BENCH_TAG_SIZE : 0;
	}
}

static bool is_our_assembly(const char *name)
{
	return !strncmp(name, "rc6-", strlen("rc6-")) && strcmp(name, "rc6-generic");
}

void enter(const char *name, enum mode mode, bool decrypt, run_fn *run, void *context)
{
	struct contestant who = { name, mode, decrypt, run, context };
	size_t i;

	if (mode == MODE_SETKEY) {
		add_cell(who, BENCH_KEY_SIZE);
		return;
	}
	/* The largest size is slow, and there only to show that our cost stays flat. */
	for (i = 0; i < ARRAY_SIZE(sizes); i++)
		if (sizes[i] < MAX_BYTES || is_our_assembly(name) ||
		    !strcmp(name, "libtomcrypt-rc6"))
			add_cell(who, sizes[i]);
	if (has_tag(mode))
		add_cell(who, BENCH_TUNNEL_BYTES);
	/* libtomcrypt is here to give the right answers. */
	if (!is_our_assembly(name) && strcmp(name, "libtomcrypt-rc6"))
		return;
	if (mode == MODE_CTR || mode == MODE_XTS)
		for (i = 0; i < ARRAY_SIZE(short_sizes); i++)
			add_cell(who, short_sizes[i]);
}

static bool is_timed(const struct cell *cell)
{
	return strstr(cell->who.name, wanted) &&
	       (cell->len < MAX_BYTES || is_our_assembly(cell->who.name));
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

static void fill(uint8_t *buffer, size_t len)
{
	while (len--)
		*buffer++ = random();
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
	struct moment start = this_moment();
	const char *clock_path = NULL;
	unsigned int round, i;
	int option;

	while ((option = getopt(argc, argv, "c:")) == 'c')
		clock_path = optarg;
	argc -= optind;
	argv += optind;
	if (option != -1 || argc < 1 || argc > 2 || atoi(argv[0]) < 1)
		errx(2, "usage: bench [-c CLOCK-FILE] ROUNDS [NAME-PART]");
	rounds = atoi(argv[0]);
	if (argc == 2)
		wanted = argv[1];

	plaintext = allocate(MAX_BYTES);
	output = allocate(MAX_BYTES + BENCH_TAG_SIZE);
	fill(plaintext, MAX_BYTES);
	fill(bench_key, sizeof(bench_key));
	fill(bench_iv, sizeof(bench_iv));
	fill(bench_aad, sizeof(bench_aad));

	enter_libtomcrypt();
	enter_cryptopp();
	enter_shipped();
	enter_openssl();
	enter_libgcrypt();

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
		write_clock(clock_path, CALIBRATION_CYCLES / (calibration * seconds_a_tick(start)));
	puts("implementation,mode,direction,bytes,best_cpb,median_cpb");
	for (i = 0; i < ncells; i++)
		if (is_timed(&cells[i]))
			print_cell(&cells[i], (double)CALIBRATION_CYCLES / calibration);
	return 0;
}
