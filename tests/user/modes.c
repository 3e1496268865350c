// SPDX-License-Identifier: GPL-2.0
/*
 * A vector's mode, run on the shipped code. CCM, CMAC and GCM's odd IV lengths
 * are not shipped, so they are put together here from the parts that are.
 */

#include "modes.h"
#include "rc6_modes.h"

static bool run_split(rc6_mode_fn *mode, const struct vector *v, unsigned int key_len,
		      const u8 *first_iv, const struct trial *t)
{
	u8 iv[RC6_BLOCK_SIZE];
	struct rc6_ctx key;

	if (rc6_expand_key(&key, v->key.data, key_len))
		return false;
	if (first_iv)
		memcpy(iv, first_iv, sizeof(iv));
	if (t->split)
		mode(&key, t->dst, t->src, t->split, iv, t->impl.cipher);
	mode(&key, t->dst + t->split, t->src + t->split, v->plain.len - t->split, iv,
	     t->impl.cipher);
	return true;
}

bool run_ecb(const struct vector *v, const struct trial *t)
{
	return run_split(t->decrypt ? rc6_decrypt_ecb : rc6_encrypt_ecb, v, v->key.len, NULL, t);
}

bool run_cbc(const struct vector *v, const struct trial *t)
{
	return run_split(t->decrypt ? rc6_decrypt_cbc : rc6_encrypt_cbc, v, v->key.len,
			 v->iv.data, t);
}

bool run_ctr(const struct vector *v, const struct trial *t)
{
	return run_split(rc6_crypt_ctr, v, v->key.len, v->iv.data, t);
}

bool run_xts(const struct vector *v, const struct trial *t)
{
	unsigned int half = v->key.len / 2;
	struct rc6_ctx tweak_key;
	u8 tweak[RC6_BLOCK_SIZE];

	if (rc6_expand_key(&tweak_key, v->key.data + half, half))
		return false;
	rc6_encrypt_block(&tweak_key, tweak, v->iv.data);
	return run_split(t->decrypt ? rc6_decrypt_xts : rc6_encrypt_xts, v, half, tweak, t);
}

static bool tag_matches(const u8 *tag, const struct bytes *expected)
{
	return expected->len && expected->len <= RC6_BLOCK_SIZE &&
	       !memcmp(tag, expected->data, expected->len);
}

/* GHASH of two strings and their lengths, XORed into @dst. */
static void ghash(const struct rc6_ghash_key *key, u8 *dst, const struct bytes *a,
		  const struct bytes *b, enum rc6_ghash_impl impl)
{
	u64 hash[2] = {}, bit_lengths[2] = { 8 * b->len, 8 * a->len };

	rc6_ghash_update(key, hash, a->data, a->len, NULL, impl);
	rc6_ghash_update(key, hash, b->data, b->len, bit_lengths, impl);
	rc6_ghash_xor_digest(dst, dst, hash);
}

static bool run_gcm_hashed_iv(const struct rc6_gcm_key *key, const struct vector *v,
			      const struct trial *t)
{
	u8 counter[RC6_BLOCK_SIZE] = {}, tag[RC6_BLOCK_SIZE] = {};
	static const struct bytes nothing;

	ghash(&key->ghash, counter, &nothing, &v->iv, t->impl.ghash);
	rc6_crypt_ctr(&key->cipher, tag, tag, sizeof(tag), counter, t->impl.cipher);
	rc6_crypt_ctr(&key->cipher, t->dst, t->src, v->plain.len, counter, t->impl.cipher);
	ghash(&key->ghash, tag, &v->aad, &v->cipher, t->impl.ghash);
	return tag_matches(tag, &v->tag);
}

