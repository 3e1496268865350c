/* SPDX-License-Identifier: GPL-2.0 */
/* A sample of the volume, by which to judge the output before any of it is written. */
#ifndef _RC6_RESCUE_SAMPLE_H
#define _RC6_RESCUE_SAMPLE_H

#include "rescue.h"

/* A piece is whole sectors of any size, and a unit is the smallest sector. */
#define PIECE_SIZE	MAX_SECTOR_SIZE
#define PIECES		256
#define UNIT_SIZE	BASE_SECTOR_SIZE
#define UNITS		(PIECES * PIECE_SIZE / UNIT_SIZE)

struct sample {
	u8 stored[PIECES * PIECE_SIZE], plain[PIECES * PIECE_SIZE];
	/* Where each piece lies in the output. A small volume leaves the last pieces unused. */
	u64 positions[PIECES];
	size_t pieces;
	bool is_ciphertext[UNITS], has_bad_sectors;
};

/* How a unit looks. A later kind is better evidence that it was decrypted correctly. */
struct look {
	enum { NOISE, NOISE_AT_START, PLAIN, ZEROS } kind;
	/* The number of pairs of equal bytes, which is higher the less random the unit is. */
	unsigned int pairs;
};

/* sample.c */
struct sample *read_sample(const struct volume *volume);
/* Fills in @sample->plain and @looks. */
void decrypt_sample(struct sample *sample, const struct layout *layout,
		    const struct volume_key *key, struct look looks[UNITS]);

/* contents.c: the size in bytes that the volume's contents claim, or 0 if they are unknown. */
u64 size_of_contents(const struct sample *sample);

#endif /* _RC6_RESCUE_SAMPLE_H */
