// SPDX-License-Identifier: GPL-2.0
/*
 * Known answers, run at load and before anything is registered.
 *
 * The kernel's testmgr may be turned off, or have no RC6 vectors. These call the
 * modes directly, because allocating a transform from our own init function
 * would wait for this module to finish loading.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/init.h>
#include <linux/printk.h>
#include <linux/slab.h>

#include "rc6_gcm.h"
#include "rc6_modes.h"
#include "rc6_module.h"
#include "rc6_selftest_answers.h"

/*
 * Byte i of the plaintext is i mod 251, and its start doubles as the keys and
 * the associated data. The expected values are FNV-1a digests of what
 * libtomcrypt makes of that.
 */
struct workspace {
	u8 plain[RAGGED_LEN];
	u8 text[RAGGED_LEN + RC6_GCM_TAG_SIZE];
	struct rc6_ctx key, tweak_key;
	struct rc6_gcm_key gcm_key;
};

struct mode_test {
	const char *name;
	rc6_mode_fn *encrypt, *decrypt;
	unsigned int len;
	u64 digest;
};

static const struct mode_test mode_tests[] __initconst = {
	{ "ecb", rc6_encrypt_ecb, rc6_decrypt_ecb, WHOLE_LEN, ECB_DIGEST },
	{ "cbc", rc6_encrypt_cbc, rc6_decrypt_cbc, WHOLE_LEN, CBC_DIGEST },
	{ "ctr", rc6_crypt_ctr, rc6_crypt_ctr, RAGGED_LEN, CTR_DIGEST },
	{ "xts", rc6_encrypt_xts, rc6_decrypt_xts, RAGGED_LEN, XTS_DIGEST },
};

/* As a counter, this carries through all 128 bits after three blocks. */
static const u8 test_iv[RC6_BLOCK_SIZE] __initconst = { [0 ... 14] = 0xff, 0xfd };

static u64 __init fnv1a(const u8 *data, unsigned int len)
{
	u64 digest = 0xcbf29ce484222325;

	while (len--)
		digest = (digest ^ *data++) * 0x100000001b3;
	return digest;
}

/* The second vector of the RC6 paper. */
static bool __init cipher_works(struct workspace *w)
{
	static const u8 key[] __initconst =
		"\x01\x23\x45\x67\x89\xab\xcd\xef\x01\x12\x23\x34\x45\x56\x67\x78";
	static const u8 plain[] __initconst =
		"\x02\x13\x24\x35\x46\x57\x68\x79\x8a\x9b\xac\xbd\xce\xdf\xe0\xf1";
	static const u8 cipher[] __initconst =
		"\x52\x4e\x19\x2f\x47\x15\xc6\x23\x1f\x51\xf6\x36\x7e\xa4\x3f\x18";

	rc6_expand_key(&w->key, key, sizeof(key) - 1);
	rc6_encrypt_block(&w->key, w->text, plain);
	if (memcmp(w->text, cipher, RC6_BLOCK_SIZE))
		return false;
	rc6_decrypt_block(&w->key, w->text, cipher);
	return !memcmp(w->text, plain, RC6_BLOCK_SIZE);
}

static void __init run_mode(struct workspace *w, const struct mode_test *test,
			    rc6_mode_fn *mode, const u8 *src, enum rc6_backend backend)
{
	u8 iv[RC6_BLOCK_SIZE];

	memcpy(iv, test_iv, sizeof(iv));
	if (test->encrypt == rc6_encrypt_xts)
		rc6_encrypt_block(&w->tweak_key, iv, iv);
	mode(&w->key, w->text, src, test->len, iv, backend);
}

static bool __init mode_works(struct workspace *w, const struct mode_test *test,
			      enum rc6_backend backend)
{
	rc6_expand_key(&w->key, w->plain, KEY_LEN);
	rc6_expand_key(&w->tweak_key, w->plain + KEY_LEN, KEY_LEN);

	run_mode(w, test, test->encrypt, w->plain, backend);
	if (fnv1a(w->text, test->len) != test->digest)
		return false;
	run_mode(w, test, test->decrypt, w->text, backend);
	return !memcmp(w->text, w->plain, test->len);
}

static bool __init gcm_works(struct workspace *w, struct rc6_gcm_impl impl)
{
	u8 *tag = w->text + RAGGED_LEN, tag_again[RC6_GCM_TAG_SIZE];
	struct rc6_gcm_state state;

	rc6_gcm_set_key(&w->gcm_key, w->plain, KEY_LEN);

	rc6_gcm_start(&state, &w->gcm_key, test_iv, AAD_LEN, RAGGED_LEN);
	rc6_gcm_add_aad(&state, w->plain, AAD_LEN, impl);
	rc6_gcm_encrypt(&state, w->text, w->plain, RAGGED_LEN, impl);
	rc6_gcm_finish(&state, tag, impl);
	if (fnv1a(w->text, sizeof(w->text)) != GCM_DIGEST)
		return false;

	rc6_gcm_start(&state, &w->gcm_key, test_iv, AAD_LEN, RAGGED_LEN);
	rc6_gcm_add_aad(&state, w->plain, AAD_LEN, impl);
	rc6_gcm_decrypt(&state, w->text, w->text, RAGGED_LEN, impl);
	rc6_gcm_finish(&state, tag_again, impl);
	return !memcmp(w->text, w->plain, RAGGED_LEN) &&
	       !memcmp(tag, tag_again, sizeof(tag_again));
}

/* Returns the name of the first thing that is wrong, or NULL. */
static const char * __init find_failure(struct workspace *w, enum rc6_backend backend)
{
	unsigned int i;

	if (!cipher_works(w))
		return "cipher";
	for (i = 0; i < ARRAY_SIZE(mode_tests); i++)
		if (!mode_works(w, &mode_tests[i], backend))
			return mode_tests[i].name;
	/*
	 * The portable GCM has no driver, but the others fall back on it. A wide GHASH
	 * leaves odd blocks to the narrow one, so this message goes through both.
	 */
	if (IS_ENABLED(CONFIG_CRYPTO_RC6_GCM) &&
	    (backend == RC6_GENERIC || rc6_backend_has_gcm(backend)) &&
	    !gcm_works(w, rc6_gcm_impl_for(backend)))
		return "gcm";
	return NULL;
}

static int __init test_backend(struct workspace *w, enum rc6_backend backend)
{
	struct rc6_vector_unit unit;
	const char *failed;

	if (backend == RC6_GENERIC) {
		failed = find_failure(w, backend);
	} else {
		failed = rc6_vector_unit_take(&unit) ? find_failure(w, backend) : "vector unit";
		rc6_vector_unit_give_back(&unit);
	}
	if (!failed)
		return 0;

	pr_err("refusing to load: the %s self-test failed in the %s code\n", failed,
	       rc6_backend_info(backend)->label);
	return -ELIBBAD;
}

int __init rc6_run_selftests(void)
{
	struct workspace *w = kmalloc(sizeof(*w), GFP_KERNEL);
	enum rc6_backend backend;
	unsigned int i;
	int err = 0;

	if (!w)
		return -ENOMEM;
	for (i = 0; i < sizeof(w->plain); i++)
		w->plain[i] = i % 251;

	rc6_for_each_usable_backend(backend)
		err = err ?: test_backend(w, backend);
	kfree(w);
	return err;
}
