/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the rest of the code asks of an architecture, and the answers for one
 * that has no assembly. Include rc6_backends.h to get this.
 */
#ifndef _RC6_ASM_ARCH_H
#define _RC6_ASM_ARCH_H

struct rc6_ghash_key;

/*
 * The entry points of a back end's assembly. Each takes the key, the
 * destination, the source, a length in bytes and, but for ECB, the IV, which
 * it advances. The length is whole blocks, and rc6_arch_takes() has accepted it.
 * CTR advances only the last 32 bits of its counter, and also takes a partial
 * block where rc6_arch_takes_partial_block() says so.
 */
typedef asmlinkage void rc6_asm_ecb_fn(const struct rc6_ctx *key, u8 *dst, const u8 *src,
				       unsigned int len);
typedef asmlinkage void rc6_asm_iv_fn(const struct rc6_ctx *key, u8 *dst, const u8 *src,
				      unsigned int len, u8 *iv);

#if defined(CONFIG_CRYPTO_RC6_X86)
#include "x86/arch.h"
#elif defined(CONFIG_CRYPTO_RC6_NEON)
#include "arm64/arch.h"
#else

/* Whether this CPU can run a back end other than the portable one. */
static inline bool rc6_arch_has_backend(enum rc6_backend backend) { return false; }

/* Whether @backend works here, but should not be the default. */
static inline bool rc6_arch_avoids(enum rc6_backend backend) { return false; }

/* Whether @backend has assembly that beats the portable code on @len bytes. */
static inline bool rc6_arch_takes(enum rc6_backend backend, unsigned int len) { return false; }

static inline bool rc6_arch_takes_partial_block(enum rc6_backend backend, unsigned int len)
{
	return false;
}

/* Call one of @backend's entry points, such as ecb_encrypt, directly. */
#define rc6_arch_call(backend, entry, ...)	((void)(backend))

/* Whether rc6_arch_gcm_ctr() can take @len bytes, and beats making the tag's mask in C. */
static inline bool rc6_arch_takes_gcm_ctr(enum rc6_backend backend, unsigned int len)
{
	return false;
}

/*
 * CTR, from a count of at least 2 that does not wrap. The same pass encrypts the counter
 * block whose count is 1, which masks GCM's tag, into the 16 bytes that follow @iv.
 */
static inline void rc6_arch_gcm_ctr(enum rc6_backend backend, const struct rc6_ctx *key,
				    u8 *dst, const u8 *src, unsigned int len, u8 *iv) { }

/* The implementations of GHASH, slowest first. A back end can run all up to its best. */
enum rc6_ghash_impl { RC6_GHASH_GENERIC };

static inline enum rc6_ghash_impl rc6_arch_best_ghash(enum rc6_backend backend)
{
	return RC6_GHASH_GENERIC;
}

/*
 * rc6_ghash_update() of at least one byte or @lengths, for any @impl but the portable one.
 * Unless it takes any length, it gets 1 to RC6_GHASH_POWERS whole blocks, and no @lengths.
 */
#define RC6_ARCH_GHASH_TAKES_ANY_LENGTH	false

static inline void rc6_arch_ghash(enum rc6_ghash_impl impl, const struct rc6_ghash_key *key,
				  u64 *hash, const u8 *src, unsigned int len,
				  const u64 *lengths) { }

/*
 * The kernel must hold the vector unit around any assembly. A task that may sleep can
 * simply take it. Any other caller must try, and use the portable code if that fails.
 */
struct rc6_vector_unit { };

static inline void rc6_vector_unit_take(struct rc6_vector_unit *unit) { }
static inline bool rc6_vector_unit_try(struct rc6_vector_unit *unit) { return false; }
static inline void rc6_vector_unit_give_back(struct rc6_vector_unit *unit) { }

#endif

/* Holding the vector unit may disable preemption, so it is held for this much at most. */
#define RC6_VECTOR_UNIT_MAX_BYTES	4096

#endif /* _RC6_ASM_ARCH_H */
