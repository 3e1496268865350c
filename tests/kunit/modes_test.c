// SPDX-License-Identifier: GPL-2.0
/* Every driver against the model: sizes, shapes, each mode's edges, and bad requests. */

#include "rig.h"

static void every_key_length(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	unsigned int len;

	for_each_driver(rig, OUR_DRIVERS) {
		for (len = MIN_KEY; len <= MAX_ONE_KEY; len++) {
			if (!rc6_driver_takes_key(rig->driver, len))
				continue;
			rc6_rig_draw(rig, BLOCK * (1 + len % 32));
			rc6_rig_draw_key(rig, len);
			rc6_rig_check(rig);
		}
	}
}

static void check_lengths(struct rc6_rig *rig, unsigned int from, unsigned int to,
			  enum rc6_layout layout)
{
	unsigned int len;

	for (len = from; len <= to; len++) {
		if (!rc6_rig_takes_len(rig, len))
			continue;
		rc6_rig_draw(rig, len);
		rig->layout = layout;
		rc6_rig_check(rig);

		rig->in_place = !rig->in_place;
		rc6_rig_expect(rig, ENCRYPT, 0);
		rc6_rig_expect(rig, DECRYPT, 0);
	}
}

static void every_length(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;

	for_each_driver(rig, OUR_DRIVERS)
		check_lengths(rig, 0, TWO_BATCHES, LINEAR);
}

/* Where the fast path ends and the FPU is given back. */
static void lengths_around_4_kib(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;

	for_each_driver(rig, OUR_DRIVERS)
		check_lengths(rig, SZ_4K - BLOCK - 1, SZ_4K + 2 * BLOCK + 1, LINEAR);
}

static void random_messages(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;

	for_each_driver(rig, OUR_DRIVERS)
		rc6_rig_check_random(rig, 300);
}

static void segments_split_at_every_byte(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	const struct rc6_message *m = rig->m;

	for_each_driver(rig, OUR_DRIVERS) {
		rc6_rig_draw(rig, 18 * BLOCK + (rig->mode->whole_blocks ? 0 : 7));
		rc6_rig_check(rig);
		rig->layout = SPLIT;
		for (rig->split = 1; rig->split < m->aad_len + m->len + m->tag_len; rig->split++) {
			rig->in_place = random_below(&rig->rng, 2);
			rc6_rig_expect(rig, ENCRYPT, 0);
			rc6_rig_expect(rig, DECRYPT, 0);
		}
	}
}

/* Guard bytes miss a stray read, and KASAN does not see into assembly. */
static void guard_pages(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;

	if (!HAVE_GUARD_PAGES)
		kunit_skip(test, "a scatterlist cannot reach guard pages in this kernel");

	rc6_rig_add_guard_pages(rig);
	for_each_driver(rig, OUR_DRIVERS) {
		check_lengths(rig, 0, TWO_BATCHES, BEFORE_GUARD_PAGE);
		check_lengths(rig, 0, TWO_BATCHES, AFTER_GUARD_PAGE);
	}
}

/* With no model: the peer encrypts, and the driver must agree in both directions. */
static void check_against_peer(struct rc6_rig *rig)
{
	struct rc6_message *m = rig->m;

	rc6_rig_draw(rig, rc6_rig_random_len(rig));
	KUNIT_ASSERT_STREQ(rig->test, rc6_rig_open(rig, rig->driver->peer), rig->driver->peer);
	rc6_rig_set_key(rig);
	rc6_rig_prepare(rig, ENCRYPT);
	rc6_rig_submit(rig);
	KUNIT_ASSERT_EQ(rig->test, rig->err, 0);
	rc6_rig_read_output(rig, m->cipher);
	rc6_buffer_read(&rig->iv, m->next_iv, rig->mode->iv_len);

	rc6_rig_open(rig, rig->driver->name);
	rc6_rig_set_key(rig);
	rc6_rig_expect(rig, ENCRYPT, 0);
	rc6_rig_expect(rig, DECRYPT, 0);
}

static void check_against_peers(struct rc6_rig *rig, unsigned int kinds)
{
	int i;

	for_each_driver(rig, kinds)
		for (i = 0; strcmp(rig->driver->name, rig->driver->peer) && i < 100; i++)
			check_against_peer(rig);
}

static void assembly_equals_generic(struct kunit *test)
{
	if (rc6_expected_backend() == RC6_GENERIC)
		kunit_skip(test, "this CPU gets only the portable drivers");
	check_against_peers(test->priv, SKCIPHERS);
}

static void native_gcm_equals_templates(struct kunit *test)
{
	if (!IS_ENABLED(CONFIG_CRYPTO_GCM))
		kunit_skip(test, "this kernel has no GCM template");
	check_against_peers(test->priv, AEADS);
}

/* The low @bytes bytes of the counter wrap after @blocks blocks. */
static void check_carry(struct rc6_rig *rig, unsigned int bytes, unsigned int blocks,
			unsigned int len)
{
	rc6_rig_draw(rig, len);
	memset(rig->m->iv + BLOCK - bytes, 0xff, bytes);
	rig->m->iv[BLOCK - 1] = -blocks;
	rc6_rig_check(rig);
}

