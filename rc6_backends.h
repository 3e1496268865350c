/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The back ends: the implementations of the cipher that the modes can run on.
 * Their drivers, priorities, aliases and self-tests all follow from this list.
 */
#ifndef _RC6_BACKENDS_H
#define _RC6_BACKENDS_H

#include "rc6.h"

/*
 * A line has the suffix of the drivers' names, a constant, and a name for
 * messages. A later line outranks an earlier one. Every back end gets ECB, CBC,
 * CTR and XTS drivers, and WITH_GCM adds GCM and RFC 4106.
 */
#define RC6_BACKENDS(PLAIN, WITH_GCM)			\
	PLAIN(generic, RC6_GENERIC, "portable")		\
	WITH_GCM(avx2, RC6_AVX2, "AVX2")		\
	WITH_GCM(avx512, RC6_AVX512, "AVX-512")		\
	PLAIN(neon, RC6_NEON, "NEON")

#define RC6_LEAVE_OUT(...)
#define RC6_FOR_EACH_BACKEND(X)		RC6_BACKENDS(X, X)
#define RC6_FOR_EACH_GCM_BACKEND(X)	RC6_BACKENDS(RC6_LEAVE_OUT, X)

#define RC6_BACKEND_CONSTANT(suffix, backend, ...)	backend,
#define RC6_BACKEND_SUFFIX(suffix, ...)			#suffix,
#define RC6_BACKEND_LABEL(suffix, backend, label)	label,
#define RC6_BACKEND_FALSE(...)				false,
#define RC6_BACKEND_TRUE(...)				true,

enum rc6_backend {
	RC6_FOR_EACH_BACKEND(RC6_BACKEND_CONSTANT)
	RC6_BACKEND_COUNT
};

#include "rc6-asm/arch.h"

/* Whether this build has the back end, and this CPU can run it. */
static inline bool rc6_backend_usable(enum rc6_backend backend)
{
	return backend == RC6_GENERIC || rc6_arch_has_backend(backend);
}

#define rc6_for_each_usable_backend(backend)					\
	for (backend = RC6_GENERIC; backend < RC6_BACKEND_COUNT; backend++)	\
		if (rc6_backend_usable(backend))

/* Without a GHASH in assembly, the kernel's GCM template is as fast as ours. */
static inline bool rc6_backend_has_gcm(enum rc6_backend backend)
{
	static const bool listed[] = { RC6_BACKENDS(RC6_BACKEND_FALSE, RC6_BACKEND_TRUE) };

	return listed[backend] && rc6_backend_usable(backend) &&
	       rc6_arch_best_ghash() != RC6_GHASH_GENERIC;
}

static inline const char *rc6_backend_suffix(enum rc6_backend backend)
{
	static const char * const suffixes[] = { RC6_FOR_EACH_BACKEND(RC6_BACKEND_SUFFIX) };

	return suffixes[backend];
}

static inline const char *rc6_backend_label(enum rc6_backend backend)
{
	static const char * const labels[] = { RC6_FOR_EACH_BACKEND(RC6_BACKEND_LABEL) };

	return labels[backend];
}

/*
 * The crypto API's priority for the back end's ECB, CBC and CTR drivers: 200 for
 * the portable ones, and 200 more for each later line of RC6_BACKENDS. On CPUs that
 * lower their clock for AVX-512, its drivers get 300, which is below AVX2's 400.
 * They then serve only when asked for by name.
 */
static inline int rc6_backend_priority(enum rc6_backend backend)
{
	return 200 * (backend + 1) - (rc6_arch_avoids(backend) ? 300 : 0);
}

static inline enum rc6_backend rc6_best_backend(void)
{
	enum rc6_backend backend, best = RC6_GENERIC;

	rc6_for_each_usable_backend(backend)
		if (rc6_backend_priority(backend) > rc6_backend_priority(best))
			best = backend;
	return best;
}

#endif /* _RC6_BACKENDS_H */
