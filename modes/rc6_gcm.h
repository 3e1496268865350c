/* SPDX-License-Identifier: GPL-2.0 */
/*
 * GCM with a 96-bit IV over contiguous memory.
 *
 * Call start, then add_aad, then encrypt or decrypt, then finish. The data and
 * the text may each come in pieces, of which all but the last are whole blocks,
 * and which add up to the lengths that start was given. The @impl may change from
 * call to call.
 */
#ifndef _RC6_GCM_H
#define _RC6_GCM_H

#include "rc6_ghash.h"

#define RC6_GCM_IV_SIZE		12
#define RC6_GCM_TAG_SIZE	16

/* The code that does each half of GCM. rc6_modes.h and rc6_ghash.h have the rules. */
struct rc6_gcm_impl {
	enum rc6_backend cipher;
	enum rc6_ghash_impl ghash;
};

/* The fastest GCM on @backend. The portable one stays clear of the vector unit. */
static __always_inline struct rc6_gcm_impl rc6_gcm_impl_for(enum rc6_backend backend)
{
	return (struct rc6_gcm_impl){
		backend, backend == RC6_GENERIC ? RC6_GHASH_GENERIC : rc6_arch_best_ghash(backend),
	};
}

struct rc6_gcm_key {
	struct rc6_ctx cipher;
	struct rc6_ghash_key ghash;
};

struct rc6_gcm_state {
	const struct rc6_gcm_key *key;
	u64 hash[2];
	u64 bit_lengths[2];	/* of the text, and of the associated data */
	/* The assembly finds the tag's mask after the counter. */
	u8 counter[RC6_BLOCK_SIZE];
	u8 tag_mask[RC6_BLOCK_SIZE];
	bool have_tag_mask;
	unsigned int text_left;
};

int rc6_gcm_set_key(struct rc6_gcm_key *key, const u8 *raw, unsigned int len);

void rc6_gcm_start(struct rc6_gcm_state *state, const struct rc6_gcm_key *key,
		   const u8 *iv, unsigned int aad_len, unsigned int text_len);
void rc6_gcm_add_aad(struct rc6_gcm_state *state, const u8 *aad, unsigned int len,
		     struct rc6_gcm_impl impl);
void rc6_gcm_encrypt(struct rc6_gcm_state *state, u8 *dst, const u8 *src,
		     unsigned int len, struct rc6_gcm_impl impl);
void rc6_gcm_decrypt(struct rc6_gcm_state *state, u8 *dst, const u8 *src,
		     unsigned int len, struct rc6_gcm_impl impl);
/* Write the whole tag, and wipe the secrets in @state. */
void rc6_gcm_finish(struct rc6_gcm_state *state, u8 *tag, struct rc6_gcm_impl impl);

#endif /* _RC6_GCM_H */
