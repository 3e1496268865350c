/* SPDX-License-Identifier: GPL-2.0 */
/* RC6 in the kernel's modes, by libtomcrypt and none of our code. */
#ifndef _RC6_TESTS_ORACLE_H
#define _RC6_TESTS_ORACLE_H

#include <tomcrypt.h>

#include "vector.h"

#define BLOCK_SIZE	16
#define SHA256_SIZE	32
#define GCM_IV_SIZE	12
#define SALT_SIZE	4
#define RC6		register_cipher(&rc6_desc)
#define SHA256		register_hash(&sha256_desc)

static inline void check(int status)
{
	if (status != CRYPT_OK)
		errx(1, "libtomcrypt: %s", error_to_string(status));
}

static inline void decrypt_cbc(const struct bytes *key, const uint8_t *iv, uint8_t *text,
			       size_t len)
{
	symmetric_CBC cbc;

	check(cbc_start(RC6, iv, key->data, key->len, 0, &cbc));
	check(cbc_decrypt(text, text, len, &cbc));
}

/* The IV is encrypted first, with the hash of the key. */
static inline void decrypt_essiv(const struct bytes *key, const uint8_t *iv, uint8_t *text,
				 size_t len)
{
	uint8_t salt[SHA256_SIZE], encrypted_iv[BLOCK_SIZE];
	unsigned long salt_len = sizeof(salt);
	symmetric_key schedule;

	check(hash_memory(SHA256, key->data, key->len, salt, &salt_len));
	check(rc6_setup(salt, salt_len, 0, &schedule));
	check(rc6_ecb_encrypt(iv, encrypted_iv, &schedule));
	decrypt_cbc(key, encrypted_iv, text, len);
}

/* CBC-CS3: the last two blocks are swapped, and what is then last is cut short. */
static inline void decrypt_cts(const struct bytes *key, const uint8_t *iv, uint8_t *text,
			       size_t len)
{
	size_t whole = (len - 1) / BLOCK_SIZE * BLOCK_SIZE;
	uint8_t cbc[MAX_BYTES + BLOCK_SIZE];
	symmetric_key schedule;

	memcpy(cbc, text, len);
	if (whole) {
		uint8_t *last = cbc + whole, *previous = last - BLOCK_SIZE;

		/* The last block was padded with zeros, so it holds the cut bytes. */
		memcpy(last, previous, BLOCK_SIZE);
		check(rc6_setup(key->data, key->len, 0, &schedule));
		check(rc6_ecb_decrypt(last, previous, &schedule));
		memcpy(previous, text + whole, len - whole);
	}
	decrypt_cbc(key, iv, cbc, whole + BLOCK_SIZE);
	memcpy(text, cbc, len);
}

static inline void oracle_decrypt(const char *mode, const struct bytes *key, const uint8_t *iv,
				  uint8_t *text, size_t len)
{
	if (!strcmp(mode, "ecb")) {
		symmetric_ECB ecb;

		check(ecb_start(RC6, key->data, key->len, 0, &ecb));
		check(ecb_decrypt(text, text, len, &ecb));
	} else if (!strcmp(mode, "ctr")) {
		symmetric_CTR ctr;

		check(ctr_start(RC6, iv, key->data, key->len, 0, CTR_COUNTER_BIG_ENDIAN, &ctr));
		check(ctr_decrypt(text, text, len, &ctr));
	} else if (!strcmp(mode, "xts")) {
		uint8_t tweak[BLOCK_SIZE], plain[MAX_BYTES];
		symmetric_xts xts;

		memcpy(tweak, iv, sizeof(tweak));
		check(xts_start(RC6, key->data, key->data + key->len / 2, key->len / 2, 0, &xts));
		check(xts_decrypt(text, len, plain, tweak, &xts));
		memcpy(text, plain, len);
	} else if (!strcmp(mode, "cbc")) {
		decrypt_cbc(key, iv, text, len);
	} else if (!strcmp(mode, "essiv")) {
		decrypt_essiv(key, iv, text, len);
	} else if (!strcmp(mode, "cts")) {
		decrypt_cts(key, iv, text, len);
	} else {
		errx(2, "no mode '%s'", mode);
	}
}

/* RFC 4106: the key ends with a salt, and the associated data with a copy of the IV. */
static inline void encrypt_gcm(struct vector *v, bool is_esp)
{
	size_t salt_len = is_esp ? SALT_SIZE : 0, key_len = v->key.len - salt_len;
	unsigned long tag_len = v->tag.len;
	uint8_t iv[GCM_IV_SIZE];

	memcpy(iv, v->key.data + key_len, salt_len);
	memcpy(iv + salt_len, v->iv.data, sizeof(iv) - salt_len);
	check(gcm_memory(RC6, v->key.data, key_len, iv, sizeof(iv), v->aad.data,
			 v->aad.len - (is_esp ? v->iv.len : 0), v->plain.data, v->plain.len,
			 v->cipher.data, v->tag.data, &tag_len, GCM_ENCRYPT));
}

/* Fill in the ciphertext and, at the length that it already has, the tag. */
static inline void oracle_encrypt(const char *mode, struct vector *v)
{
	const struct bytes *key = &v->key;
	uint8_t *plain = v->plain.data, *cipher = v->cipher.data;
	unsigned long len = v->plain.len, tag_len = v->tag.len;

	v->cipher.len = len;
	if (!strcmp(mode, "ecb")) {
		symmetric_ECB ecb;

		check(ecb_start(RC6, key->data, key->len, 0, &ecb));
		check(ecb_encrypt(plain, cipher, len, &ecb));
	} else if (!strcmp(mode, "cbc")) {
		symmetric_CBC cbc;

		check(cbc_start(RC6, v->iv.data, key->data, key->len, 0, &cbc));
		check(cbc_encrypt(plain, cipher, len, &cbc));
	} else if (!strcmp(mode, "ctr")) {
		oracle_decrypt(mode, key, v->iv.data, memcpy(cipher, plain, len), len);
	} else if (!strcmp(mode, "xts")) {
		uint8_t tweak[BLOCK_SIZE];
		symmetric_xts xts;

		memcpy(tweak, v->iv.data, sizeof(tweak));
		check(xts_start(RC6, key->data, key->data + key->len / 2, key->len / 2, 0, &xts));
		check(xts_encrypt(plain, len, cipher, tweak, &xts));
	} else if (!strcmp(mode, "gcm") || !strcmp(mode, "rfc4106")) {
		encrypt_gcm(v, strcmp(mode, "gcm"));
	} else if (!strcmp(mode, "ccm")) {
		check(ccm_memory(RC6, key->data, key->len, NULL, v->iv.data, v->iv.len, v->aad.data,
				 v->aad.len, plain, len, cipher, v->tag.data, &tag_len,
				 CCM_ENCRYPT));
	} else if (!strcmp(mode, "cmac")) {
		tag_len = BLOCK_SIZE;
		check(omac_memory(RC6, key->data, key->len, plain, len, cipher, &tag_len));
		v->cipher.len = tag_len;
	} else {
		errx(2, "no mode '%s'", mode);
	}
}

#endif