bool run_gcm(const struct vector *v, const struct trial *t)
{
	typeof(rc6_gcm_encrypt) *crypt = t->decrypt ? rc6_gcm_decrypt : rc6_gcm_encrypt;
	unsigned int aad_split = t->split < v->aad.len ? t->split : 0;
	struct rc6_gcm_impl portable = rc6_gcm_impl_for(RC6_GENERIC);
	struct rc6_gcm_state state;
	u8 tag[RC6_GCM_TAG_SIZE];
	struct rc6_gcm_key key;

	if (rc6_gcm_set_key(&key, v->key.data, v->key.len))
		return false;
	if (v->iv.len != RC6_GCM_IV_SIZE)
		return run_gcm_hashed_iv(&key, v, t);

	/* First pieces are portable, as when the kernel cannot get the vector unit at first. */
	rc6_gcm_start(&state, &key, v->iv.data, v->aad.len, v->plain.len);
	rc6_gcm_add_aad(&state, v->aad.data, aad_split, portable);
	rc6_gcm_add_aad(&state, v->aad.data + aad_split, v->aad.len - aad_split, t->impl);
	crypt(&state, t->dst, t->src, t->split, portable);
	crypt(&state, t->dst + t->split, t->src + t->split, v->plain.len - t->split, t->impl);
	rc6_gcm_finish(&state, tag, t->impl);
	return tag_matches(tag, &v->tag);
}

/* CBC-MAC of @len bytes, which start @at bytes into a block and are padded with zeros. */
static void cbc_mac(const struct rc6_ctx *key, u8 *mac, unsigned int at, const u8 *data,
		    unsigned int len)
{
	for (; len; len--) {
		mac[at++] ^= *data++;
		if (at == RC6_BLOCK_SIZE || len == 1) {
			rc6_encrypt_block(key, mac, mac);
			at = 0;
		}
	}
}

/* NIST SP 800-38C, for under 65280 bytes of text and of associated data. */
bool run_ccm(const struct vector *v, const struct trial *t)
{
	u8 counter[RC6_BLOCK_SIZE] = {}, mac[RC6_BLOCK_SIZE];
	struct rc6_ctx key;

	if (v->iv.len < 7 || v->iv.len > 13 || rc6_expand_key(&key, v->key.data, v->key.len))
		return false;
	counter[0] = 14 - v->iv.len;
	memcpy(counter + 1, v->iv.data, v->iv.len);

	memcpy(mac, counter, sizeof(mac));
	mac[0] |= (v->aad.len ? 0x40 : 0) | (v->tag.len - 2) / 2 << 3;
	mac[14] = v->plain.len >> 8;
	mac[15] = v->plain.len;
	rc6_encrypt_block(&key, mac, mac);
	mac[0] ^= v->aad.len >> 8;
	mac[1] ^= v->aad.len;
	cbc_mac(&key, mac, 2, v->aad.data, v->aad.len);
	cbc_mac(&key, mac, 0, v->plain.data, v->plain.len);

	rc6_crypt_ctr(&key, mac, mac, sizeof(mac), counter, t->impl.cipher);
	rc6_crypt_ctr(&key, t->dst, t->src, v->plain.len, counter, t->impl.cipher);
	return tag_matches(mac, &v->tag);
}

static void cmac_double(u8 *block)
{
	u64 high = get_unaligned_be64(block), low = get_unaligned_be64(block + 8);

	put_unaligned_be64(high << 1 | low >> 63, block);
	put_unaligned_be64(low << 1 ^ (high >> 63) * 0x87, block + 8);
}

/* NIST SP 800-38B. */
bool run_cmac(const struct vector *v, const struct trial *t)
{
	unsigned int head = v->plain.len ? round_down(v->plain.len - 1, RC6_BLOCK_SIZE) : 0;
	u8 mac[RC6_BLOCK_SIZE] = {}, last[RC6_BLOCK_SIZE] = {};
	unsigned int tail = v->plain.len - head;
	struct rc6_ctx key;

	if (rc6_expand_key(&key, v->key.data, v->key.len))
		return false;
	rc6_encrypt_block(&key, last, last);
	cmac_double(last);
	if (tail < RC6_BLOCK_SIZE) {
		cmac_double(last);
		last[tail] ^= 0x80;
	}
	for (unsigned int i = 0; i < tail; i++)
		last[i] ^= v->plain.data[head + i];

	cbc_mac(&key, mac, 0, v->plain.data, head);
	cbc_mac(&key, mac, 0, last, sizeof(last));
	memmove(t->dst, t->src, v->plain.len);
	return tag_matches(mac, &v->cipher);
}
