/* SPDX-License-Identifier: GPL-2.0 */
/* The lower half of oracle.h, by libtomcrypt. */

#include <tomcrypt.h>

#define ORACLE_NAME	"libtomcrypt"
#define RC6		register_cipher(&rc6_desc)

static inline void check(int status)
{
	if (status != CRYPT_OK)
		errx(1, "libtomcrypt: %s", error_to_string(status));
}

static inline void oracle_sha256(const uint8_t *data, size_t len, uint8_t *digest)
{
	unsigned long size = SHA256_SIZE;

	check(hash_memory(register_hash(&sha256_desc), data, len, digest, &size));
}

static inline void decrypt_basic(const char *mode, const struct bytes *key, const uint8_t *iv,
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
		symmetric_CBC cbc;

		check(cbc_start(RC6, iv, key->data, key->len, 0, &cbc));
		check(cbc_decrypt(text, text, len, &cbc));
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
		decrypt_basic(mode, key, v->iv.data, memcpy(cipher, plain, len), len);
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
