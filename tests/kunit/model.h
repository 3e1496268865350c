/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the drivers are tested against: RC6 and the modes, written from the paper
 * and the standards, a byte at a time, and sharing nothing with rc6.ko.
 *
 * It only encrypts. Decryption is right if it turns that back into the plaintext.
 */
#ifndef _RC6_KUNIT_MODEL_H
#define _RC6_KUNIT_MODEL_H

#include <linux/types.h>

#define BLOCK		16
#define MAX_KEY		520
#define MAX_AAD		9000
#ifndef MAX_TEXT
#define MAX_TEXT	20000
#endif
#define MAX_TAG		32
#define MAX_MESSAGE	(MAX_AAD + MAX_TEXT + MAX_TAG)

/* An authenc() key is a header, the HMAC key and then the cipher's. */
#define AUTHENC_HEADER	8
#define AUTHENC_MAC_KEY	32

struct rc6_message {
	unsigned int key_len, aad_len, len, tag_len;
	u8 key[MAX_KEY];		/* as setkey() takes it */
	u8 iv[BLOCK];
	u8 plain[MAX_MESSAGE];		/* associated data, text */

	/* The model fills in the rest. */
	u8 cipher[MAX_MESSAGE];		/* associated data, text, tag */
	u8 next_iv[BLOCK];		/* CBC and CTR only */
	u8 scratch[64 + MAX_MESSAGE];
};

typedef void rc6_model_fn(struct rc6_message *m);

rc6_model_fn rc6_model_ecb, rc6_model_cbc, rc6_model_ctr, rc6_model_xts;
rc6_model_fn rc6_model_cts, rc6_model_essiv, rc6_model_rfc3686;
rc6_model_fn rc6_model_gcm, rc6_model_rfc4106, rc6_model_ccm, rc6_model_authenc;
/* The first block of @m->cipher becomes the MAC of the text. */
rc6_model_fn rc6_model_cmac;

#endif /* _RC6_KUNIT_MODEL_H */
