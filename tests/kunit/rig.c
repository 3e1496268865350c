// SPDX-License-Identifier: GPL-2.0

#include <linux/module.h>
#include <linux/sched.h>
#include <linux/vmalloc.h>

#include "rig.h"

#define REQUEST_SIZE	SZ_4K
/* A linear request this long must reach the assembly, wherever a page ends. */
#define SURELY_SIMD	1024

static unsigned long seed = 1998;
module_param(seed, ulong, 0444);
MODULE_PARM_DESC(seed, "what the random keys, messages and layouts derive from");

static char *only = "";
module_param(only, charp, 0444);
MODULE_PARM_DESC(only, "leave out the drivers whose names lack this text, to save time");

static struct rc6_rig *new_rig(struct kunit *test)
{
	struct rc6_rig *rig = kunit_kzalloc(test, sizeof(*rig), GFP_KERNEL);

	if (!rig)
		return NULL;
	rig->test = test;
	rig->m = kunit_kzalloc(test, sizeof(*rig->m), GFP_KERNEL);
	rig->request = kunit_kzalloc(test, REQUEST_SIZE, GFP_KERNEL);
	rig->seen = kunit_kmalloc(test, MAX_MESSAGE, GFP_KERNEL);
	rig->src.pages = kunit_kmalloc(test, ARENA_SIZE, GFP_KERNEL);
	rig->dst.pages = kunit_kmalloc(test, ARENA_SIZE, GFP_KERNEL);
	rig->iv.pages = kunit_kmalloc(test, ARENA_SIZE, GFP_KERNEL);
	prandom_seed_state(&rig->rng, seed);

	return rig->m && rig->request && rig->seen && rig->src.pages && rig->dst.pages &&
	       rig->iv.pages ? rig : NULL;
}

int rc6_rig_init(struct kunit *test)
{
	test->priv = new_rig(test);
	return test->priv ? 0 : -ENOMEM;
}

static void close_driver(struct rc6_rig *rig)
{
	if (rig->skcipher)
		crypto_free_skcipher(rig->skcipher);
	if (rig->aead)
		crypto_free_aead(rig->aead);
	rig->skcipher = NULL;
	rig->aead = NULL;
}

void rc6_rig_exit(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;

	if (!rig)
		return;
	close_driver(rig);
	vfree(rig->src.guarded);
	vfree(rig->dst.guarded);
	vfree(rig->iv.guarded);
}

void rc6_rig_add_guard_pages(struct rc6_rig *rig)
{
	rig->src.guarded = vmalloc(ARENA_SIZE);
	rig->dst.guarded = vmalloc(ARENA_SIZE);
	rig->iv.guarded = vmalloc(ARENA_SIZE);
	KUNIT_ASSERT_TRUE(rig->test, rig->src.guarded && rig->dst.guarded && rig->iv.guarded);
}

void rc6_rig_fork(struct rc6_rig *rig, struct rc6_rig **child)
{
	if (!*child)
		*child = new_rig(rig->test);
	KUNIT_ASSERT_NOT_NULL(rig->test, *child);

	(*child)->driver = rig->driver;
	(*child)->mode = rig->mode;
	(*child)->skcipher = rig->skcipher;
	(*child)->aead = rig->aead;
	prandom_seed_state(&(*child)->rng, prandom_u32_state(&rig->rng));
}

struct crypto_tfm *rc6_rig_tfm(const struct rc6_rig *rig)
{
	return rig->aead ? crypto_aead_tfm(rig->aead) : crypto_skcipher_tfm(rig->skcipher);
}

const char *rc6_rig_open(struct rc6_rig *rig, const char *name)
{
	size_t request_size;
	void *tfm;

	close_driver(rig);
	/* The mask asks for a synchronous driver. */
	if (rig->mode->tag_lens)
		tfm = crypto_alloc_aead(name, 0, CRYPTO_ALG_ASYNC);
	else
		tfm = crypto_alloc_skcipher(name, 0, CRYPTO_ALG_ASYNC);
	KUNIT_ASSERT_EQ_MSG(rig->test, PTR_ERR_OR_ZERO(tfm), 0, "cannot get %s", name);

	if (rig->mode->tag_lens) {
		rig->aead = tfm;
		request_size = sizeof(struct aead_request) + crypto_aead_reqsize(tfm);
	} else {
		rig->skcipher = tfm;
		request_size = sizeof(struct skcipher_request) + crypto_skcipher_reqsize(tfm);
	}
	KUNIT_ASSERT_LE(rig->test, request_size, REQUEST_SIZE);
	KUNIT_ASSERT_STREQ(rig->test, crypto_tfm_alg_name(rc6_rig_tfm(rig)), rig->mode->algorithm);
	return crypto_tfm_alg_driver_name(rc6_rig_tfm(rig));
}

