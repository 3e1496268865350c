// SPDX-License-Identifier: GPL-2.0
/* A vector's mode, run on the shipped code. */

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

	/* First pieces are portable, as when the kernel cannot get the vector unit at first. */
	rc6_gcm_start(&state, &key, v->iv.data, v->aad.len, v->plain.len);
	rc6_gcm_add_aad(&state, v->aad.data, aad_split, portable);
	rc6_gcm_add_aad(&state, v->aad.data + aad_split, v->aad.len - aad_split, t->impl);
	crypt(&state, t->dst, t->src, t->split, portable);
	crypt(&state, t->dst + t->split, t->src + t->split, v->plain.len - t->split, t->impl);
	rc6_gcm_finish(&state, tag, t->impl);
	return tag_matches(tag, &v->tag);
}
