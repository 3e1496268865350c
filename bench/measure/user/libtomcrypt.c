// SPDX-License-Identifier: GPL-2.0
/* libtomcrypt's RC6, which also gives the answers that the others must match, and its SHA-256. */

#include <tomcrypt.h>

#include "rc6_modes.h"
#include "roster.h"

#define NAME "libtomcrypt-rc6"

static symmetric_ECB ecb;
static symmetric_CBC cbc;
static symmetric_CTR ctr;
static symmetric_xts xts;
static gcm_state gcm;
static hash_state hmac_start;

/* A job's context points to one of these. */
static bool directions[] = { false, true };

static bool run_ecb(void *decrypt, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !(*(bool *)decrypt ? ecb_decrypt : ecb_encrypt)(src, dst, len, &ecb);
}

static bool run_cbc(void *decrypt, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !cbc_setiv(bench_iv, sizeof(bench_iv), &cbc) &&
	       !(*(bool *)decrypt ? cbc_decrypt : cbc_encrypt)(src, dst, len, &cbc);
}

static bool run_ctr(void *decrypt, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !ctr_setiv(bench_iv, sizeof(bench_iv), &ctr) && !ctr_encrypt(src, dst, len, &ctr);
}

static bool run_xts(void *decrypt, uint8_t *dst, const uint8_t *src, size_t len)
{
	uint8_t tweak[sizeof(bench_iv)];

	memcpy(tweak, bench_iv, sizeof(tweak));
	return !(*(bool *)decrypt ? xts_decrypt : xts_encrypt)(src, len, dst, tweak, &xts);
}

static bool run_gcm(void *decrypt, uint8_t *dst, const uint8_t *src, size_t len)
{
	unsigned long tag_len = BENCH_TAG_SIZE;
	uint8_t tag[BENCH_TAG_SIZE];

	if (gcm_reset(&gcm) || gcm_add_iv(&gcm, bench_iv, BENCH_NONCE_SIZE) ||
	    gcm_add_aad(&gcm, bench_aad, BENCH_AAD_SIZE))
		return false;
	if (!*(bool *)decrypt)
		return !gcm_process(&gcm, (uint8_t *)src, len, dst, GCM_ENCRYPT) &&
		       !gcm_done(&gcm, dst + len, &tag_len);
	return !gcm_process(&gcm, dst, len, (uint8_t *)src, GCM_DECRYPT) &&
	       !gcm_done(&gcm, tag, &tag_len) && !memcmp(tag, src + len, sizeof(tag));
}

/* GCM's rival on a small CPU. As in the kernel, HMAC's two key blocks are hashed beforehand. */
static bool run_ctr_hmac(void *key, uint8_t *dst, const uint8_t *src, size_t len)
{
	hash_state inner = hmac_start, outer = hmac_start;
	uint8_t digest[32], iv[sizeof(bench_iv)];

	rc6_crypt_ctr(key, dst, src, len, memcpy(iv, bench_iv, sizeof(iv)), RC6_GENERIC);
	if (sha256_process(&inner, bench_aad, BENCH_AAD_SIZE) || sha256_process(&inner, dst, len) ||
	    sha256_done(&inner, digest) || sha256_process(&outer, digest, sizeof(digest)) ||
	    sha256_done(&outer, digest))
		return false;
	memcpy(dst + len, digest, BENCH_TAG_SIZE);
	return true;
}

void enter_libtomcrypt(void)
{
	static run_fn * const runs[] = { run_ecb, run_cbc, run_ctr, run_xts, run_gcm };
	static struct rc6_ctx our_key;
	int rc6 = register_cipher(&rc6_desc), decrypt;
	enum mode mode;

	require(!ecb_start(rc6, bench_key, BENCH_KEY_SIZE, 0, &ecb) &&
		!cbc_start(rc6, bench_iv, bench_key, BENCH_KEY_SIZE, 0, &cbc) &&
		!ctr_start(rc6, bench_iv, bench_key, BENCH_KEY_SIZE, 0,
			   CTR_COUNTER_BIG_ENDIAN, &ctr) &&
		!xts_start(rc6, bench_key, bench_key + BENCH_KEY_SIZE, BENCH_KEY_SIZE, 0, &xts) &&
		!gcm_init(&gcm, rc6, bench_key, BENCH_KEY_SIZE), "setting up libtomcrypt");

	for (mode = MODE_ECB; mode <= MODE_GCM; mode++)
		for (decrypt = 0; decrypt < 2; decrypt++)
			enter(NAME, mode, decrypt, runs[mode], &directions[decrypt]);

	require(!rc6_expand_key(&our_key, bench_key, BENCH_KEY_SIZE) && !sha256_init(&hmac_start) &&
		!sha256_process(&hmac_start, bench_key, sizeof(bench_key)), "setting up HMAC");
	enter("rc6-generic", MODE_CTR_HMAC, false, run_ctr_hmac, &our_key);
}
