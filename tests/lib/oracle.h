/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RC6 in the kernel's modes, by none of the module's code: by libtomcrypt or, with
 * ORACLE_MODEL, by the KUnit suites' model. Either one supplies:
 *
 * oracle_encrypt()	fills in a vector's ciphertext, and its tag at the length that it has
 * decrypt_basic()	decrypts ECB, CBC, CTR or XTS in place
 * oracle_sha256()
 */
#ifndef _RC6_TESTS_ORACLE_H
#define _RC6_TESTS_ORACLE_H

#include "vector.h"

#define BLOCK_SIZE	16
#define SHA256_SIZE	32
#define HMAC_PAD_SIZE	64
#define GCM_IV_SIZE	12
#define SALT_SIZE	4

#ifdef ORACLE_MODEL
#include "oracle_model.h"
#else
#include "oracle_libtomcrypt.h"
#endif

/* RFC 2104 with SHA-256, of @first and then @second. */
static inline void oracle_hmac(const struct bytes *key, const uint8_t *first, size_t first_len,
			       const uint8_t *second, size_t second_len, uint8_t *mac)
{
	static uint8_t inner[HMAC_PAD_SIZE + 2 * MAX_BYTES];
	uint8_t outer[HMAC_PAD_SIZE + SHA256_SIZE];

	if (key->len > HMAC_PAD_SIZE)
		errx(2, "the HMAC key is too long");
	for (size_t i = 0; i < HMAC_PAD_SIZE; i++) {
		inner[i] = 0x36 ^ (i < key->len ? key->data[i] : 0);
		outer[i] = 0x5c ^ (i < key->len ? key->data[i] : 0);
	}
	memcpy(inner + HMAC_PAD_SIZE, first, first_len);
	memcpy(inner + HMAC_PAD_SIZE + first_len, second, second_len);
	oracle_sha256(inner, HMAC_PAD_SIZE + first_len + second_len, outer + HMAC_PAD_SIZE);
	oracle_sha256(outer, sizeof(outer), mac);
}

/* The IV is encrypted first, with the hash of the key. One block of CTR over zeros does that. */
static inline void decrypt_essiv(const struct bytes *key, const uint8_t *iv, uint8_t *text,
				 size_t len)
{
	uint8_t encrypted_iv[BLOCK_SIZE] = {};
	static struct bytes salt;

	salt.len = SHA256_SIZE;
	oracle_sha256(key->data, key->len, salt.data);
	decrypt_basic("ctr", &salt, iv, encrypted_iv, BLOCK_SIZE);
	decrypt_basic("cbc", key, encrypted_iv, text, len);
}

/* CBC-CS3: the last two blocks are swapped, and what is then last is cut short. */
static inline void decrypt_cts(const struct bytes *key, const uint8_t *iv, uint8_t *text,
			       size_t len)
{
	size_t whole = (len - 1) / BLOCK_SIZE * BLOCK_SIZE;
	uint8_t cbc[MAX_BYTES + BLOCK_SIZE];

	memcpy(cbc, text, len);
	if (whole) {
		uint8_t *last = cbc + whole, *previous = last - BLOCK_SIZE;

		/* The last block was padded with zeros, so it holds the cut bytes. */
		memcpy(last, previous, BLOCK_SIZE);
		decrypt_basic("ecb", key, iv, previous, BLOCK_SIZE);
		memcpy(previous, text + whole, len - whole);
	}
	decrypt_basic("cbc", key, iv, cbc, whole + BLOCK_SIZE);
	memcpy(text, cbc, len);
}

static inline void oracle_decrypt(const char *mode, const struct bytes *key, const uint8_t *iv,
				  uint8_t *text, size_t len)
{
	if (!strcmp(mode, "essiv"))
		decrypt_essiv(key, iv, text, len);
	else if (!strcmp(mode, "cts"))
		decrypt_cts(key, iv, text, len);
	else
		decrypt_basic(mode, key, iv, text, len);
}

#endif
