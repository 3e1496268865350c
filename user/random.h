/* SPDX-License-Identifier: GPL-2.0 */
/* Seeded input that is the same on every machine: the SplitMix64 generator. */
#ifndef _RC6_RANDOM_H
#define _RC6_RANDOM_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
	uint64_t z = *state += 0x9e3779b97f4a7c15ULL;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
	return z ^ z >> 31;
}

static inline void random_fill(uint64_t *state, uint8_t *bytes, size_t len)
{
	uint64_t word = 0;

	for (size_t i = 0; i < len; i++) {
		word = i % 8 ? word >> 8 : random_next(state);
		bytes[i] = word;
	}
}

#endif /* _RC6_RANDOM_H */
