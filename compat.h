/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every difference between the kernels, and other places, where this code is built.
 * Enterprise kernels have new interfaces under an old version, so ask for the feature.
 */
#ifndef _RC6_COMPAT_H
#define _RC6_COMPAT_H

#ifdef __KERNEL__

#include <crypto/algapi.h>
#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/types.h>
#include <linux/version.h>

/* sparse 0.6 has no __has_include, so it alone goes by the version. */
#ifdef __CHECKER__
#define RC6_HAS_LINUX_UNALIGNED	(KERNEL_VERSION(6, 12, 0) <= LINUX_VERSION_CODE)
#else
#define RC6_HAS_LINUX_UNALIGNED	__has_include("linux/unaligned.h")
#endif

#if RC6_HAS_LINUX_UNALIGNED
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

/* Kernels that lack this have no large variable of ours to leave uninitialized. */
#ifndef __uninitialized
#define __uninitialized
#endif

#ifdef CONFIG_CRYPTO_RC6_X86
#include <asm/cpufeature.h>
#include <asm/fpu/api.h>
#include <asm/simd.h>
#include <crypto/internal/simd.h>

#ifdef CONFIG_UML
/* The host saves the vector registers, in whatever context we run. */
#define cpu_has_xfeatures(...)	true
#define may_use_simd()		irq_fpu_usable()
#endif
#endif /* CONFIG_CRYPTO_RC6_X86 */

#ifdef CONFIG_CRYPTO_RC6_NEON
#include <asm/neon.h>
#include <asm/simd.h>
#include <crypto/internal/simd.h>
#include <linux/cpufeature.h>

/* This macro came in Linux 6.19, together with the argument of kernel_neon_begin(). */
#ifndef scoped_ksimd
struct rc6_neon_section { };

static inline void rc6_neon_begin(struct rc6_neon_section *section) { kernel_neon_begin(); }
static inline void rc6_neon_end(struct rc6_neon_section *section) { kernel_neon_end(); }
#else
/* The caller lends the space where registers are saved if its section is interrupted. */
struct rc6_neon_section {
	struct user_fpsimd_state saved;
};

static inline void rc6_neon_begin(struct rc6_neon_section *section)
{
	kernel_neon_begin(&section->saved);
}

static inline void rc6_neon_end(struct rc6_neon_section *section)
{
	kernel_neon_end(&section->saved);
	memzero_explicit(section, sizeof(*section));
}
#endif
#endif /* CONFIG_CRYPTO_RC6_NEON */

/* The rest is for the KUnit suites. */

/* MODULE_IMPORT_NS() stands for this, and takes a bare name on some kernels and a string on others. */
#define RC6_IMPORT_CRYPTO_INTERNAL	MODULE_INFO(import_ns, "CRYPTO_INTERNAL")

#ifdef __CHECKER__
#define RC6_PORTABLE_GHASH	""
#elif __has_include("crypto/gf128hash.h")
#define RC6_PORTABLE_GHASH	"ghash-lib"
#else
#define RC6_PORTABLE_GHASH	"ghash-generic"
#endif

/* Whether crypto_simd_disabled_for_test is there to use */
#define RC6_HAVE_SIMD_SWITCH							\
	((IS_ENABLED(CONFIG_X86_64) || IS_ENABLED(CONFIG_CRYPTO_RC6_NEON)) &&	\
	 (IS_ENABLED(CONFIG_CRYPTO_MANAGER_EXTRA_TESTS) ||			\
	  IS_ENABLED(CONFIG_CRYPTO_SELFTESTS_FULL)))

#else /* !__KERNEL__ */
#include "user/kernel_api.h"
#endif

#endif /* _RC6_COMPAT_H */