static bool is_wanted(const struct rc6_driver *driver)
{
	return rc6_driver_is_expected(driver) && (!driver->name || strstr(driver->name, only));
}

bool rc6_rig_next_driver(struct rc6_rig *rig, unsigned int kinds)
{
	const struct rc6_driver *driver = rig->driver ? rig->driver + 1 : rc6_test_drivers;
	const char *got;

	while (driver->mode && !(driver->kind & kinds && is_wanted(driver)))
		driver++;
	if (!driver->mode && !rig->driver)
		kunit_skip(rig->test, "no such driver for this CPU and kernel");
	if (!driver->mode)
		return false;

	rig->driver = driver;
	rig->mode = driver->mode;
	got = rc6_rig_open(rig, driver->name ?: driver->mode->algorithm);
	if (driver->name)
		KUNIT_ASSERT_STREQ(rig->test, got, driver->name);
	else
		KUNIT_ASSERT_TRUE_MSG(rig->test, rc6_name_has_best_backend(got),
				      "%s is not built on the best driver", got);
	return true;
}

bool rc6_rig_takes_len(const struct rc6_rig *rig, unsigned int len)
{
	return len >= rig->mode->min_len && !(rig->mode->whole_blocks && len % BLOCK);
}

unsigned int rc6_rig_random_len(struct rc6_rig *rig)
{
	static const unsigned int limits[] = { 40, 300, TWO_BATCHES, TWO_BATCHES, 4200, MAX_TEXT };
	unsigned int limit = limits[random_below(&rig->rng, ARRAY_SIZE(limits))];
	unsigned int len = random_below(&rig->rng, limit + 1);

	if (rig->mode->whole_blocks || !random_below(&rig->rng, 4))
		len = round_down(len, BLOCK);
	return max(len, rig->mode->min_len);
}

void rc6_rig_draw_key(struct rc6_rig *rig, unsigned int one_key_len)
{
	rig->m->key_len = rc6_mode_key_len(rig->mode, one_key_len);
	prandom_bytes_state(&rig->rng, rig->m->key, rig->m->key_len);
}

void rc6_rig_draw(struct rc6_rig *rig, unsigned int len)
{
	struct rnd_state *rng = &rig->rng;
	struct rc6_message *m = rig->m;
	unsigned int key_len;

	m->len = len;
	m->aad_len = 0;
	m->tag_len = 0;
	if (rig->mode->tag_lens) {
		if (random_below(rng, 4))
			m->aad_len = random_below(rng, random_below(rng, 4) ? 40 : 300);
		while (!(rig->mode->tag_lens & BIT_ULL(m->tag_len)))
			m->tag_len = random_below(rng, MAX_TAG + 1);
	}
	do
		key_len = random_below(rng, 4) ? 16 + 8 * random_below(rng, 3) :
						 random_below(rng, MAX_ONE_KEY + 1);
	while (!rc6_driver_takes_key(rig->driver, key_len));
	rc6_rig_draw_key(rig, key_len);
	prandom_bytes_state(rng, m->iv, BLOCK);
	if (rig->mode->fix_up)
		rig->mode->fix_up(m);
	prandom_bytes_state(rng, m->plain, m->aad_len + m->len);

	rig->layout = random_below(rng, 2) ? LINEAR : SCATTERED;
	rig->in_place = random_below(rng, 2);
}

/* For a key or an IV, which are never scattered. */
static u8 *place_linear(struct rc6_rig *rig, const u8 *data, unsigned int len)
{
	enum rc6_layout layout = rig->layout;

	if (layout == SCATTERED || layout == SPLIT)
		layout = LINEAR;
	rc6_buffer_lay_out(&rig->iv, len, layout, 0, &rig->rng);
	rc6_buffer_write(&rig->iv, data, len);
	return rig->iv.segments[0].data;
}

