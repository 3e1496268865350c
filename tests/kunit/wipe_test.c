// SPDX-License-Identifier: GPL-2.0
/*
 * Nothing secret stays behind on the stack or in the vector registers.
 *
 * Searching for known values would miss what the compiler spills halfway through
 * a round. So we run a call under two keys with all that is public kept equal:
 * addresses, lengths, IV and ciphertext. A word of the dead stack that follows
 * the key is a secret. The keys take turns with no period, so that an address
 * from the allocator cannot follow them by chance.
 */

#include <crypto/internal/cipher.h>
#include <linux/irqflags.h>
#include <linux/kernel_stat.h>

#include "rig.h"

#define RUNS		12
#define MAX_TRIES	100
#define KEY_OF_RUN(n)	(hweight8(n) % 2)

/* Between the probe's frame and the call's, for the probe's own calls to use. */
#define GAP		512
#define DEPTH		(THREAD_SIZE / 4)

union remains {
	struct {
		u8 stack[DEPTH];
		struct rc6_vectors vectors;
	};
	u32 words[(DEPTH + sizeof(struct rc6_vectors)) / sizeof(u32)];
};

struct probe {
	struct rc6_rig *rig;
	void (*prepare)(struct probe *probe);
	void (*call)(struct probe *probe);
	struct crypto_cipher *cipher;
	union remains latest, runs[RUNS];
};

static noinline void call_below_gap(struct probe *probe)
{
	u8 gap[GAP];

	barrier_data(gap);
	probe->call(probe);
	barrier_data(gap);
}

/*
 * An interrupt would save live registers on the stack. But arm64 may refuse its vector
 * unit while they are off, so there we let them come, and return false if one did.
 */
static noinline bool collect_remains(struct probe *probe)
{
	u8 *dead_stack = __builtin_frame_address(0);
	unsigned long flags = 0, interrupts;

	OPTIMIZER_HIDE_VAR(dead_stack);
	dead_stack -= GAP + DEPTH;

	local_bh_disable();
	if (!IS_ENABLED(CONFIG_ARM64))
		local_irq_save(flags);
	interrupts = this_cpu_read(kstat.irqs_sum);
	rc6_vectors_plant_canary();
	memset(dead_stack, 0, DEPTH);
	call_below_gap(probe);
	memcpy(probe->latest.stack, dead_stack, DEPTH);
	rc6_vectors_save(&probe->latest.vectors);
	interrupts = this_cpu_read(kstat.irqs_sum) - interrupts;
	if (!IS_ENABLED(CONFIG_ARM64))
		local_irq_restore(flags);
	local_bh_enable();
	return !interrupts;
}

/* Not inlined, lest the choice of key be in a register that the call pushes. */
static noinline void prepare_run(struct probe *probe, unsigned int run)
{
	struct rc6_rig *rig = probe->rig;

	prandom_seed_state(&rig->rng, 1 + KEY_OF_RUN(run));
	prandom_bytes_state(&rig->rng, rig->m->key, rig->m->key_len);
	prandom_seed_state(&rig->rng, rig->m->len);
	if (probe->prepare)
		probe->prepare(probe);
}

static bool follows_key(const struct probe *probe, unsigned int word)
{
	unsigned int run;

	for (run = 2; run < RUNS; run++)
		if (probe->runs[run].words[word] != probe->runs[KEY_OF_RUN(run)].words[word])
			return false;
	return probe->runs[0].words[word] != probe->runs[1].words[word];
}

static unsigned int count_secret_words(struct probe *probe)
{
	unsigned int i, tries, count = 0;

	for (i = 0; i < RUNS; i++) {
		for (tries = 0; tries < MAX_TRIES; tries++) {
			prepare_run(probe, i);
			if (collect_remains(probe))
				break;
		}
		KUNIT_ASSERT_LT_MSG(probe->rig->test, tries, MAX_TRIES,
				    "every try was interrupted");
		probe->runs[i] = probe->latest;
	}
	for (i = 0; i < ARRAY_SIZE(probe->latest.words); i++)
		count += follows_key(probe, i);
	return count;
}

static struct probe *new_probe(struct kunit *test, void (*prepare)(struct probe *probe),
			       void (*call)(struct probe *probe))
{
	struct probe *probe = kunit_kzalloc(test, sizeof(*probe), GFP_KERNEL);

	if (IS_ENABLED(CONFIG_KASAN) || IS_ENABLED(CONFIG_KMSAN))
		kunit_skip(test, "this kernel forbids reading the dead stack");
	if (IS_ENABLED(CONFIG_STACK_GROWSUP) || rc6_context_obstacle(IN_ATOMIC_TASK))
		kunit_skip(test, "the probe does not suit this kernel");

	KUNIT_ASSERT_NOT_NULL(test, probe);
	probe->rig = test->priv;
	probe->rig->call.context = IN_ATOMIC_TASK;
	probe->prepare = prepare;
	probe->call = call;
	return probe;
}

static void assert_no_secrets(struct probe *probe, const char *action)
{
	const struct rc6_rig *rig = probe->rig;

	KUNIT_ASSERT_EQ_MSG(rig->test, count_secret_words(probe), 0,
			    "%s leaves secrets after %s (key %u, text %u, %u segments)",
			    rig->driver->name, action, rig->m->key_len, rig->m->len,
			    rig->src.count);
}

