// SPDX-License-Identifier: GPL-2.0
/* Answers from outside the project, which anchor the model as well as the drivers. */

#include <crypto/hash.h>
#include <crypto/internal/cipher.h>

#include "rig.h"

#define PAPER_PLAIN	"02132435465768798a9bacbdcedfe0f1"
#define PAPER_KEY	"0123456789abcdef0112233445566778899aabbccddeeff01032547698badcfe"

/* The appendix of "The RC6 Block Cipher": all zeros, or the text and key above. */
static const struct paper_vector {
	unsigned int key_len;
	bool zeros;
	const char *cipher;
} paper_vectors[] = {
	{ 16, true, "8fc3a53656b1f778c129df4e9848a41e" },
	{ 16, false, "524e192f4715c6231f51f6367ea43f18" },
	{ 24, true, "6cd61bcb190b30384e8a3f168690ae82" },
	{ 24, false, "688329d019e505041e52e92af95291d4" },
	{ 32, true, "8f5fbd0510d15fa893fa3fda6e857ec2" },
	{ 32, false, "c8241816f0d7e48920ad16a1674e5d48" },
};

/*
 * The last 16 bytes of what libtomcrypt makes of the inputs that
 * write_pattern() gives. For an AEAD, that is the tag.
 */
struct library_answer {
	unsigned int kind, one_key_len, aad_len, len;
	const char *last_block;
};

#include "library_answers.h"

static void from_hex(struct kunit *test, u8 *dst, const char *hex, unsigned int len)
{
	for (; len; len--, dst++, hex += 2)
		if (sscanf(hex, "%2hhx", dst) != 1)
			KUNIT_FAIL(test, "not hexadecimal: %s", hex);
}

static void assert_block(struct kunit *test, const u8 *block, const char *expected)
{
	char hex[2 * BLOCK + 1];

	snprintf(hex, sizeof(hex), "%*phN", BLOCK, block);
	KUNIT_ASSERT_STREQ(test, (const char *)hex, expected);
}

static void load_paper_vector(struct rc6_rig *rig, const struct paper_vector *vector,
			      unsigned int copies)
{
	struct rc6_message *m = rig->m;
	unsigned int i;

	m->key_len = vector->key_len;
	m->len = copies * BLOCK;
	memset(m->key, 0, m->key_len);
	memset(m->plain, 0, m->len);
	if (!vector->zeros) {
		from_hex(rig->test, m->key, PAPER_KEY, m->key_len);
		for (i = 0; i < m->len; i += BLOCK)
			from_hex(rig->test, m->plain + i, PAPER_PLAIN, BLOCK);
	}
	rc6_model_ecb(m);
	assert_block(rig->test, m->cipher, vector->cipher);
}

static void write_pattern(struct rc6_message *m)
{
	unsigned int i;

	for (i = 0; i < m->key_len; i++)
		m->key[i] = 255 - i;
	for (i = 0; i < BLOCK; i++)
		m->iv[i] = 3 + i;
	for (i = 0; i < m->aad_len + m->len; i++)
		m->plain[i] = i % 251;
}

/* The bare cipher, on the first block of the message and against guard pages. */
static bool cipher_agrees(struct rc6_rig *rig)
{
	struct crypto_cipher *tfm = crypto_alloc_cipher("rc6-generic", 0, 0);
	const struct rc6_message *m = rig->m;
	u8 *key = rig->iv.guarded + ARENA_SIZE - m->key_len;
	u8 *block = rig->src.guarded + ARENA_SIZE - BLOCK;
	u8 *unaligned = rig->dst.pages + m->key_len;
	bool agrees;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(rig->test, tfm);
	memcpy(key, m->key, m->key_len);
	agrees = !crypto_cipher_setkey(tfm, key, m->key_len);
	if (agrees) {
		memcpy(block, m->plain, BLOCK);
		crypto_cipher_encrypt_one(tfm, block, block);
		crypto_cipher_decrypt_one(tfm, unaligned, block);
		agrees = !memcmp(block, m->cipher, BLOCK) && !memcmp(unaligned, m->plain, BLOCK);
	}
	crypto_free_cipher(tfm);
	return agrees;
}

static void paper_vectors_on_the_cipher(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	unsigned int i;

	rc6_rig_add_guard_pages(rig);
	for (i = 0; i < ARRAY_SIZE(paper_vectors); i++) {
		load_paper_vector(rig, &paper_vectors[i], 1);
		KUNIT_EXPECT_TRUE_MSG(test, cipher_agrees(rig), "vector %u", i + 1);
	}
}

