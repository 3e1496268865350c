// SPDX-License-Identifier: GPL-2.0
/*
 * GHASH without tables: the kernel's portable one indexes them by secrets.
 *
 * GHASH numbers its bits backwards. As in appendix A of RFC 8452, we read each
 * block as a big-endian integer instead, multiply the key by x once, and take
 * products as a * b / x^128 modulo x^128 + x^127 + x^126 + x^121 + 1.
 */

#include "rc6_bytes.h"
#include "rc6_ghash.h"

#define EVERY_FOURTH_BIT	0x1111111111111111ULL

/* The portable code keeps the hash on the stack, and spills parts of the key there. */
DEFINE_STACK_WIPE(wipe_multiply_frames, sizeof(long) == 8 ? 768 : 992)

/*
 * XOR the ordinary product of @a and @b into the two words of @sum. Only the lowest bit of
 * each column matters, as clmul_sum() explains, so partial products need no carries.
 */
static __always_inline void multiply_and_xor(u64 *sum, u64 a, u64 b)
{
#ifdef __SIZEOF_INT128__
	__uint128_t product = (__uint128_t)a * b;

	sum[0] ^= product;
	sum[1] ^= product >> 64;
	/* Otherwise the compiler puts the XORs off, and has to spill the products. */
	OPTIMIZER_HIDE_VAR(sum[0]);
	OPTIMIZER_HIDE_VAR(sum[1]);
#else
	u64 middle = ((a >> 32) * (b & U32_MAX)) ^ ((a & U32_MAX) * (b >> 32));

	sum[0] ^= ((a & U32_MAX) * (b & U32_MAX)) ^ (middle << 32);
	sum[1] ^= ((a >> 32) * (b >> 32)) ^ (middle >> 32);
#endif
}

/*
 * Set the two words of @sum to the sum of the carry-less products of each a[k]
 * and b[k][word], using only ordinary multiplication.
 *
 * If two factors have only every fourth bit set, each column of their product
 * has four bits to count its ones in, and the lowest of those is the carry-less
 * result. Sixteen ones would not fit, so the low four bits of b are left out and
 * applied with masks and shifts instead.
 */
static noinline void clmul_sum(u64 *sum, const u64 *a, const u64 (*b)[2], int word,
			       unsigned int count)
{
	u64 columns[4][2] = {}, by_low_bit[4] = {}, low = 0, high = 0;
	unsigned int k;
	int i, j;

	for (k = 0; k < count; k++) {
		u64 factor = b[k][word];

#pragma GCC unroll 4
		for (i = 0; i < 4; i++) {
#pragma GCC unroll 4
			for (j = 0; j < 4; j++)
				multiply_and_xor(columns[(i + j) % 4],
						 a[k] & (EVERY_FOURTH_BIT << i),
						 factor & (EVERY_FOURTH_BIT << (4 + j)));
			by_low_bit[i] ^= a[k] & -(factor >> i & 1);
		}
	}
#pragma GCC unroll 4
	for (i = 0; i < 4; i++) {
		low ^= (columns[i][0] & (EVERY_FOURTH_BIT << i)) ^ (by_low_bit[i] << i);
		high ^= (columns[i][1] & (EVERY_FOURTH_BIT << i)) ^
			(by_low_bit[i] >> 1 >> (63 - i));
	}
	sum[0] = low;
	sum[1] = high;
}

/* Absorb up to RC6_GHASH_POWERS blocks, with three products each and one reduction. */
static noinline void ghash_run(const struct rc6_ghash_key *key, u64 *hash, const u8 *src,
			       unsigned int nblocks)
{
	u64 low[RC6_GHASH_POWERS], high[RC6_GHASH_POWERS], folded[RC6_GHASH_POWERS];
	unsigned int first = RC6_GHASH_POWERS - nblocks, i;
	u64 product[4], middle[2];

	for (i = 0; i < nblocks; i++, src += RC6_BLOCK_SIZE) {
		low[i] = get_unaligned_be64(src + 8) ^ (i ? 0 : hash[0]);
		high[i] = get_unaligned_be64(src) ^ (i ? 0 : hash[1]);
		folded[i] = low[i] ^ high[i];
	}
	clmul_sum(&product[0], low, &key->powers[first], 0, nblocks);
	clmul_sum(&product[2], high, &key->powers[first], 1, nblocks);
	clmul_sum(middle, folded, &key->folded[first], 0, nblocks);
	middle[0] ^= product[0] ^ product[2];
	middle[1] ^= product[1] ^ product[3];
	product[1] ^= middle[0];
	product[2] ^= middle[1];

	/* Cancel the two low words by adding multiples of the modulus. */
	for (i = 0; i < 2; i++) {
		u64 word = product[i];

		product[i + 1] ^= (word << 63) ^ (word << 62) ^ (word << 57);
		product[i + 2] ^= word ^ (word >> 1) ^ (word >> 2) ^ (word >> 7);
	}
	hash[0] = product[2];
	hash[1] = product[3];
}

static noinline void ghash_make_powers(struct rc6_ghash_key *key, const u8 *h)
{
	static const u8 zeros[RC6_BLOCK_SIZE];
	u64 high = get_unaligned_be64(h), low = get_unaligned_be64(h + 8);
	u64 overflow = high >> 63, power[2];
	int i;

	power[0] = (low << 1) ^ overflow;
	power[1] = (high << 1) ^ (low >> 63) ^ (0xc200000000000000ULL & -overflow);

	for (i = RC6_GHASH_POWERS - 1; i >= 0; i--) {
		memcpy(key->powers[i], power, sizeof(power));
		key->folded[i][0] = power[0] ^ power[1];
		key->folded[i][1] = power[0] ^ power[1];
		/* Hashing one block of zeros multiplies by H, and needs no other power. */
		if (i)
			ghash_run(key, power, zeros, 1);
	}
}

void rc6_ghash_set_key(struct rc6_ghash_key *key, const u8 *h)
{
	ghash_make_powers(key, h);
	wipe_multiply_frames();
}

static __always_inline void ghash_run_with(enum rc6_ghash_impl impl,
					   const struct rc6_ghash_key *key, u64 *hash,
					   const u8 *src, unsigned int nblocks)
{
	if (impl == RC6_GHASH_GENERIC)
		ghash_run(key, hash, src, nblocks);
	else
		rc6_arch_ghash(impl, key, hash, src, nblocks * RC6_BLOCK_SIZE, NULL);
}

void rc6_ghash_update_in_runs(const struct rc6_ghash_key *key, u64 *hash, const u8 *src,
			      unsigned int len, const u64 *lengths, enum rc6_ghash_impl impl)
{
	u8 last[2][RC6_BLOCK_SIZE] = {};
	unsigned int n;

	for (; len >= RC6_BLOCK_SIZE; len -= n * RC6_BLOCK_SIZE, src += n * RC6_BLOCK_SIZE) {
		n = min_t(unsigned int, len / RC6_BLOCK_SIZE, RC6_GHASH_POWERS);
		ghash_run_with(impl, key, hash, src, n);
	}

	n = 0;
	if (len)
		memcpy(last[n++], src, len);
	if (lengths) {
		put_unaligned_be64(lengths[1], last[n]);
		put_unaligned_be64(lengths[0], last[n++] + 8);
	}
	if (n)
		ghash_run_with(impl, key, hash, (const u8 *)last, n);
	if (impl == RC6_GHASH_GENERIC)
		wipe_multiply_frames();
}
