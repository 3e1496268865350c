// SPDX-License-Identifier: GPL-2.0
/* GCM (NIST SP 800-38D) from our CTR and GHASH. */

#include "rc6_bytes.h"
#include "rc6_gcm.h"
#include "rc6_modes.h"

/*
 * Block 1 of the keystream masks the tag, and the text starts at block 2. A
 * length has 32 bits, so the count of blocks never wraps.
 */
#define GCM_TAG_COUNTER		1
#define GCM_FIRST_COUNTER	2

/* A text up to this long is encrypted in the same pass as the tag's mask. */
#define GCM_SHORT_TEXT		(15 * RC6_BLOCK_SIZE)
/*
 * The AVX2 code copies an input shorter than this to a padded buffer and back.
 * Giving it spare counter blocks, up to this size, costs less than those copies.
 */
#define GCM_PADDED_SIZE		(8 * RC6_BLOCK_SIZE)

int rc6_gcm_set_key(struct rc6_gcm_key *key, const u8 *raw, unsigned int len)
{
	u8 h[RC6_BLOCK_SIZE] = {};
	int err;

	err = rc6_expand_key(&key->cipher, raw, len);
	if (err)
		return err;

	rc6_encrypt_block(&key->cipher, h, h);
	rc6_ghash_set_key(&key->ghash, h);
	memzero_explicit(h, sizeof(h));
	return 0;
}

void rc6_gcm_start(struct rc6_gcm_state *state, const struct rc6_gcm_key *key,
		   const u8 *iv)
{
	state->key = key;
	state->hash[0] = 0;
	state->hash[1] = 0;
	state->have_tag_mask = false;
	state->aad_len = 0;
	state->text_len = 0;
	memcpy(state->counter, iv, RC6_GCM_IV_SIZE);
	put_unaligned_be32(GCM_FIRST_COUNTER, state->counter + RC6_GCM_IV_SIZE);
}

void rc6_gcm_add_aad(struct rc6_gcm_state *state, const u8 *aad, unsigned int len,
		     struct rc6_gcm_impl impl)
{
	rc6_ghash_update(&state->key->ghash, state->hash, aad, len, impl.ghash);
	state->aad_len += len;
}

static void gcm_counter_block(u8 *block, const struct rc6_gcm_state *state, u32 count)
{
	memcpy(block, state->counter, RC6_GCM_IV_SIZE);
	put_unaligned_be32(count, block + RC6_GCM_IV_SIZE);
}

/*
 * A block encrypted alone costs as much as ten in a batch. So the tag's mask is
 * made along with a short text, or with the partial block of a long one.
 */
static void gcm_ctr_with_mask(struct rc6_gcm_state *state, u8 *dst, const u8 *src,
			      unsigned int len, enum rc6_backend backend)
{
	u32 count = get_unaligned_be32(state->counter + RC6_GCM_IV_SIZE);
	unsigned int nblocks = 1 + DIV_ROUND_UP(len, RC6_BLOCK_SIZE);
	unsigned int size = nblocks * RC6_BLOCK_SIZE, i;
	u8 blocks[RC6_BLOCK_SIZE + GCM_SHORT_TEXT];

	put_unaligned_be32(count + nblocks - 1, state->counter + RC6_GCM_IV_SIZE);
	if (rc6_arch_takes(backend, size) && size < GCM_PADDED_SIZE)
		size = GCM_PADDED_SIZE;

	gcm_counter_block(blocks, state, GCM_TAG_COUNTER);
	for (i = RC6_BLOCK_SIZE; i < size; i += RC6_BLOCK_SIZE)
		gcm_counter_block(blocks + i, state, count++);
	rc6_encrypt_ecb(&state->key->cipher, blocks, blocks, size, NULL, backend);

	memcpy(state->tag_mask, blocks, RC6_BLOCK_SIZE);
	state->have_tag_mask = true;
	xor_bytes(dst, src, blocks + RC6_BLOCK_SIZE, len);
	wipe_blocks(blocks, size);
}

static void gcm_ctr(struct rc6_gcm_state *state, u8 *dst, const u8 *src,
		    unsigned int len, enum rc6_backend backend)
{
	unsigned int bulk = len > GCM_SHORT_TEXT ? round_down(len, RC6_BLOCK_SIZE) : 0;

	if (bulk)
		rc6_crypt_ctr(&state->key->cipher, dst, src, bulk, state->counter, backend);
	if (len > bulk)
		gcm_ctr_with_mask(state, dst + bulk, src + bulk, len - bulk, backend);
	state->text_len += len;
}

void rc6_gcm_encrypt(struct rc6_gcm_state *state, u8 *dst, const u8 *src,
		     unsigned int len, struct rc6_gcm_impl impl)
{
	gcm_ctr(state, dst, src, len, impl.cipher);
	rc6_ghash_update(&state->key->ghash, state->hash, dst, len, impl.ghash);
}

void rc6_gcm_decrypt(struct rc6_gcm_state *state, u8 *dst, const u8 *src,
		     unsigned int len, struct rc6_gcm_impl impl)
{
	rc6_ghash_update(&state->key->ghash, state->hash, src, len, impl.ghash);
	gcm_ctr(state, dst, src, len, impl.cipher);
}

void rc6_gcm_finish(struct rc6_gcm_state *state, u8 *tag, struct rc6_gcm_impl impl)
{
	u8 bit_lengths[RC6_BLOCK_SIZE];

	put_unaligned_be64((u64)state->aad_len * 8, bit_lengths);
	put_unaligned_be64((u64)state->text_len * 8, bit_lengths + 8);
	rc6_ghash_update(&state->key->ghash, state->hash, bit_lengths,
			 sizeof(bit_lengths), impl.ghash);

	if (state->have_tag_mask) {
		memcpy(tag, state->tag_mask, RC6_GCM_TAG_SIZE);
	} else {
		gcm_counter_block(tag, state, GCM_TAG_COUNTER);
		rc6_encrypt_block(&state->key->cipher, tag, tag);
	}
	rc6_ghash_xor_digest(tag, state->hash);

	memzero_explicit(state->hash, sizeof(state->hash));
	memzero_explicit(state->counter, sizeof(state->counter));
	memzero_explicit(state->tag_mask, sizeof(state->tag_mask));
}
