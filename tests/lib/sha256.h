/* SPDX-License-Identifier: GPL-2.0 */
/* SHA-256 from FIPS 180-4, for a compiler that has no library but C's. */
#ifndef _RC6_TESTS_SHA256_H
#define _RC6_TESTS_SHA256_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The first 32 bits after the point of the @degree-th root of @number, by Newton's method. */
static inline uint32_t root_fraction(int number, int degree)
{
	double x = number;

	for (int i = 0; i < 60; i++)
		x = ((degree - 1) * x + number / (degree == 2 ? x : x * x)) / degree;
	return (uint64_t)(x * 0x1p32);
}

static inline uint32_t ror(uint32_t x, int count)
{
	return x >> count | x << (32 - count);
}

/* @w starts with the block's 16 words. */
static inline void sha256_block(uint32_t *state, uint32_t *w, const uint32_t *k)
{
	enum { A, B, C, D, E, F, G, H };
	uint32_t v[8];

	for (int t = 16; t < 64; t++)
		w[t] = w[t - 16] + (ror(w[t - 15], 7) ^ ror(w[t - 15], 18) ^ w[t - 15] >> 3) +
		       w[t - 7] + (ror(w[t - 2], 17) ^ ror(w[t - 2], 19) ^ w[t - 2] >> 10);
	memcpy(v, state, sizeof(v));
	for (int t = 0; t < 64; t++) {
		uint32_t t1 = v[H] + (ror(v[E], 6) ^ ror(v[E], 11) ^ ror(v[E], 25)) +
			      ((v[E] & v[F]) ^ (~v[E] & v[G])) + k[t] + w[t];
		uint32_t t2 = (ror(v[A], 2) ^ ror(v[A], 13) ^ ror(v[A], 22)) +
			      ((v[A] & v[B]) ^ (v[A] & v[C]) ^ (v[B] & v[C]));

		memmove(v + B, v + A, sizeof(v) - sizeof(*v));
		v[E] += t1;
		v[A] = t1 + t2;
	}
	for (int i = 0; i < 8; i++)
		state[i] += v[i];
}

static inline void sha256(const uint8_t *data, size_t len, uint8_t *digest)
{
	size_t padded = (len + 8) / 64 * 64 + 64;
	static uint32_t first_state[8], k[64];
	uint32_t state[8], w[64] = {};

	/* The constants come from the roots of the first primes. */
	for (int number = 2, count = 0; !k[63]; number++) {
		int divisor = 2;

		while (number % divisor)
			divisor++;
		if (divisor < number)
			continue;
		if (count < 8)
			first_state[count] = root_fraction(number, 2);
		k[count++] = root_fraction(number, 3);
	}

	memcpy(state, first_state, sizeof(state));
	for (size_t i = 0; i < padded; i++) {
		uint8_t byte = i < len ? data[i] : i == len ? 0x80 : 0;

		if (i >= padded - 8)
			byte = (uint64_t)len * 8 >> 8 * (padded - 1 - i);
		w[i % 64 / 4] = w[i % 64 / 4] << 8 | byte;
		if (i % 64 == 63)
			sha256_block(state, w, k);
	}
	for (int i = 0; i < 32; i++)
		digest[i] = state[i / 4] >> (24 - 8 * (i % 4));
}

#endif
