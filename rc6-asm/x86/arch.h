/* SPDX-License-Identifier: GPL-2.0 */
/* The x86-64 assembly, and when it may run. ../arch.h explains each name. */
#ifndef _RC6_ASM_X86_ARCH_H
#define _RC6_ASM_X86_ARCH_H

/* The kernel and the compiler's run-time library spell the features differently. */
#ifdef __KERNEL__
#define x86_has(feature, user_name)	boot_cpu_has(X86_FEATURE_##feature)
#define x86_saves(registers)		cpu_has_xfeatures(registers, NULL)
#else
#define x86_has(feature, user_name)	__builtin_cpu_supports(user_name)
/* The library reports a feature only if the system saves its registers. */
#define x86_saves(...)			true
#endif

RC6_DECLARE_ASSEMBLY(avx2);

static inline bool rc6_arch_has_backend(enum rc6_backend backend)
{
	return backend == RC6_AVX2 && x86_has(AVX, "avx") && x86_has(AVX2, "avx2") &&
	       x86_saves(XFEATURE_MASK_SSE | XFEATURE_MASK_YMM);
}

static __always_inline bool rc6_arch_takes(enum rc6_backend backend, unsigned int len)
{
	return backend == RC6_AVX2 && len >= 8 * RC6_BLOCK_SIZE;
}

#define rc6_arch_call(backend, entry, ...)	rc6_avx2_##entry(__VA_ARGS__)

enum rc6_ghash_impl { RC6_GHASH_GENERIC, RC6_GHASH_CLMUL };

asmlinkage void rc6_clmul_ghash(const struct rc6_ghash_key *key, u64 *hash,
				const u8 *src, unsigned int nblocks);

static __always_inline enum rc6_ghash_impl rc6_arch_best_ghash(void)
{
	return x86_has(AVX, "avx") && x86_has(PCLMULQDQ, "pclmul") ? RC6_GHASH_CLMUL :
								     RC6_GHASH_GENERIC;
}

static __always_inline void rc6_arch_ghash(enum rc6_ghash_impl impl,
					   const struct rc6_ghash_key *key, u64 *hash,
					   const u8 *src, unsigned int nblocks)
{
	rc6_clmul_ghash(key, hash, src, nblocks);
}

#ifdef __KERNEL__

struct rc6_vector_unit {
	bool held;
};

/* This fails in a softirq that interrupted another user of the FPU, for one. */
static __always_inline bool rc6_vector_unit_take(struct rc6_vector_unit *unit)
{
	unit->held = crypto_simd_usable();
	if (unit->held)
		kernel_fpu_begin();
	return unit->held;
}

static __always_inline void rc6_vector_unit_give_back(struct rc6_vector_unit *unit)
{
	if (unit->held)
		kernel_fpu_end();
}

#endif /* __KERNEL__ */

#endif /* _RC6_ASM_X86_ARCH_H */
