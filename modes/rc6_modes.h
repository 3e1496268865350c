/* SPDX-License-Identifier: GPL-2.0 */
/*
 * ECB, CBC, CTR and XTS over contiguous memory.
 *
 * @len is in bytes. @iv is 16 bytes and is advanced, so that a message can be
 * split between calls at any block boundary; ECB ignores it. @backend must be
 * usable on this CPU, and for any but RC6_GENERIC a caller in the kernel must
 * hold the vector unit. Every back end gives the same result.
 */
#ifndef _RC6_MODES_H
#define _RC6_MODES_H

#include "rc6_backends.h"

typedef void rc6_mode_fn(const struct rc6_ctx *key, u8 *dst, const u8 *src,
			 unsigned int len, u8 *iv, enum rc6_backend backend);

/* Whole blocks only. CBC encryption is serial and ignores @backend. */
rc6_mode_fn rc6_encrypt_ecb, rc6_decrypt_ecb;
rc6_mode_fn rc6_encrypt_cbc, rc6_decrypt_cbc;

/* Any length. The counter is all of @iv, big-endian; a partial block uses one up. */
rc6_mode_fn rc6_crypt_ctr;

/*
 * At least one block; a partial block steals ciphertext and ends the message.
 * @iv is the tweak, which is the sector's IV encrypted with the second key.
 */
rc6_mode_fn rc6_encrypt_xts, rc6_decrypt_xts;

#endif /* _RC6_MODES_H */
