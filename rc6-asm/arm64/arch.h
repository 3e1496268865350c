/* SPDX-License-Identifier: GPL-2.0 */
/* The arm64 assembly, and when it may run. ../arch.h explains each name. */
#ifndef _RC6_ASM_ARM64_ARCH_H
#define _RC6_ASM_ARM64_ARCH_H

/*
 * The NEON code always computes at least two groups of four blocks, and the kernel
 * must first save the vector registers. Shorter requests go to the portable code.
 */
#define ARM64_NEON_MIN_BLOCKS	8

rc6_asm_ecb_fn rc6_neon_ecb_encrypt, rc6_neon_ecb_decrypt;
rc6_asm_iv_fn rc6_neon_cbc_decrypt, rc6_neon_ctr32;
rc6_asm_iv_fn rc6_neon_xts_encrypt, rc6_neon_xts_decrypt;

static inline bool rc6_arch_has_backend(enum rc6_backend backend)
{
	return backend == RC6_NEON && cpu_have_named_feature(ASIMD);
}

static inline bool rc6_arch_avoids(enum rc6_backend backend)
{
	return false;
}

static __always_inline bool rc6_arch_takes(enum rc6_backend backend, unsigned int len)
{
	return backend == RC6_NEON && len >= ARM64_NEON_MIN_BLOCKS * RC6_BLOCK_SIZE;
}

static __always_inline bool rc6_arch_takes_partial_block(enum rc6_backend backend,
							 unsigned int len)
{
	return false;
}

#define rc6_arch_call(backend, entry, ...)	rc6_neon_##entry(__VA_ARGS__)

static __always_inline bool rc6_arch_takes_gcm_ctr(enum rc6_backend backend, unsigned int len)
{
	return false;
}

static inline void rc6_arch_gcm_ctr(enum rc6_backend backend, const struct rc6_ctx *key,
				    u8 *dst, const u8 *src, unsigned int len, u8 *iv) { }

enum rc6_ghash_impl { RC6_GHASH_GENERIC, RC6_GHASH_NEON, RC6_GHASH_PMULL };

asmlinkage void rc6_neon_ghash_run(const struct rc6_ghash_key *key, u64 *hash, const u8 *src,
				   unsigned int len);
asmlinkage void rc6_pmull_ghash_run(const struct rc6_ghash_key *key, u64 *hash, const u8 *src,
				    unsigned int len);

static __always_inline enum rc6_ghash_impl rc6_arch_best_ghash(enum rc6_backend backend)
{
	return cpu_have_named_feature(PMULL) ? RC6_GHASH_PMULL : RC6_GHASH_NEON;
}

#define RC6_ARCH_GHASH_TAKES_ANY_LENGTH	false

static __always_inline void rc6_arch_ghash(enum rc6_ghash_impl impl,
					   const struct rc6_ghash_key *key, u64 *hash,
					   const u8 *src, unsigned int len, const u64 *lengths)
{
	if (impl == RC6_GHASH_PMULL)
		rc6_pmull_ghash_run(key, hash, src, len);
	else
		rc6_neon_ghash_run(key, hash, src, len);
}

#ifdef __KERNEL__

struct rc6_vector_unit {
	struct rc6_neon_section section;
};

static __always_inline void rc6_vector_unit_take(struct rc6_vector_unit *unit)
{
	rc6_neon_begin(&unit->section);
}

/* This fails in a hard interrupt and may fail with interrupts off. */
static __always_inline bool rc6_vector_unit_try(struct rc6_vector_unit *unit)
{
	if (!crypto_simd_usable())
		return false;
	rc6_vector_unit_take(unit);
	return true;
}

static __always_inline void rc6_vector_unit_give_back(struct rc6_vector_unit *unit)
{
	rc6_neon_end(&unit->section);
}

#endif /* __KERNEL__ */

#endif /* _RC6_ASM_ARM64_ARCH_H */