/* Repeated, so that each passes through every lane of the assembly. */
static void paper_vectors_in_ecb(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	unsigned int i;

	for_each_driver(rig, ECB) {
		for (i = 0; i < ARRAY_SIZE(paper_vectors); i++) {
			load_paper_vector(rig, &paper_vectors[i], TWO_BATCHES / BLOCK);
			rc6_rig_check(rig);
		}
	}
}

static void cipher_with_every_key_length(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	struct rc6_message *m = rig->m;

	rc6_rig_add_guard_pages(rig);
	m->len = BLOCK;
	for (m->key_len = MIN_KEY; m->key_len <= MAX_ONE_KEY; m->key_len++) {
		prandom_bytes_state(&rig->rng, m->key, m->key_len);
		prandom_bytes_state(&rig->rng, m->plain, m->len);
		rc6_model_ecb(m);
		KUNIT_ASSERT_TRUE_MSG(test, cipher_agrees(rig), "key of %u bytes", m->key_len);
	}
}

static void cipher_refuses_bad_key_lengths(struct kunit *test)
{
	struct crypto_cipher *tfm = crypto_alloc_cipher("rc6-generic", 0, 0);
	struct rc6_rig *rig = test->priv;
	unsigned int len;

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, tfm);
	for (len = 0; len <= MAX_KEY; len++)
		if (len < MIN_KEY || len > MAX_ONE_KEY)
			KUNIT_EXPECT_EQ_MSG(test, crypto_cipher_setkey(tfm, rig->m->key, len),
					    -EINVAL, "key of %u bytes", len);
	crypto_free_cipher(tfm);
}

static void check_library_answer(struct rc6_rig *rig, const struct library_answer *answer)
{
	struct rc6_message *m = rig->m;

	m->key_len = rc6_mode_key_len(rig->mode, answer->one_key_len);
	m->aad_len = answer->aad_len;
	m->len = answer->len;
	m->tag_len = rig->aead ? BLOCK : 0;
	write_pattern(m);
	rc6_rig_check(rig);
	assert_block(rig->test, m->cipher + m->aad_len + m->len + m->tag_len - BLOCK,
		     answer->last_block);
}

static void check_library_answers(struct rc6_rig *rig, unsigned int kinds)
{
	unsigned int i;

	for_each_driver(rig, kinds)
		for (i = 0; i < ARRAY_SIZE(library_answers); i++)
			if (library_answers[i].kind == rig->driver->kind)
				check_library_answer(rig, &library_answers[i]);
}

static void libtomcrypt_answers(struct kunit *test)
{
	check_library_answers(test->priv, OUR_DRIVERS | CCM);
}

static bool cmac_agrees(struct crypto_shash *tfm, struct rc6_message *m)
{
	u8 mac[BLOCK];

	rc6_model_cmac(m);
	return !crypto_shash_setkey(tfm, m->key, m->key_len) &&
	       !crypto_shash_tfm_digest(tfm, m->plain, m->len, mac) &&
	       !memcmp(mac, m->cipher, BLOCK);
}

static void cmac_template(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	struct rc6_message *m = rig->m;
	struct crypto_shash *tfm;

	if (!IS_ENABLED(CONFIG_CRYPTO_CMAC))
		kunit_skip(test, "this kernel has no CMAC");

	m->key_len = CMAC_KEY_LEN;
	m->len = CMAC_LEN;
	write_pattern(m);
	rc6_model_cmac(m);
	assert_block(test, m->cipher, CMAC_ANSWER);

	tfm = crypto_alloc_shash("cmac(rc6)", 0, 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, tfm);
	KUNIT_EXPECT_STREQ(test, crypto_shash_driver_name(tfm), "cmac(rc6-generic)");
	KUNIT_EXPECT_TRUE(test, cmac_agrees(tfm, m));
	for (m->len = 0; m->len <= MAX_ONE_KEY - MIN_KEY; m->len++) {
		m->key_len = MIN_KEY + m->len;
		prandom_bytes_state(&rig->rng, m->key, m->key_len);
		KUNIT_EXPECT_TRUE_MSG(test, cmac_agrees(tfm, m), "%u bytes", m->len);
	}
	crypto_free_shash(tfm);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(paper_vectors_on_the_cipher),
	KUNIT_CASE(paper_vectors_in_ecb),
	KUNIT_CASE(cipher_with_every_key_length),
	KUNIT_CASE(cipher_refuses_bad_key_lengths),
	KUNIT_CASE(libtomcrypt_answers),
	KUNIT_CASE(cmac_template),
	{}
};

RC6_SUITE(rc6_vectors, cases);
