/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rig puts one message at a time through a driver, by the crypto API alone,
 * and checks all that can be seen from outside. A test goes:
 *
 *	for_each_driver(rig, CTR | XTS) {
 *		rc6_rig_draw(rig, 100);		a random message of 100 bytes
 *		rig->m->iv[0] = 0;		what the test is about
 *		rc6_rig_check(rig);		both directions against the model
 *	}
 */
#ifndef _RC6_KUNIT_RIG_H
#define _RC6_KUNIT_RIG_H

#include <crypto/aead.h>
#include <crypto/skcipher.h>
#include <kunit/test.h>

#include "../../compat.h"
#include "buffer.h"
#include "context.h"
#include "drivers.h"

/* Twice the 64 blocks that the widest assembly takes at once, and two more. */
#define TWO_BATCHES	(130 * BLOCK)

enum rc6_direction { ENCRYPT, DECRYPT };

struct rc6_rig {
	struct kunit *test;
	struct rnd_state rng;
	const struct rc6_driver *driver;
	const struct rc6_mode *mode;
	struct crypto_skcipher *skcipher;	/* one of these two is set */
	struct crypto_aead *aead;

	/* The next request. rc6_rig_draw() chooses all but the context. */
	struct rc6_message *m;
	enum rc6_layout layout;
	unsigned int split;
	bool in_place;
	struct rc6_call call;

	enum rc6_direction direction;
	void *request;
	int err;
	struct rc6_buffer src, dst, iv;
	u8 *seen;
};

/* For struct kunit_suite. They keep a rig in test->priv. */
int rc6_rig_init(struct kunit *test);
void rc6_rig_exit(struct kunit *test);

#define RC6_SUITE(suite_name, cases)			\
	static struct kunit_suite suite_name = {	\
		.name = #suite_name,			\
		.init = rc6_rig_init,			\
		.exit = rc6_rig_exit,			\
		.test_cases = cases,			\
	};						\
	kunit_test_suite(suite_name)

/* Those of @kinds that this CPU should have. Skips the test if there are none. */
#define for_each_driver(rig, kinds) \
	for ((rig)->driver = NULL; rc6_rig_next_driver(rig, kinds);)

bool rc6_rig_next_driver(struct rc6_rig *rig, unsigned int kinds);
/* Change to another driver of the same mode, and return the name of what came. */
const char *rc6_rig_open(struct rc6_rig *rig, const char *name);
struct crypto_tfm *rc6_rig_tfm(const struct rc6_rig *rig);
/* A rig of its own for another thread, which borrows @rig's transform and key. */
void rc6_rig_fork(struct rc6_rig *rig, struct rc6_rig **child);
void rc6_rig_add_guard_pages(struct rc6_rig *rig);

/* Mostly short, and valid for the mode. */
unsigned int rc6_rig_random_len(struct rc6_rig *rig);
bool rc6_rig_takes_len(const struct rc6_rig *rig, unsigned int len);
void rc6_rig_draw(struct rc6_rig *rig, unsigned int len);
void rc6_rig_draw_key(struct rc6_rig *rig, unsigned int one_key_len);

/* Runs the model, sets the key and checks both directions. */
void rc6_rig_check(struct rc6_rig *rig);
/* The same for @count random messages. */
void rc6_rig_check_random(struct rc6_rig *rig, unsigned int count);

/* The parts of that, for tests that do something else in between. */
int rc6_rig_try_key(struct rc6_rig *rig);
void rc6_rig_set_key(struct rc6_rig *rig);
void rc6_rig_prepare(struct rc6_rig *rig, enum rc6_direction direction);
void rc6_rig_submit(struct rc6_rig *rig);
void rc6_rig_read_output(struct rc6_rig *rig, u8 *output);
/* Returns what was wrong, or NULL. Asserts nothing, so any thread may call it. */
const char *rc6_rig_run(struct rc6_rig *rig, enum rc6_direction direction, int expected_err);
void rc6_rig_expect(struct rc6_rig *rig, enum rc6_direction direction, int expected_err);
/* Ends the test with a description of the last request, unless @problem is NULL. */
void rc6_rig_report(struct rc6_rig *rig, const char *problem);

#endif /* _RC6_KUNIT_RIG_H */
