/* SPDX-License-Identifier: GPL-2.0 */
/* GHASH, the hash function of GCM, in constant time. */
#ifndef _RC6_GHASH_H
#define _RC6_GHASH_H

#include "rc6_backends.h"

#define RC6_GHASH_POWERS	16

/* Field elements are two words, the low one first. The assembly knows this layout. */
struct rc6_ghash_key {
	u64 powers[RC6_GHASH_POWERS][2];	/* H^16 down to H */
	u64 folded[RC6_GHASH_POWERS][2];	/* each power's words, XORed, twice over */
};

void rc6_ghash_set_key(struct rc6_ghash_key *key, const u8 *h);

void rc6_ghash_update_in_runs(const struct rc6_ghash_key *key, u64 *hash, const u8 *src,
			      unsigned int len, const u64 *lengths, enum rc6_ghash_impl impl);

/*
 * Absorb @len bytes into @hash, which starts as two zero words. A partial block is
 * padded with zeros. Unless @lengths is NULL, that field element follows as one more
 * block. For any @impl but RC6_GHASH_GENERIC, a caller in the kernel must hold the
 * vector unit.
 */
static __always_inline void rc6_ghash_update(const struct rc6_ghash_key *key, u64 *hash,
					     const u8 *src, unsigned int len, const u64 *lengths,
					     enum rc6_ghash_impl impl)
{
	if (!len && !lengths)
		return;
	if (impl == RC6_GHASH_GENERIC || !RC6_ARCH_GHASH_TAKES_ANY_LENGTH)
		rc6_ghash_update_in_runs(key, hash, src, len, lengths, impl);
	else
		rc6_arch_ghash(impl, key, hash, src, len, lengths);
}

/* Set @dst to the 16-byte digest, XORed with @mask. */
static inline void rc6_ghash_xor_digest(u8 *dst, const u8 *mask, const u64 *hash)
{
	put_unaligned_be64(get_unaligned_be64(mask) ^ hash[1], dst);
	put_unaligned_be64(get_unaligned_be64(mask + 8) ^ hash[0], dst + 8);
}

#endif /* _RC6_GHASH_H */
