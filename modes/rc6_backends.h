/* SPDX-License-Identifier: GPL-2.0 */
/* The back ends: the implementations of the cipher that the modes can run on. */
#ifndef _RC6_BACKENDS_H
#define _RC6_BACKENDS_H

#include "../rc6.h"

enum rc6_backend {
	RC6_GENERIC, RC6_CLMUL, RC6_AVX2, RC6_AVX512VL, RC6_AVX512, RC6_NEON, RC6_BACKEND_COUNT
};

/* Every back end has GCM and RFC 4106 drivers, and most have ECB, CBC, CTR and XTS too. */
struct rc6_backend_info {
	const char *suffix;	/* of its drivers' names */
	const char *label;	/* for messages */
	int priority;		/* of its drivers, before each mode's own share */
	bool gcm_only;		/* its cipher is the portable one, and only its GHASH differs */
};

static inline const struct rc6_backend_info *rc6_backend_info(enum rc6_backend backend)
{
	static const struct rc6_backend_info backends[RC6_BACKEND_COUNT] = {
		[RC6_GENERIC]	= { "generic",	"portable",	200, false },
		[RC6_CLMUL]	= { "clmul",	"PCLMULQDQ",	250, true },
		[RC6_AVX2]	= { "avx2",	"AVX2",		400, false },
		[RC6_AVX512VL]	= { "avx512vl",	"AVX-512VL",	500, false },
		[RC6_AVX512]	= { "avx512",	"AVX-512",	600, false },
		[RC6_NEON]	= { "neon",	"NEON",		800, false },
	};

	return &backends[backend];
}

/* This is below AVX2's, so such drivers serve only when asked for by name. */
#define RC6_PRIORITY_AVOIDED	300

#include "../rc6-asm/arch.h"

/* Whether this build has the back end, and this CPU can run it. */
static inline bool rc6_backend_usable(enum rc6_backend backend)
{
	return backend == RC6_GENERIC || rc6_arch_has_backend(backend);
}

static inline enum rc6_backend rc6_next_usable_backend(enum rc6_backend backend)
{
	do
		backend++;
	while (backend < RC6_BACKEND_COUNT && !rc6_backend_usable(backend));
	return backend;
}

#define rc6_for_each_usable_backend(backend)				\
	for (backend = RC6_GENERIC; backend < RC6_BACKEND_COUNT;	\
	     backend = rc6_next_usable_backend(backend))

static inline int rc6_backend_priority(enum rc6_backend backend)
{
	return rc6_arch_avoids(backend) ? RC6_PRIORITY_AVOIDED :
					  rc6_backend_info(backend)->priority;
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
