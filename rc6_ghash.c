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

/* The portable multiplication spills parts of the key. */
DEFINE_STACK_WIPE(wipe_multiply_frames, 512)

/*
 * Carry-less multiplication from the ordinary kind. With only every fourth bit
 * set, at most eight ones meet in a column, so no carry reaches the next one.
 */
static u64 clmul32(u32 a, u32 b)
{
	u64 product = 0;
	int i, j;

#pragma GCC unroll 4
	for (i = 0; i < 4; i++) {
		u64 columns = 0;

#pragma GCC unroll 4
		for (j = 0; j < 4; j++)
			columns ^= (a & (EVERY_FOURTH_BIT << j)) *
				   (b & (EVERY_FOURTH_BIT << ((i - j) & 3)));
		product |= columns & (EVERY_FOURTH_BIT << i);
	}
	return product;
}

/* XOR the 128-bit product into @sum. */
static void clmul64_add(u64 *sum, u64 a, u64 b)
{
	u64 low = clmul32(a, b), high = clmul32(a >> 32, b >> 32);
	u64 middle = clmul32(a ^ (a >> 32), b ^ (b >> 32)) ^ low ^ high;

	sum[0] ^= low ^ (middle << 32);
	sum[1] ^= high ^ (middle >> 32);
}

static noinline void ghash_multiply(u64 *a, const u64 *b)
{
	u64 product[4] = {};
	int i;

	clmul64_add(&product[0], a[0], b[0]);
	clmul64_add(&product[2], a[1], b[1]);
	product[1] ^= product[2];
	product[2] = product[1] ^ product[3];
	product[1] ^= product[0];
	clmul64_add(&product[1], a[0] ^ a[1], b[0] ^ b[1]);

	/* Cancel the two low words by adding multiples of the modulus. */
	for (i = 0; i < 2; i++) {
		u64 word = product[i];

		product[i + 1] ^= (word << 63) ^ (word << 62) ^ (word << 57);
		product[i + 2] ^= word ^ (word >> 1) ^ (word >> 2) ^ (word >> 7);
	}
	a[0] = product[2];
	a[1] = product[3];
}

static noinline void ghash_make_powers(struct rc6_ghash_key *key, const u8 *h)
{
	u64 high = get_unaligned_be64(h), low = get_unaligned_be64(h + 8);
	u64 *first = key->powers[RC6_GHASH_POWERS - 1];
	u64 overflow = high >> 63;
	int i;

	first[0] = (low << 1) ^ overflow;
	first[1] = (high << 1) ^ (low >> 63) ^ (0xc200000000000000ULL & -overflow);

	for (i = RC6_GHASH_POWERS - 2; i >= 0; i--) {
		memcpy(key->powers[i], key->powers[i + 1], sizeof(key->powers[i]));
		ghash_multiply(key->powers[i], first);
	}
	for (i = 0; i < RC6_GHASH_POWERS; i++)
		key->folded[i] = key->powers[i][0] ^ key->powers[i][1];
}

void rc6_ghash_set_key(struct rc6_ghash_key *key, const u8 *h)
{
	ghash_make_powers(key, h);
	wipe_multiply_frames();
}

static void ghash_blocks(const struct rc6_ghash_key *key, u64 *hash, const u8 *src,
			 unsigned int nblocks, enum rc6_ghash_impl impl)
{
	if (impl != RC6_GHASH_GENERIC) {
		rc6_arch_ghash(impl, key, hash, src, nblocks);
		return;
	}
	for (; nblocks; nblocks--, src += RC6_BLOCK_SIZE) {
		hash[0] ^= get_unaligned_be64(src + 8);
		hash[1] ^= get_unaligned_be64(src);
		ghash_multiply(hash, key->powers[RC6_GHASH_POWERS - 1]);
	}
	wipe_multiply_frames();
}

void rc6_ghash_update(const struct rc6_ghash_key *key, u64 *hash, const u8 *src,
		      unsigned int len, enum rc6_ghash_impl impl)
{
	unsigned int tail = len % RC6_BLOCK_SIZE;

	if (len >= RC6_BLOCK_SIZE)
		ghash_blocks(key, hash, src, len / RC6_BLOCK_SIZE, impl);
	if (tail) {
		u8 padded[RC6_BLOCK_SIZE] = {};

		memcpy(padded, src + len - tail, tail);
		ghash_blocks(key, hash, padded, 1, impl);
	}
}
