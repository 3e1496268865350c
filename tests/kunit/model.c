// SPDX-License-Identifier: GPL-2.0

/* The selftests' oracle_model.h includes this file, and stands in for these. */
#ifndef ORACLE_MODEL
#include <crypto/sha2.h>
#include <linux/minmax.h>
#include <linux/string.h>
#endif

#include "model.h"

#define ROUNDS		20
#define S_WORDS		(2 * ROUNDS + 4)

struct schedule {
	u32 S[S_WORDS];
};

static u32 rotate(u32 x, u32 n)
{
	n %= 32;
	return n ? x << n | x >> (32 - n) : x;
}

static void load_words(u32 *words, const u8 *bytes, unsigned int len)
{
	unsigned int i;

	for (i = 0; i < len; i++)
		words[i / 4] |= (u32)bytes[i] << 8 * (i % 4);
}

static void store_big_endian(u8 *dst, unsigned int len, u64 value)
{
	for (; len; value >>= 8)
		dst[--len] = value;
}

static void xor_into(u8 *dst, const u8 *src, unsigned int len)
{
	while (len--)
		*dst++ ^= *src++;
}

/* "The RC6 Block Cipher", in its own letters: the appendix, then section 2.2. */
static void schedule(struct schedule *k, const u8 *key, unsigned int b)
{
	unsigned int c = (b + 3) / 4, i, j = 0, s;
	u32 L[64] = {}, *S = k->S, A = 0, B = 0;

	load_words(L, key, b);
	S[0] = 0xb7e15163;
	for (i = 1; i < S_WORDS; i++)
		S[i] = S[i - 1] + 0x9e3779b9;

	for (s = 0, i = 0; s < 3 * max_t(unsigned int, c, S_WORDS); s++) {
		A = S[i] = rotate(S[i] + A + B, 3);
		B = L[j] = rotate(L[j] + A + B, A + B);
		i = (i + 1) % S_WORDS;
		j = (j + 1) % c;
	}
}

static void encipher(const struct schedule *k, u8 *block)
{
	enum { A, B, C, D };
	const u32 *S = k->S;
	u32 r[4] = {};
	int i;

	load_words(r, block, BLOCK);
	r[B] += S[0];
	r[D] += S[1];
	for (i = 1; i <= ROUNDS; i++) {
		u32 t = rotate(r[B] * (2 * r[B] + 1), 5);
		u32 u = rotate(r[D] * (2 * r[D] + 1), 5);
		u32 new_a = rotate(r[A] ^ t, u) + S[2 * i];
		u32 new_c = rotate(r[C] ^ u, t) + S[2 * i + 1];

		r[A] = r[B];
		r[B] = new_c;
		r[C] = r[D];
		r[D] = new_a;
	}
	r[A] += S[2 * ROUNDS + 2];
	r[C] += S[2 * ROUNDS + 3];
	for (i = 0; i < BLOCK; i++)
		block[i] = r[i / 4] >> 8 * (i % 4);
}

/* Every mode then works in place, on the text that this returns. */
static u8 *start(struct rc6_message *m, struct schedule *k, const u8 *key, unsigned int key_len)
{
	schedule(k, key, key_len);
	memcpy(m->cipher, m->plain, m->aad_len + m->len);
	memcpy(m->next_iv, m->iv, BLOCK);
	return m->cipher + m->aad_len;
}

/* NIST SP 800-38A */

void rc6_model_ecb(struct rc6_message *m)
{
	struct schedule k;
	u8 *text = start(m, &k, m->key, m->key_len);
	unsigned int i;

	for (i = 0; i < m->len; i += BLOCK)
		encipher(&k, text + i);
}

/* A CBC-MAC, of @data padded with zeros. */
static void absorb(const struct schedule *k, u8 *chain, const u8 *data, unsigned int len)
{
	unsigned int i;

	for (i = 0; i < len; i += BLOCK) {
		xor_into(chain, data + i, min_t(unsigned int, len - i, BLOCK));
		encipher(k, chain);
	}
}

static void cbc(const struct schedule *k, u8 *chain, u8 *text, unsigned int len)
{
	unsigned int i;

	for (i = 0; i < len; i += BLOCK) {
		absorb(k, chain, text + i, BLOCK);
		memcpy(text + i, chain, BLOCK);
	}
}

void rc6_model_cbc(struct rc6_message *m)
{
	struct schedule k;
	u8 *text = start(m, &k, m->key, m->key_len);

	cbc(&k, m->next_iv, text, m->len);
}