int rc6_rig_try_key(struct rc6_rig *rig)
{
	const struct rc6_message *m = rig->m;
	const u8 *key = place_linear(rig, m->key, m->key_len);

	if (rig->skcipher)
		return crypto_skcipher_setkey(rig->skcipher, key, m->key_len);
	return crypto_aead_setkey(rig->aead, key, m->key_len) ?:
	       crypto_aead_setauthsize(rig->aead, m->tag_len);
}

void rc6_rig_set_key(struct rc6_rig *rig)
{
	rig->err = rc6_rig_try_key(rig);
	rc6_rig_report(rig, rig->err ? "it refused the key or the tag size" : NULL);
}

/* What goes in to encrypt is what comes out of decrypting, and the reverse. */
static const u8 *input(const struct rc6_message *m, enum rc6_direction direction)
{
	return direction == ENCRYPT ? m->plain : m->cipher;
}

static unsigned int input_len(const struct rc6_message *m, enum rc6_direction direction)
{
	return m->aad_len + m->len + (direction == ENCRYPT ? 0 : m->tag_len);
}

static struct rc6_buffer *destination(struct rc6_rig *rig)
{
	return rig->in_place ? &rig->src : &rig->dst;
}

void rc6_rig_prepare(struct rc6_rig *rig, enum rc6_direction direction)
{
	u32 flags = rig->call.context == IN_TASK ? CRYPTO_TFM_REQ_MAY_SLEEP : 0;
	const struct rc6_message *m = rig->m;
	unsigned int in_len = input_len(m, direction), out_len = input_len(m, !direction);
	struct scatterlist *src = rig->src.sg, *dst = destination(rig)->sg;
	u8 *iv = place_linear(rig, m->iv, rig->mode->iv_len);

	rig->direction = direction;
	rc6_buffer_lay_out(&rig->src, rig->in_place ? max(in_len, out_len) : in_len,
			   rig->layout, rig->split, &rig->rng);
	rc6_buffer_write(&rig->src, input(m, direction), in_len);
	if (!rig->in_place) {
		/* Either list may be the only scattered one. */
		bool linear = rig->layout == SCATTERED && !random_below(&rig->rng, 4);

		rc6_buffer_lay_out(&rig->dst, out_len, linear ? LINEAR : rig->layout,
				   rig->split, &rig->rng);
	}

	if (rig->aead) {
		aead_request_set_tfm(rig->request, rig->aead);
		aead_request_set_callback(rig->request, flags, NULL, NULL);
		aead_request_set_ad(rig->request, m->aad_len);
		aead_request_set_crypt(rig->request, src, dst, in_len - m->aad_len, iv);
	} else {
		skcipher_request_set_tfm(rig->request, rig->skcipher);
		skcipher_request_set_callback(rig->request, flags, NULL, NULL);
		skcipher_request_set_crypt(rig->request, src, dst, in_len,
					   rig->mode->iv_len ? iv : NULL);
	}
}

void rc6_rig_submit(struct rc6_rig *rig)
{
	if (rig->aead && rig->direction == ENCRYPT)
		rig->err = crypto_aead_encrypt(rig->request);
	else if (rig->aead)
		rig->err = crypto_aead_decrypt(rig->request);
	else if (rig->direction == ENCRYPT)
		rig->err = crypto_skcipher_encrypt(rig->request);
	else
		rig->err = crypto_skcipher_decrypt(rig->request);
}

void rc6_rig_read_output(struct rc6_rig *rig, u8 *output)
{
	rc6_buffer_read(destination(rig), output, input_len(rig->m, !rig->direction));
	/* Out of place, a driver need not copy the associated data. */
	if (!rig->in_place)
		memcpy(output, input(rig->m, rig->direction), rig->m->aad_len);
}

static bool source_is_intact(struct rc6_rig *rig)
{
	unsigned int len = input_len(rig->m, rig->direction);

	rc6_buffer_read(&rig->src, rig->seen, len);
	return !memcmp(rig->seen, input(rig->m, rig->direction), len);
}

static const char *check_memory(struct rc6_rig *rig)
{
	bool refused = rig->err && rig->err != -EBADMSG;

	if (!rc6_buffer_guards_intact(&rig->src) || !rc6_buffer_guards_intact(destination(rig)) ||
	    !rc6_buffer_guards_intact(&rig->iv))
		return "it wrote outside a buffer";
	if ((refused || !rig->in_place) && !source_is_intact(rig))
		return "it changed the source";
	if (refused && !rig->in_place && !rc6_buffer_is_blank(&rig->dst))
		return "it refused the request, but wrote output";
	return NULL;
}

