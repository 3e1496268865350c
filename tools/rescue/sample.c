// SPDX-License-Identifier: GPL-2.0
/* Read a sample of the volume, decrypt it, and say how each 512 bytes of it look. */

#include "sample.h"

/* 512 random bytes hold 511 pairs of equal bytes, give or take 23. Base64 text has 2,044. */
#define MIN_PAIRS_IN_PLAIN	768
/* Of 16 random bytes, at least this many differ in 999 blocks out of 1,000. */
#define MIN_VALUES_IN_NOISE	13

/* Counts how often each value occurs, and returns the number of pairs of equal bytes. */
static unsigned int count_pairs(const u8 *bytes, size_t len, unsigned int counts[256])
{
	unsigned int pairs = 0;

	memset(counts, 0, 256 * sizeof(*counts));
	while (len--)
		pairs += counts[*bytes++]++;
	return pairs;
}

/*
 * A first block is noise if it looks random by itself, and if its bytes recur in the rest of
 * the unit more nearly as often as random bytes would than as the rest's own bytes do.
 */
static bool starts_with_noise(const u8 *unit)
{
	const unsigned int rest = UNIT_SIZE - RC6_BLOCK_SIZE;
	unsigned int counts[256], matches = 0, values = 0, pairs, i;
	u8 bits = 0;

	pairs = count_pairs(unit + RC6_BLOCK_SIZE, rest, counts);
	for (i = 0; i < RC6_BLOCK_SIZE; i++) {
		matches += counts[unit[i]];
		values += !memchr(unit, unit[i], i);
		bits |= unit[i];
	}
	return bits & 0x80 && values >= MIN_VALUES_IN_NOISE &&
	       2 * matches < RC6_BLOCK_SIZE * rest / 256 + RC6_BLOCK_SIZE * 2 * pairs / rest;
}

static struct look look_at(const u8 *unit)
{
	unsigned int counts[256], pairs = count_pairs(unit, UNIT_SIZE, counts);

	if (pairs < MIN_PAIRS_IN_PLAIN)
		return (struct look){ NOISE, pairs };
	if (counts[0] == UNIT_SIZE)
		return (struct look){ ZEROS, pairs };
	return (struct look){ starts_with_noise(unit) ? NOISE_AT_START : PLAIN, pairs };
}

/* The first half of the pieces are the start of the volume. The others are spread to its end. */
static u64 position_of(size_t piece, u64 pieces_in_volume)
{
	const size_t half = PIECES / 2;

	if (piece < half || pieces_in_volume <= PIECES)
		return piece * PIECE_SIZE;
	return (half - 1 + (pieces_in_volume - half) * (piece - half + 1) / half) * PIECE_SIZE;
}

struct sample *read_sample(const struct volume *volume)
{
	const struct layout *layout = &volume->layout;
	u64 pieces_in_volume = DIV_ROUND_UP(layout->size, PIECE_SIZE);
	struct sample *sample = alloc_secret(sizeof(*sample));
	size_t piece, len, at;

	sample->pieces = min_t(u64, pieces_in_volume, PIECES);
	for (piece = 0; piece < sample->pieces; piece++) {
		u64 position = position_of(piece, pieces_in_volume);
		size_t wanted = min_t(u64, layout->size - position, PIECE_SIZE);
		u8 *stored = sample->stored + piece * PIECE_SIZE;
		/* An error here must not slow down the reading of all that comes before it. */
		struct source source = volume->data;

		sample->positions[piece] = position;
		len = read_source(&source, stored, wanted, layout->offset + position);
		sample->has_bad_sectors |= len < wanted;
		/*
		 * What does not look random on the disk was never encrypted. It must not count,
		 * since CBC turns a run of zeros into a regular pattern under any key.
		 */
		for (at = 0; at + UNIT_SIZE <= len; at += UNIT_SIZE)
			sample->is_ciphertext[(piece * PIECE_SIZE + at) / UNIT_SIZE] =
				look_at(stored + at).kind == NOISE;
	}
	return sample;
}

void decrypt_sample(struct sample *sample, const struct layout *layout,
		    const struct volume_key *key, struct look looks[UNITS])
{
	const struct cipher *cipher = start_cipher(layout, key);
	size_t piece, unit;

	memcpy(sample->plain, sample->stored, sizeof(sample->plain));
	for (piece = 0; piece < sample->pieces; piece++)
		decrypt_sectors(cipher, sample->plain + piece * PIECE_SIZE, PIECE_SIZE,
				sample->positions[piece]);
	for (unit = 0; unit < UNITS; unit++)
		looks[unit] = sample->is_ciphertext[unit] ? look_at(sample->plain + unit * UNIT_SIZE) :
			      (struct look){ NOISE };
}
