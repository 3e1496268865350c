/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RC6_STUDY_H
#define _RC6_STUDY_H

#include <math.h>
#include <stdio.h>
#include <tomcrypt.h>

#include "rc6_modes.h"
#include "model.h"
#include "random.h"

#define COUNT(array)	((int)(sizeof(array) / sizeof(*(array))))
#define BLOCK_BITS	(8 * RC6_BLOCK_SIZE)

void study_avalanche(void);
void study_runs(void);
void study_speed(void);
void study_interleave(void);
void study_davies_meyer(void);
void study_fpga(void);

/* main.c */

/* Each experiment starts from the same seed. */
extern u64 seed;

void require(bool condition, const char *what);
/* Starts a Markdown table; @header is its first line. */
void table(const char *header);
/* Adds a line to the CSV file. @paper is NAN if the paper has no such figure. */
void record(double measured, double paper, const char *variant, ...);
/* A file of data for the plot; /dev/null if none was asked for. */
FILE *open_data(const char *name, ...);

/* statistics.c */

/* A 128-bit block cipher under test, for one key at a time. */
struct cipher {
	const char *name;
	enum { SHIPPED, AES, MODEL } kind;
	int rounds;
	struct rc6_ctx rc6;
	symmetric_key aes;
	struct model model;
};

extern struct cipher shipped_rc6, aes, two_round_rc6;

void cipher_set_key(struct cipher *cipher, const u8 *key, int len);
void cipher_encrypt(struct cipher *cipher, u8 *dst, const u8 *src);

/* A test rejects a cipher if its p-value is below this. */
#define SIGNIFICANCE	0.001

double chi_square_p(double statistic, int degrees);
/* Prints a p-value as a table cell. */
void print_p(double p);

/* timing.c */

/* The callback may use the middle three fields as it likes. */
struct task {
	void (*run)(const struct task *task);
	void *key;
	unsigned int len;
	enum rc6_backend backend;
	double cycles;
};

#define MAX_TEXT	(40 * 1024)

/* What tasks read and write. */
extern u8 input[MAX_TEXT], output[MAX_TEXT];

/* Sets each task's cycles to its best of many runs, taken in turn with the others'. */
void time_tasks(struct task *tasks, int count);
/* The core's clock during the last time_tasks(). */
extern double core_hz;
double seconds_now(void);

#endif /* _RC6_STUDY_H */