static void ctr(const struct schedule *k, u8 *counter, u8 *text, unsigned int len)
{
	u8 keystream[BLOCK];
	unsigned int i;
	int digit;

	for (i = 0; i < len; i += BLOCK) {
		memcpy(keystream, counter, BLOCK);
		encipher(k, keystream);
		xor_into(text + i, keystream, min_t(unsigned int, len - i, BLOCK));
		for (digit = BLOCK - 1; digit >= 0; digit--)
			if (++counter[digit])
				break;
	}
}

void rc6_model_ctr(struct rc6_message *m)
{
	struct schedule k;
	u8 *text = start(m, &k, m->key, m->key_len);

	ctr(&k, m->next_iv, text, m->len);
}

/* CBC-CS3, from the addendum: pad with zeros, swap the last two blocks, truncate. */
void rc6_model_cts(struct rc6_message *m)
{
	unsigned int last = (m->len - 1) / BLOCK * BLOCK, i;
	struct schedule k;
	u8 *text = start(m, &k, m->key, m->key_len);

	memset(text + m->len, 0, BLOCK);
	cbc(&k, m->next_iv, text, last + BLOCK);
	for (i = 0; last && i < BLOCK; i++)
		swap(text[last - BLOCK + i], text[last + i]);
}

/* CBC, its IV first encrypted with the SHA-256 of the key. */
void rc6_model_essiv(struct rc6_message *m)
{
	u8 salt[SHA256_DIGEST_SIZE];
	struct schedule k, iv_key;
	u8 *text = start(m, &k, m->key, m->key_len);

	sha256(m->key, m->key_len, salt);
	schedule(&iv_key, salt, sizeof(salt));
	encipher(&iv_key, m->next_iv);
	cbc(&k, m->next_iv, text, m->len);
}

/* In RFC 3686 and RFC 4106, the key's last 4 bytes precede an IV of 8. */
static u8 *start_salted(struct rc6_message *m, struct schedule *k, u8 *nonce)
{
	memcpy(nonce, m->key + m->key_len - 4, 4);
	memcpy(nonce + 4, m->iv, 8);
	return start(m, k, m->key, m->key_len - 4);
}

void rc6_model_rfc3686(struct rc6_message *m)
{
	u8 counter[BLOCK] = { [BLOCK - 1] = 1 };
	struct schedule k;
	u8 *text = start_salted(m, &k, counter);

	ctr(&k, counter, text, m->len);
}

/* IEEE 1619 */

static void next_tweak(u8 *tweak)
{
	unsigned int carry = 0, i;

	for (i = 0; i < BLOCK; i++) {
		carry += 2 * tweak[i];
		tweak[i] = carry;
		carry >>= 8;
	}
	if (carry)
		tweak[0] ^= 135;
}

static void xts_block(const struct schedule *k, u8 *tweak, u8 *block)
{
	xor_into(block, tweak, BLOCK);
	encipher(k, block);
	xor_into(block, tweak, BLOCK);
	next_tweak(tweak);
}

void rc6_model_xts(struct rc6_message *m)
{
	unsigned int half = m->key_len / 2, whole = m->len / BLOCK * BLOCK, i;
	struct schedule k, tweak_key;
	u8 *text = start(m, &k, m->key, half), *tweak = m->next_iv;

	schedule(&tweak_key, m->key + half, half);
	encipher(&tweak_key, tweak);
	for (i = 0; i < whole; i += BLOCK)
		xts_block(&k, tweak, text + i);
	if (whole == m->len)
		return;

	for (i = whole; i < m->len; i++)
		swap(text[i - BLOCK], text[i]);
	xts_block(&k, tweak, text + whole - BLOCK);
}

/* NIST SP 800-38D */

/* Algorithm 1: x = x * y, a bit at a time. */
static void gf_multiply(u8 *x, const u8 *y)
{
	u64 z[2] = {}, v[2] = {};
	int i;

	for (i = 0; i < BLOCK; i++)
		v[i / 8] = v[i / 8] << 8 | y[i];
	for (i = 0; i < 128; i++) {
		u64 x_bit = x[i / 8] >> (7 - i % 8) & 1, v_bit = v[1] & 1;

		z[0] ^= v[0] * x_bit;
		z[1] ^= v[1] * x_bit;
		v[1] = v[1] >> 1 | v[0] << 63;
		v[0] = v[0] >> 1 ^ (0xe1ULL << 56) * v_bit;
	}
	store_big_endian(x, 8, z[0]);
	store_big_endian(x + 8, 8, z[1]);
}

static void ghash(const u8 *h, u8 *hash, const u8 *data, unsigned int len)
{
	unsigned int i;

	for (i = 0; i < len; i += BLOCK) {
		xor_into(hash, data + i, min_t(unsigned int, len - i, BLOCK));
		gf_multiply(hash, h);
	}
}

