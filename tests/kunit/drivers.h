/* SPDX-License-Identifier: GPL-2.0 */
/* The drivers under test, and what each of their modes accepts. */
#ifndef _RC6_KUNIT_DRIVERS_H
#define _RC6_KUNIT_DRIVERS_H

#include <linux/bits.h>

#include "../../modes/rc6_backends.h"
#include "model.h"

#define MIN_KEY		16
#define MAX_ONE_KEY	255

/* Tests choose drivers by a mask of these. */
enum {
	ECB		= BIT(0),
	CBC		= BIT(1),
	CTR		= BIT(2),
	XTS		= BIT(3),
	GCM		= BIT(4),
	RFC4106		= BIT(5),
	/* The kernel's templates over RC6: those for the six modes above, and others */
	RIVALS		= BIT(6),
	CTS		= BIT(7),
	ESSIV		= BIT(8),
	RFC3686		= BIT(9),
	CCM		= BIT(10),
	AUTHENC		= BIT(11),

	SKCIPHERS	= ECB | CBC | CTR | XTS,
	AEADS		= GCM | RFC4106,
	OUR_DRIVERS	= SKCIPHERS | AEADS,
};

struct rc6_mode {
	const char *algorithm;
	rc6_model_fn *model;
	/* Makes a random message valid, where sizes alone do not. */
	void (*fix_up)(struct rc6_message *m);
	unsigned int iv_len, min_len;
	unsigned int extra_key_len;
	u64 tag_lens;		/* a bit for each, or none if it is no AEAD */
	bool two_keys, whole_blocks, returns_iv, serial_encryption;
};

struct rc6_driver {
	unsigned int kind;
	const struct rc6_mode *mode;
	const char *name;	/* NULL for the kernel's choice for the algorithm */
	enum rc6_backend backend;
	const char *peer;	/* another driver that must give the same bytes */
	bool unconfigured;	/* this kernel lacks the template */
};

/* Ends with an entry that has no mode. */
extern const struct rc6_driver rc6_test_drivers[];

bool rc6_driver_is_expected(const struct rc6_driver *driver);
/* The back end that should serve a request that names no driver. */
enum rc6_backend rc6_expected_backend(void);
enum rc6_backend rc6_expected_gcm_backend(void);
/* Whether a template instance's name shows that it wraps the best back end. */
bool rc6_name_has_best_backend(const char *name);

/* @one_key leaves out any salt. Our RFC 4106 drivers take fewer sizes than the template. */
static inline bool rc6_driver_takes_key(const struct rc6_driver *driver, unsigned int one_key)
{
	if (driver->kind == RFC4106)
		return one_key == 16 || one_key == 24 || one_key == 32;
	return one_key >= MIN_KEY && one_key <= MAX_ONE_KEY;
}

static inline unsigned int rc6_mode_key_len(const struct rc6_mode *mode, unsigned int one_key)
{
	return (mode->two_keys ? 2 : 1) * one_key + mode->extra_key_len;
}

#endif /* _RC6_KUNIT_DRIVERS_H */