static const char *check_output(struct rc6_rig *rig)
{
	const struct rc6_message *m = rig->m;
	const u8 *iv = rig->iv.segments[0].data;

	rc6_rig_read_output(rig, rig->seen);
	if (memcmp(rig->seen, input(m, !rig->direction), input_len(m, !rig->direction)))
		return "the output is wrong";
	if (rig->mode->returns_iv && memcmp(iv, m->next_iv, BLOCK))
		return "the returned IV is wrong";
	if (!rig->mode->returns_iv && rig->driver->kind & OUR_DRIVERS &&
	    memcmp(iv, m->iv, rig->mode->iv_len))
		return "it changed the IV";
	return NULL;
}

static const char *check_which_code_ran(struct rc6_rig *rig)
{
	const struct rc6_call *call = &rig->call;
	bool serial = rig->mode->serial_encryption && rig->direction == ENCRYPT;

	if (!call->watched)
		return NULL;
	if (rig->driver->backend == RC6_GENERIC || call->context == IN_NESTED_SOFTIRQ ||
	    call->context == WITH_SIMD_OFF)
		return call->vectors_changed ? "it used the vector registers" : NULL;
	if (rig->layout == LINEAR && rig->m->len >= SURELY_SIMD && !serial &&
	    call->vectors_changed != rc6_vectors_of(rig->driver->backend))
		return "its own assembly did not run, or did not clear all its registers";
	return call->vectors_clean ? NULL : "it left something in a vector or mask register";
}

static void submit_call(struct rc6_call *call)
{
	rc6_rig_submit(container_of(call, struct rc6_rig, call));
}

const char *rc6_rig_run(struct rc6_rig *rig, enum rc6_direction direction, int expected_err)
{
	cond_resched();
	rc6_rig_prepare(rig, direction);
	rig->call.fn = submit_call;
	/* SSE instructions leave the rest of a wider register as it was. */
	rig->call.vector_size = rig->driver->backend == RC6_CLMUL ? 16 : VECTOR_SIZE;
	rc6_context_call(&rig->call);

	if (rig->call.error)
		return rig->call.error;
	if (rig->err != expected_err)
		return "the return value is wrong";
	if (rig->err)
		return check_memory(rig);
	return check_memory(rig) ?: check_output(rig) ?: check_which_code_ran(rig);
}

void rc6_rig_report(struct rc6_rig *rig, const char *problem)
{
	const struct rc6_message *m = rig->m;

	if (!problem)
		return;
	KUNIT_ASSERT_NULL_MSG(rig->test, problem,
			      "%s: %s (%s %s, %u to %u segments, key %u, data %u, text %u, tag %u, returned %d)",
			      crypto_tfm_alg_driver_name(rc6_rig_tfm(rig)), problem,
			      rig->direction == ENCRYPT ? "encrypting" : "decrypting",
			      rig->in_place ? "in place" : "out of place",
			      rig->src.count, destination(rig)->count,
			      m->key_len, m->aad_len, m->len, m->tag_len, rig->err);
}

void rc6_rig_expect(struct rc6_rig *rig, enum rc6_direction direction, int expected_err)
{
	rc6_rig_report(rig, rc6_rig_run(rig, direction, expected_err));
}

void rc6_rig_check(struct rc6_rig *rig)
{
	rig->mode->model(rig->m);
	rc6_rig_set_key(rig);
	rc6_rig_expect(rig, ENCRYPT, 0);
	rc6_rig_expect(rig, DECRYPT, 0);
}

void rc6_rig_check_random(struct rc6_rig *rig, unsigned int count)
{
	while (count--) {
		rc6_rig_draw(rig, rc6_rig_random_len(rig));
		rc6_rig_check(rig);
	}
}

MODULE_DESCRIPTION("KUnit tests for RC6");
MODULE_LICENSE("GPL");
MODULE_SOFTDEP("pre: rc6");
/* This is MODULE_IMPORT_NS(), without the question of whether its argument takes quotes. */
MODULE_INFO(import_ns, "CRYPTO_INTERNAL");
