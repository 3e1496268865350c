// SPDX-License-Identifier: GPL-2.0
/* Names are the paper's. Bits above the w-th are noise until a rotation or a store drops them. */

#include <stdlib.h>

#include "model.h"

#define MAX_KEY_BYTES		255

/* The first 64 bits of e - 2 and of the golden ratio - 1. */
#define E_FRACTION		0xb7e151628aed2a6aULL
#define GOLDEN_FRACTION		0x9e3779b97f4a7c15ULL

static uint64_t nearest_odd(int w, uint64_t fraction)
{
	return fraction >> (64 - w) | 1;
}

static uint64_t rotate_left(int w, uint64_t x, uint64_t count)
{
	x &= UINT64_MAX >> (64 - w);
	count &= w - 1;
	return count ? x << count | x >> (w - count) : x;
}

static uint64_t rotate_right(int w, uint64_t x, uint64_t count)
{
	return rotate_left(w, x, -count);
}

static uint64_t f(int w, uint64_t x)
{
	int lg_w = __builtin_ctz(w);

	return rotate_left(w, x * (2 * x + 1), lg_w);
}

/* OR little-endian bytes into words. */
static void load(int w, uint64_t *words, const uint8_t *bytes, int count)
{
	for (int i = 0; i < count; i++)
		words[8 * i / w] |= (uint64_t)bytes[i] << 8 * i % w;
}

static void store(int w, uint8_t *bytes, const uint64_t *words)
{
	for (int i = 0; i < MODEL_BLOCK_SIZE(w); i++)
		bytes[i] = words[8 * i / w] >> 8 * i % w;
}

const char *model_init(struct model *model, int w, int r, const uint8_t *key, int b)
{
	uint64_t L[MAX_KEY_BYTES] = {}, A = 0, B = 0, *S;
	size_t c, t, i, j;

	if (w != 8 && w != 16 && w != 32 && w != 64)
		return "the word size must be 8, 16, 32 or 64 bits";
	if (r < 0)
		return "the number of rounds must not be negative";
	if (b < 0 || b > MAX_KEY_BYTES)
		return "the key must be 0 to 255 bytes long";
	S = calloc((size_t)r + 2, 2 * sizeof(*S));
	if (!S)
		return "there is no memory for that many rounds";

	load(w, L, key, b);
	c = b ? (8 * b + w - 1) / w : 1;
	t = 2 * (size_t)r + 4;

	S[0] = nearest_odd(w, E_FRACTION);
	for (i = 1; i < t; i++)
		S[i] = S[i - 1] + nearest_odd(w, GOLDEN_FRACTION);
	i = 0;
	j = 0;
	for (size_t v = 3 * (c > t ? c : t); v; v--) {
		A = rotate_left(w, S[i] + A + B, 3);
		B = rotate_left(w, L[j] + A + B, A + B);
		S[i] = A;
		L[j] = B;
		i = i + 1 < t ? i + 1 : 0;
		j = j + 1 < c ? j + 1 : 0;
	}
	*model = (struct model){ w, r, S };
	return NULL;
}

void model_free(struct model *model)
{
	free(model->s);
}

void model_encrypt(const struct model *model, uint8_t *dst, const uint8_t *src)
{
	const uint64_t *S = model->s;
	uint64_t x[4] = {}, A, B, C, D;
	size_t r = model->r;
	int w = model->w;

	load(w, x, src, MODEL_BLOCK_SIZE(w));
	A = x[0];
	B = x[1] + S[0];
	C = x[2];
	D = x[3] + S[1];
	for (size_t i = 1; i <= r; i++) {
		uint64_t t = f(w, B), u = f(w, D);
		uint64_t new_A = rotate_left(w, A ^ t, u) + S[2 * i];
		uint64_t new_C = rotate_left(w, C ^ u, t) + S[2 * i + 1];

		A = B;
		B = new_C;
		C = D;
		D = new_A;
	}
	store(w, dst, (uint64_t []){ A + S[2 * r + 2], B, C + S[2 * r + 3], D });
}

void model_decrypt(const struct model *model, uint8_t *dst, const uint8_t *src)
{
	const uint64_t *S = model->s;
	uint64_t x[4] = {}, A, B, C, D;
	size_t r = model->r;
	int w = model->w;

	load(w, x, src, MODEL_BLOCK_SIZE(w));
	A = x[0] - S[2 * r + 2];
	B = x[1];
	C = x[2] - S[2 * r + 3];
	D = x[3];
	for (size_t i = r; i >= 1; i--) {
		uint64_t t = f(w, A), u = f(w, C);
		uint64_t old_A = rotate_right(w, D - S[2 * i], u) ^ t;
		uint64_t old_C = rotate_right(w, B - S[2 * i + 1], t) ^ u;

		D = C;
		C = old_C;
		B = A;
		A = old_A;
	}
	store(w, dst, (uint64_t []){ A, B - S[0], C, D - S[1] });
}
