/* SPDX-License-Identifier: GPL-2.0 */
/* The lower half of oracle.h, by the KUnit suites' model, for a compiler without libtomcrypt. */

#include "sha256.h"

#define ORACLE_NAME	"model"

/* What the model would get from the kernel's headers */
typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

#define min_t(type, a, b)	((type)(a) < (type)(b) ? (type)(a) : (type)(b))
#define max_t(type, a, b)	((type)(a) > (type)(b) ? (type)(a) : (type)(b))
#define swap(a, b)		do { u8 was = (a); (a) = (b); (b) = was; } while (0)
#define SHA256_DIGEST_SIZE	SHA256_SIZE
#define SHA256_BLOCK_SIZE	HMAC_PAD_SIZE
#define MAX_TEXT		MAX_BYTES

#include <model.c>

#define oracle_sha256		sha256

static inline void oracle_encrypt(const char *mode, struct vector *v)
{
	static const struct {
		const char *name;
		rc6_model_fn *encrypt;
	} modes[] = {
		{ "ecb", rc6_model_ecb }, { "cbc", rc6_model_cbc }, { "ctr", rc6_model_ctr },
		{ "xts", rc6_model_xts }, { "gcm", rc6_model_gcm }, { "ccm", rc6_model_ccm },
		{ "cmac", rc6_model_cmac }, { "rfc4106", rc6_model_rfc4106 }, {}
	}, *found;
	bool is_ccm = !strcmp(mode, "ccm");
	static struct rc6_message m;

	for (found = modes; strcmp(found->name, mode);)
		if (!(++found)->name)
			errx(2, "no mode '%s'", mode);
	if (v->key.len > MAX_KEY || v->iv.len + is_ccm > BLOCK)
		errx(2, "the key or the IV is too long");

	m.key_len = v->key.len;
	m.tag_len = v->tag.len;
	m.aad_len = v->tag.len ? v->aad.len : 0;
	m.len = v->plain.len;
	memcpy(m.key, v->key.data, m.key_len);
	memcpy(m.plain, v->aad.data, m.aad_len);
	memcpy(m.plain + m.aad_len, v->plain.data, m.len);
	/* For CCM the model takes a counter block, whose first byte tells the nonce's length. */
	m.iv[0] = BLOCK - 2 - v->iv.len;
	memcpy(m.iv + is_ccm, v->iv.data, v->iv.len);

	found->encrypt(&m);
	v->cipher.len = strcmp(mode, "cmac") ? m.len : BLOCK;
	memcpy(v->cipher.data, m.cipher + m.aad_len, v->cipher.len);
	memcpy(v->tag.data, m.cipher + m.aad_len + m.len, m.tag_len);
}

/* The model only encrypts. This is section 2.3 of "The RC6 Block Cipher". */
static inline void decipher(const struct schedule *k, u8 *block)
{
	enum { A, B, C, D };
	const u32 *S = k->S;
	u32 r[4] = {};

	load_words(r, block, BLOCK);
	r[A] -= S[2 * ROUNDS + 2];
	r[C] -= S[2 * ROUNDS + 3];
	for (int i = ROUNDS; i >= 1; i--) {
		u32 t = rotate(r[A] * (2 * r[A] + 1), 5);
		u32 u = rotate(r[C] * (2 * r[C] + 1), 5);
		u32 old_a = rotate(r[D] - S[2 * i], -u) ^ t;
		u32 old_c = rotate(r[B] - S[2 * i + 1], -t) ^ u;

		r[B] = r[A];
		r[D] = r[C];
		r[A] = old_a;
		r[C] = old_c;
	}
	r[B] -= S[0];
	r[D] -= S[1];
	for (int i = 0; i < BLOCK; i++)
		block[i] = r[i / 4] >> 8 * (i % 4);
}

/* XTS must be whole blocks here, as sectors are. */
static inline void decrypt_basic(const char *mode, const struct bytes *key, const uint8_t *iv,
				 uint8_t *text, size_t len)
{
	bool is_xts = !strcmp(mode, "xts"), is_cbc = !strcmp(mode, "cbc");
	size_t key_len = is_xts ? key->len / 2 : key->len;
	u8 mask[BLOCK], next[BLOCK];
	struct schedule k, tweak_key;

	if (!key_len || key_len > 255)
		errx(2, "a key cannot have %zu bytes", key_len);
	schedule(&k, key->data, key_len);
	memcpy(mask, iv, BLOCK);
	if (!strcmp(mode, "ctr")) {
		ctr(&k, mask, text, len);
		return;
	}
	if (len % BLOCK || !(is_xts || is_cbc || !strcmp(mode, "ecb")))
		errx(2, "cannot decrypt %zu bytes of '%s'", len, mode);
	if (is_xts) {
		schedule(&tweak_key, key->data + key_len, key_len);
		encipher(&tweak_key, mask);
	}
	for (; len; text += BLOCK, len -= BLOCK) {
		memcpy(next, text, BLOCK);
		xor_into(text, mask, is_xts ? BLOCK : 0);
		decipher(&k, text);
		xor_into(text, mask, is_xts || is_cbc ? BLOCK : 0);
		if (is_xts)
			next_tweak(mask);
		else
			memcpy(mask, next, BLOCK);
	}
}