static void gcm(struct rc6_message *m, const struct schedule *k, const u8 *nonce,
		unsigned int aad_len)
{
	u8 h[BLOCK] = {}, hash[BLOCK] = {}, counter[BLOCK], lengths[BLOCK];
	u8 *text = m->cipher + m->aad_len, *tag = text + m->len;

	encipher(k, h);
	memcpy(counter, nonce, 12);
	store_big_endian(counter + 12, 4, 1);
	memset(tag, 0, BLOCK);
	ctr(k, counter, tag, BLOCK);
	ctr(k, counter, text, m->len);

	store_big_endian(lengths, 8, 8 * aad_len);
	store_big_endian(lengths + 8, 8, 8 * m->len);
	ghash(h, hash, m->plain, aad_len);
	ghash(h, hash, text, m->len);
	ghash(h, hash, lengths, BLOCK);
	xor_into(tag, hash, BLOCK);
}

void rc6_model_gcm(struct rc6_message *m)
{
	struct schedule k;

	start(m, &k, m->key, m->key_len);
	gcm(m, &k, m->iv, m->aad_len);
}

/* The kernel counts the packet's IV as associated data, but does not hash it. */
void rc6_model_rfc4106(struct rc6_message *m)
{
	struct schedule k;
	u8 nonce[12];

	start_salted(m, &k, nonce);
	gcm(m, &k, nonce, m->aad_len - 8);
}

/* RFC 3610. The IV is a counter block, so it starts with L - 1. */
void rc6_model_ccm(struct rc6_message *m)
{
	unsigned int L = m->iv[0] + 1;
	struct schedule k;
	u8 *text = start(m, &k, m->key, m->key_len), *tag = text + m->len;
	u8 *counter = m->next_iv;

	memcpy(tag, m->iv, BLOCK);
	tag[0] += (m->aad_len ? 64 : 0) + 8 * ((m->tag_len - 2) / 2);
	store_big_endian(tag + BLOCK - L, L, m->len);
	encipher(&k, tag);
	if (m->aad_len) {
		store_big_endian(m->scratch, 2, m->aad_len);
		memcpy(m->scratch + 2, m->plain, m->aad_len);
		absorb(&k, tag, m->scratch, 2 + m->aad_len);
	}
	absorb(&k, tag, text, m->len);

	store_big_endian(counter + BLOCK - L, L, 0);
	ctr(&k, counter, tag, BLOCK);
	ctr(&k, counter, text, m->len);
}

/* NIST SP 800-38B */

static void next_subkey(u8 *subkey)
{
	bool overflow = subkey[0] & 0x80;
	int i;

	for (i = 0; i < BLOCK - 1; i++)
		subkey[i] = subkey[i] << 1 | subkey[i + 1] >> 7;
	subkey[i] = subkey[i] << 1 ^ (overflow ? 0x87 : 0);
}

void rc6_model_cmac(struct rc6_message *m)
{
	unsigned int last = m->len ? (m->len - 1) / BLOCK * BLOCK : 0;
	u8 subkey[BLOCK] = {}, *mac = m->cipher;
	struct schedule k;

	schedule(&k, m->key, m->key_len);
	encipher(&k, subkey);
	next_subkey(subkey);

	memset(mac, 0, BLOCK);
	absorb(&k, mac, m->plain, last);
	xor_into(mac, m->plain + last, m->len - last);
	if (m->len - last < BLOCK) {
		mac[m->len - last] ^= 0x80;
		next_subkey(subkey);
	}
	absorb(&k, mac, subkey, BLOCK);
}

/* One of the two passes of RFC 2104. */
static void hmac_pass(struct rc6_message *m, u8 pad, const u8 *data, unsigned int len, u8 *out)
{
	memset(m->scratch, pad, SHA256_BLOCK_SIZE);
	xor_into(m->scratch, m->key + AUTHENC_HEADER, AUTHENC_MAC_KEY);
	memcpy(m->scratch + SHA256_BLOCK_SIZE, data, len);
	sha256(m->scratch, SHA256_BLOCK_SIZE + len, out);
}

/* CBC, then HMAC-SHA-256 of the associated data and the ciphertext. */
void rc6_model_authenc(struct rc6_message *m)
{
	unsigned int skip = AUTHENC_HEADER + AUTHENC_MAC_KEY;
	struct schedule k;
	u8 *text = start(m, &k, m->key + skip, m->key_len - skip), *tag = text + m->len;

	cbc(&k, m->next_iv, text, m->len);
	hmac_pass(m, 0x36, m->cipher, m->aad_len + m->len, tag);
	hmac_pass(m, 0x5c, tag, SHA256_DIGEST_SIZE, tag);
}
