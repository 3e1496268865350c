// SPDX-License-Identifier: GPL-2.0
/*
 * Warn if the start of the output looks like noise. File systems begin with
 * plenty of zeros and text, and a wrong key or layout leaves neither.
 *
 * Some mistakes spoil only a part of each 4 KiB, so we look at two places in
 * it. A wrong IV in CBC spoils just the first block of a sector, and a wrong
 * sector size spares the first 512 bytes but never the start of the last.
 */

#include "rescue.h"

#define SAMPLE_SIZE	MIB
#define HIGH_BITS	0x8080808080808080
/* Zeros score 2 and text 1. Noise gets this far in fewer than one sample in 100,000. */
#define PLAIN_SCORE	2

static const unsigned int probes[] = { 0, MAX_SECTOR_SIZE - BASE_SECTOR_SIZE };

static unsigned int is_zero(u64 word)
{
	return (~word & (word - 1)) >> 63;
}

static unsigned int score(const u8 *block)
{
	u64 bits = get_unaligned_le64(block) | get_unaligned_le64(block + 8);

	return is_zero(bits) + is_zero(bits & HIGH_BITS);
}

/* Takes the parts of the output that could be read, in order. */
void watch_for_noise(const u8 *plain, size_t len, u64 position, u64 total)
{
	static unsigned int scores[COUNT_OF(probes)], samples[COUNT_OF(probes)];
	static u64 seen;
	size_t at, i;

	if (seen >= SAMPLE_SIZE)
		return;
	for (i = 0; i < COUNT_OF(probes); i++) {
		for (at = (probes[i] - position) % MAX_SECTOR_SIZE; at + RC6_BLOCK_SIZE <= len;
		     at += MAX_SECTOR_SIZE) {
			scores[i] += score(plain + at);
			samples[i]++;
		}
	}
	seen += len;
	if (seen < SAMPLE_SIZE && position + len < total)
		return;
	for (i = 0; i < COUNT_OF(probes); i++) {
		if (samples[i] >= PLAIN_SCORE && scores[i] < PLAIN_SCORE) {
			warnx("warning: the output looks like noise; %s may be wrong",
			      scores[!i] < PLAIN_SCORE ? "the key, cipher, offset or skip" :
			      i ? "the sector size" : "the cipher or skip");
			return;
		}
	}
}