static void counter_carries(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	unsigned int bytes, blocks;

	for_each_driver(rig, CTR) {
		for (bytes = 2; bytes <= BLOCK; bytes += bytes < 4 ? 1 : 4) {
			for (blocks = 1; blocks <= TWO_BATCHES / BLOCK; blocks++) {
				unsigned int at = blocks * BLOCK;
				unsigned int tail = 1 + random_below(&rig->rng, BLOCK - 1);

				/* The first two carry into the returned IV alone. */
				check_carry(rig, bytes, blocks, at - tail);
				check_carry(rig, bytes, blocks, at);
				check_carry(rig, bytes, blocks, at + tail);
				check_carry(rig, bytes, blocks, TWO_BATCHES + tail);
			}
		}
	}
}

static void xts_stealing_when_scattered(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;

	for_each_driver(rig, XTS)
		check_lengths(rig, BLOCK + 1, 600, SCATTERED);
}

static void check_two_calls(struct rc6_rig *rig, enum rc6_direction direction, unsigned int cut)
{
	const struct rc6_message *m = rig->m;
	const u8 *in = direction == ENCRYPT ? m->plain : m->cipher;
	const u8 *out = direction == ENCRYPT ? m->cipher : m->plain;
	struct skcipher_request *request = rig->request;
	struct scatterlist rest;

	rig->layout = LINEAR;
	rig->in_place = true;
	rc6_rig_prepare(rig, direction);
	request->cryptlen = cut;
	rc6_rig_submit(rig);
	KUNIT_ASSERT_EQ(rig->test, rig->err, 0);

	memcpy(rig->dst.pages, in + cut, m->len - cut);
	sg_init_one(&rest, rig->dst.pages, m->len - cut);
	skcipher_request_set_crypt(request, &rest, &rest, m->len - cut, request->iv);
	rc6_rig_submit(rig);

	KUNIT_ASSERT_FALSE_MSG(rig->test,
			       rig->err || memcmp(rig->src.segments[0].data, out, cut) ||
			       memcmp(rig->dst.pages, out + cut, m->len - cut) ||
			       memcmp(request->iv, m->next_iv, BLOCK),
			       "%s, cut at %u", rig->driver->name, cut);
}

static void two_calls_equal_one(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	unsigned int cut;

	for_each_driver(rig, CBC | CTR) {
		rc6_rig_draw(rig, TWO_BATCHES + (rig->mode->whole_blocks ? 0 : 5));
		rc6_rig_check(rig);
		for (cut = 0; cut <= TWO_BATCHES; cut += BLOCK) {
			check_two_calls(rig, ENCRYPT, cut);
			check_two_calls(rig, DECRYPT, cut);
		}
	}
}

static bool takes_key_len(const struct rc6_driver *driver, unsigned int len)
{
	unsigned int one_key = (len - driver->mode->extra_key_len) >> driver->mode->two_keys;

	return rc6_mode_key_len(driver->mode, one_key) == len &&
	       rc6_driver_takes_key(driver, one_key);
}

static void bad_key_lengths(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	struct rc6_message *m = rig->m;

	for_each_driver(rig, OUR_DRIVERS) {
		rc6_rig_draw(rig, BLOCK);
		for (m->key_len = 0; m->key_len <= MAX_KEY; m->key_len++)
			if (!takes_key_len(rig->driver, m->key_len))
				KUNIT_ASSERT_EQ_MSG(test, rc6_rig_try_key(rig), -EINVAL,
						    "%s, key of %u bytes", rig->driver->name,
						    m->key_len);
		rc6_rig_expect(rig, ENCRYPT, -ENOKEY);
	}
}

static void bad_text_lengths(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	unsigned int len;

	for_each_driver(rig, ECB | CBC | XTS) {
		for (len = 0; len < SZ_8K; len += len < 300 ? 1 : 331) {
			if (rc6_rig_takes_len(rig, len))
				continue;
			rc6_rig_draw(rig, len);
			rc6_rig_set_key(rig);
			rc6_rig_expect(rig, ENCRYPT, -EINVAL);
			rc6_rig_expect(rig, DECRYPT, -EINVAL);
		}
	}
}

static void xts_refuses_equal_keys_if_asked(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;
	struct rc6_message *m = rig->m;

	for_each_driver(rig, XTS) {
		rc6_rig_draw(rig, BLOCK);
		memcpy(m->key + m->key_len / 2, m->key, m->key_len / 2);
		rc6_rig_check(rig);
		crypto_skcipher_set_flags(rig->skcipher, CRYPTO_TFM_REQ_FORBID_WEAK_KEYS);
		KUNIT_EXPECT_EQ(test, rc6_rig_try_key(rig), -EINVAL);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(every_key_length),
	KUNIT_CASE(every_length),
	KUNIT_CASE(lengths_around_4_kib),
	KUNIT_CASE(random_messages),
	KUNIT_CASE(segments_split_at_every_byte),
	KUNIT_CASE(guard_pages),
	KUNIT_CASE(assembly_equals_generic),
	KUNIT_CASE(native_gcm_equals_templates),
	KUNIT_CASE(counter_carries),
	KUNIT_CASE(xts_stealing_when_scattered),
	KUNIT_CASE(two_calls_equal_one),
	KUNIT_CASE(bad_key_lengths),
	KUNIT_CASE(bad_text_lengths),
	KUNIT_CASE(xts_refuses_equal_keys_if_asked),
	{}
};

RC6_SUITE(rc6_modes, cases);