static void leak_a_word(struct probe *probe)
{
	u32 copy = get_unaligned_le32(probe->rig->m->key);

	barrier_data(&copy);
}

static void wipe_probe_finds_a_planted_word(struct kunit *test)
{
	struct probe *probe = new_probe(test, NULL, leak_a_word);

	probe->rig->m->key_len = MIN_KEY;
	KUNIT_EXPECT_GT(test, count_secret_words(probe), 0);
}

static void use_bare_cipher(struct probe *probe)
{
	struct rc6_message *m = probe->rig->m;

	probe->rig->err = crypto_cipher_setkey(probe->cipher, m->key, m->key_len);
	if (m->len == BLOCK)
		crypto_cipher_encrypt_one(probe->cipher, m->cipher, m->plain);
	else if (m->len)
		crypto_cipher_decrypt_one(probe->cipher, m->cipher, m->plain);
}

static void wipe_after_the_bare_cipher(struct kunit *test)
{
	static const char * const actions[] = { "setkey", "encrypting", "decrypting" };
	struct probe *probe = new_probe(test, NULL, use_bare_cipher);
	struct rc6_message *m = probe->rig->m;
	unsigned int i;

	probe->cipher = crypto_alloc_cipher("rc6-generic", 0, 0);
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, probe->cipher);
	m->key_len = MAX_ONE_KEY;
	for (i = 0; i < ARRAY_SIZE(actions); i++) {
		m->len = i * BLOCK;
		KUNIT_EXPECT_EQ_MSG(test, count_secret_words(probe), 0, "after %s", actions[i]);
		KUNIT_EXPECT_EQ(test, probe->rig->err, 0);
	}
	crypto_free_cipher(probe->cipher);
}

static void set_key(struct probe *probe)
{
	struct rc6_rig *rig = probe->rig;

	if (rig->aead)
		rig->err = crypto_aead_setkey(rig->aead, rig->m->key, rig->m->key_len);
	else
		rig->err = crypto_skcipher_setkey(rig->skcipher, rig->m->key, rig->m->key_len);
}

static void wipe_after_key_setup(struct kunit *test)
{
	static const unsigned int lens[] = { MIN_KEY, 32, 33, MAX_ONE_KEY };
	struct probe *probe = new_probe(test, NULL, set_key);
	struct rc6_rig *rig = probe->rig;
	unsigned int i;

	for_each_driver(rig, OUR_DRIVERS) {
		for (i = 0; i < ARRAY_SIZE(lens); i++) {
			if (!rc6_driver_takes_key(rig->driver, lens[i]))
				continue;
			rc6_rig_draw_key(rig, lens[i]);
			assert_no_secrets(probe, "setkey");
			KUNIT_EXPECT_EQ(test, rig->err, 0);
		}
	}
}

/* An AEAD's tag is wrong under both keys, so the right one counts as a secret. */
static void prepare_decryption(struct probe *probe)
{
	rc6_rig_set_key(probe->rig);
	rc6_rig_prepare(probe->rig, DECRYPT);
}

static void prepare_encryption(struct probe *probe)
{
	struct rc6_rig *rig = probe->rig;

	/* Find the plaintext that gives the common ciphertext. GCM's text is its own inverse. */
	memcpy(rig->m->plain, rig->m->cipher, rig->m->aad_len + rig->m->len);
	rc6_rig_set_key(rig);
	rc6_rig_prepare(rig, rig->aead ? ENCRYPT : DECRYPT);
	rc6_rig_submit(rig);
	rc6_rig_read_output(rig, rig->m->plain);
	rc6_rig_prepare(rig, ENCRYPT);
}

static void submit(struct probe *probe)
{
	rc6_rig_submit(probe->rig);
}

static void check_request(struct probe *probe, unsigned int len, enum rc6_layout layout)
{
	struct rc6_rig *rig = probe->rig;

	rc6_rig_draw(rig, len);
	rig->mode->model(rig->m);
	rig->layout = layout;

	probe->prepare = prepare_encryption;
	assert_no_secrets(probe, "encrypting");
	KUNIT_ASSERT_EQ(rig->test, rig->err, 0);

	probe->prepare = prepare_decryption;
	assert_no_secrets(probe, "decrypting");
	KUNIT_ASSERT_EQ(rig->test, rig->err, rig->aead ? -EBADMSG : 0);
}

static void wipe_after_requests(struct kunit *test)
{
	/* Each width of the portable code and of the assembly, with and without a tail. */
	static const unsigned int lens[] = {
		5, 16, 21, 32, 48, 64, 112, 128, 133, 192, 256, 384, 400, 512, 517, 768, 1424,
		4096, 4203,
	};
	struct probe *probe = new_probe(test, NULL, submit);
	struct rc6_rig *rig = probe->rig;
	unsigned int i;

	for_each_driver(rig, OUR_DRIVERS) {
		for (i = 0; i < ARRAY_SIZE(lens); i++) {
			if (!rc6_rig_takes_len(rig, lens[i]))
				continue;
			check_request(probe, lens[i], LINEAR);
			check_request(probe, lens[i], SCATTERED);
			cond_resched();
		}
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(wipe_probe_finds_a_planted_word),
	KUNIT_CASE(wipe_after_the_bare_cipher),
	KUNIT_CASE(wipe_after_key_setup),
	KUNIT_CASE(wipe_after_requests),
	{}
};

RC6_SUITE(rc6_wipe, cases);
